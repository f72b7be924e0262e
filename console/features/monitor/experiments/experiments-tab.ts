import { Task } from '@lit/task'
import { html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type {
  Comparison,
  Experiment,
  ExperimentList,
} from '../../../../server/contract/experiments.js'
import { api } from '../../../platform/api.js'
import { formatDateTime } from '../../../platform/format.js'
import { onChanged } from '../../../platform/realtime.js'
import { getFilter, onNavigate, setFilters } from '../../../platform/router.js'
import { hasRole } from '../../../platform/session.js'
import { subscribe } from '../../../platform/subscribe.js'
import { throttle } from '../../../platform/throttle.js'
import '../../../ui/dialog.js'
import { icons } from '../../../ui/icons.js'
import { select } from '../../../ui/select.js'
import { emptyState, errorState, loadingState } from '../../../ui/states.js'
import { commonStrings } from '../../../ui/strings.js'
import { sharedStyles } from '../../../ui/styles.js'
import { toast, toastError } from '../../../ui/toast.js'
import { comparisonTable } from './comparison-table.js'
import './experiment-form.js'
import { promptsAndCode } from './prompts-and-code.js'
import { strings } from './strings.js'
import { experimentStyles } from './styles.js'
import { verdictCard } from './verdict.js'

const PATH = '/api/v1/experiments'
const RELOAD_MS = 15_000

type Dialog = { kind: 'form'; basis?: Experiment } | { kind: 'remove'; name: string }

async function load(name: string | undefined, version: string | undefined, signal: AbortSignal) {
  const { experiments } = await api.get<ExperimentList>(PATH, {}, { signal })
  const named = experiments.find((experiment) => experiment.name === name)
  const latest = named ?? experiments.find(({ stoppedAt }) => !stoppedAt) ?? experiments[0]
  if (!latest) return null
  const query = { version: named && version }
  const comparison = await api.get<Comparison>(`${PATH}/${latest.name}`, query, { signal })
  return { experiments, latest, comparison }
}

type Loaded = NonNullable<Awaited<ReturnType<typeof load>>>

@customElement('tb-monitor-experiments')
export class ExperimentsTab extends LitElement {
  static override styles = [sharedStyles, experimentStyles]

  @state() private dialog?: Dialog

  private readonly loading = new Task(this, {
    args: () => [getFilter('experiment'), getFilter('version')] as const,
    task: ([name, version], { signal }) => load(name, version, signal),
  })

  constructor() {
    super()
    const reload = throttle(RELOAD_MS, () => this.isConnected && this.loading.run())
    subscribe(this, () => onChanged('monitor', reload))
    subscribe(this, () => onNavigate(() => this.requestUpdate()))
  }

  private show(experiment: string | null) {
    this.dialog = undefined
    setFilters({ experiment, version: null })
    void this.loading.run()
  }

  private async stop(name: string) {
    await api.post(`${PATH}/${name}/stop`).then(() => toast(strings.stopped), toastError)
    this.show(name)
  }

  private async removeExperiment(name: string) {
    await api.delete(`${PATH}/${name}`).catch(toastError)
    this.show(null)
  }

  override render() {
    const { dialog, loading } = this
    const show = (loaded: Loaded | null) =>
      loaded ? this.renderExperiment(loaded) : this.renderEmpty()
    return html`${loading.render({
        pending: () => (loading.value === undefined ? loadingState() : show(loading.value)),
        complete: show,
        error: (error) => errorState(error, () => this.show(getFilter('experiment') ?? null)),
      })}
      <tb-dialog
        heading=${dialog ? headingOf(dialog) : ''}
        .open=${dialog !== undefined}
        @close=${() => (this.dialog = undefined)}
      >
        ${dialog && this.renderDialog(dialog)}
      </tb-dialog>`
  }

  private createButton(style = '') {
    return html`<button
      class=${style}
      ?hidden=${!hasRole('lead')}
      @click=${() => (this.dialog = { kind: 'form' })}
    >
      ${icons.plus}${strings.create}
    </button>`
  }

  private renderEmpty() {
    return emptyState({
      icon: icons.sliders,
      title: strings.none,
      text: strings.noneText,
      action: this.createButton('primary'),
    })
  }

  private renderExperiment(loaded: Loaded) {
    const { comparison } = loaded
    const hasUsers = comparison.variants.some(({ users }) => users > 0)
    const results = html`${comparisonTable(comparison)}
      <p class="hint">${strings.method}</p>`
    return html`<div class="stack">
      <div class="row wrap">
        ${renderChoice(loaded)}<span class="spacer"></span>
        ${hasRole('lead') ? this.renderActions(loaded) : nothing}${this.createButton()}
      </div>
      ${verdictCard(comparison)} ${hasUsers ? results : nothing}
      ${promptsAndCode(comparison.experiment, !hasUsers)}
    </div>`
  }

  private renderActions({ latest: { name, version, stoppedAt }, comparison }: Loaded) {
    // An earlier version's design may be started again, as the next one.
    const edit = () =>
      (this.dialog = { kind: 'form', basis: { ...comparison.experiment, version } })
    if (!stoppedAt) {
      return html`<button class="danger" @click=${() => this.stop(name)}>${strings.stop}</button>
        <button @click=${edit}>${icons.edit}${strings.edit}</button>`
    }
    return html`<button
        class="ghost icon-only"
        aria-label=${strings.remove}
        title=${strings.remove}
        @click=${() => (this.dialog = { kind: 'remove', name })}
      >
        ${icons.trash}
      </button>
      <button @click=${edit}>${icons.repeat}${strings.restart}</button>`
  }

  private renderDialog(dialog: Dialog) {
    if (dialog.kind === 'form') {
      return html`<tb-experiment-form
        .basis=${dialog.basis}
        @saved=${({ detail }: CustomEvent<string>) => this.show(detail)}
      ></tb-experiment-form>`
    }
    return html`<div class="stack">
      <p>${strings.removeWarning(dialog.name)}</p>
      <div class="row">
        <span class="spacer"></span>
        <button autofocus @click=${() => (this.dialog = undefined)}>${commonStrings.cancel}</button>
        <button class="danger" @click=${() => this.removeExperiment(dialog.name)}>
          ${strings.remove}
        </button>
      </div>
    </div>`
  }
}

function headingOf(dialog: Dialog): string {
  if (dialog.kind === 'remove') return strings.remove
  return dialog.basis ? strings.editing(dialog.basis.name) : strings.create
}

function renderChoice({ experiments, latest, comparison: { experiment, versions } }: Loaded) {
  const { name, version, startedAt, stoppedAt } = experiment
  const ended = version === latest.version ? strings.onBaseline : strings.ended
  const start = formatDateTime(startedAt)
  return html`${select({
      label: strings.experiment,
      options: experiments.map((listed) => [listed.name, listed.name]),
      value: name,
      onChange: (chosen) => setFilters({ experiment: chosen, version: null }),
    })}
    ${select({
      label: strings.version,
      options: versions.map((number) => [String(number), strings.versionNumber(number)]),
      value: String(version),
      onChange: (chosen) => setFilters({ experiment: name, version: chosen }),
    })}
    <span class="chip ${stoppedAt ? '' : 'success'}">${stoppedAt ? ended : strings.running}</span>
    <span class="hint"
      >${stoppedAt ? strings.range(start, formatDateTime(stoppedAt)) : strings.since(start)}</span
    >`
}
