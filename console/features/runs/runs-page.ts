import { html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import type { RunPage, SavedRun, StoredRun } from '../../../server/contract/stored-runs.js'
import { api, messageOf, withQuery } from '../../platform/api.js'
import { formatDateTime } from '../../platform/format.js'
import { onChanged } from '../../platform/realtime.js'
import { getFilter, navigate, onNavigate } from '../../platform/router.js'
import { hasRole } from '../../platform/session.js'
import { subscribe } from '../../platform/subscribe.js'
import '../../ui/dialog.js'
import { icons } from '../../ui/icons.js'
import { PagedList } from '../../ui/paged-list.js'
import { select } from '../../ui/select.js'
import { emptyState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { tabs, tabStyles } from '../../ui/tabs.js'
import { createSubmission } from '../access/submission.js'
import './blind-choice.js'
import { gradingAddress } from './grade-links.js'
import { gradeStrings } from './grade-strings.js'
import './run-comparison.js'
import { nameOf, RUNS } from './run-facts.js'
import './run-grading.js'
import './run-results.js'
import { runTable } from './run-table.js'
import { strings } from './strings.js'
import { factStyles, pageStyles } from './styles.js'

const COMMAND = 'npx tellback run --upload'

const isCanary = () => getFilter('kind') === 'canary'

function addressOf(run?: number | string, baseline?: number | string): string {
  const rule = { margin: getFilter('margin'), mode: getFilter('mode') }
  return withQuery('/runs', { run, baseline, kind: isCanary() ? 'canary' : undefined, ...rule })
}

async function readJson(file: File): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer()))
  } catch (cause) {
    throw new Error(strings.notJson(messageOf(cause)), { cause })
  }
}

@customElement('tb-runs')
export class RunsPage extends LitElement {
  static override styles = [sharedStyles, tabStyles, factStyles, pageStyles]

  @state() private picked: number[] = []
  /** The run that is about to be deleted, or the upload form. */
  @state() private dialog?: StoredRun | 'upload'
  private listsCanaries?: boolean

  private readonly runs = new PagedList(this, async (cursor) => {
    const page = await api.get<RunPage>(RUNS, { cursor, kind: isCanary() ? 'canary' : 'gate' })
    return { items: page.runs, nextCursor: page.nextCursor }
  })

  private readonly submission = createSubmission(this, async (fields) => {
    const file = fields.get('file')
    if (file instanceof File) navigate((await api.post<SavedRun>(RUNS, await readJson(file))).url)
    if (typeof this.dialog === 'object') await api.delete(`${RUNS}/${this.dialog.id}`)
    this.picked = []
    this.show(undefined)
    await this.runs.reload()
  })

  constructor() {
    super()
    subscribe(this, () => onChanged('runs', () => void this.runs.reload()))
    subscribe(this, () => onNavigate(() => this.requestUpdate()))
  }

  override willUpdate() {
    if (this.listsCanaries === isCanary()) return
    this.listsCanaries = isCanary()
    this.picked = []
    void this.runs.restart()
  }

  private show(dialog?: StoredRun | 'upload') {
    this.dialog = dialog
    this.submission.clear()
  }

  private toggle(id: number) {
    const others = this.picked.filter((other) => other !== id)
    this.picked = others.length < this.picked.length ? others : [...others, id].slice(-2)
  }

  /** The one that started first is the baseline. */
  private compare() {
    const [baseline, candidate] = (this.runs.items ?? [])
      .filter(({ id }) => this.picked.includes(id))
      .sort((one, other) => one.startedAt.localeCompare(other.startedAt) || one.id - other.id)
    navigate(addressOf(candidate?.id, baseline?.id))
  }

  override render() {
    const graded = getFilter('grade')
    if (graded) return this.renderGrading(graded)
    const run = getFilter('run')
    const { dialog } = this
    return html`${run ? this.renderRun(run, getFilter('baseline') ?? '') : this.renderList()}
      <tb-dialog
        heading=${dialog === 'upload' ? strings.upload : strings.delete}
        .open=${dialog !== undefined}
        @close=${() => this.show(undefined)}
      >
        ${dialog && this.renderDialog(dialog)}
      </tb-dialog>`
  }

  private uploadButton(style = '') {
    return html`<button
      class=${style}
      ?hidden=${!hasRole('lead')}
      @click=${() => this.show('upload')}
    >
      ${icons.plus}${strings.upload}
    </button>`
  }

  private renderList() {
    const kinds = [
      { title: strings.kinds.gate, href: '/runs', current: !isCanary() },
      { title: strings.kinds.canary, href: '/runs?kind=canary', current: isCanary() },
    ]
    const actions = {
      picked: this.picked,
      toggle: (id: number) => this.toggle(id),
      remove: (run: StoredRun) => this.show(run),
    }
    const ready = this.picked.length === 2
    const tools = html`<span class="muted truncate" ?hidden=${ready}>${strings.pickTwo}</span>
      <button class="primary" ?disabled=${!ready} @click=${() => this.compare()}>
        ${strings.compare}
      </button>
      ${this.uploadButton()}`
    return html`<header class="page-header">
        <h1>${strings.title}</h1>
        ${tabs(strings.kind, kinds)} ${this.runs.items?.length ? tools : nothing}
      </header>
      ${this.runs.render(
        (runs) => runTable(runs, actions),
        () => this.renderEmpty(),
      )}`
  }

  private renderEmpty() {
    if (isCanary())
      return emptyState({
        icon: icons.pulse,
        title: strings.noCanaries,
        text: strings.noCanariesText,
      })
    return emptyState({
      icon: icons.play,
      title: strings.none,
      text: strings.noneText,
      action: html`<pre>${COMMAND}</pre>
        ${this.uploadButton('primary')}`,
    })
  }

  private renderRun(run: string, baseline: string) {
    if (baseline && getFilter('blind')) {
      const choice = html`<tb-blind-choice run=${run} baseline=${baseline}></tb-blind-choice>`
      return keyed(`${run} ${baseline}`, choice)
    }
    const others = new Map(
      this.runs.items?.map((other) => [
        String(other.id),
        `${nameOf(other)} · ${formatDateTime(other.startedAt)}`,
      ]),
    )
    others.delete(run)
    if (baseline && !others.has(baseline)) others.set(baseline, strings.numbered(Number(baseline)))
    const view = baseline
      ? html`<tb-run-comparison
          run=${run}
          baseline=${baseline}
          margin=${getFilter('margin') ?? ''}
          mode=${getFilter('mode') ?? ''}
          change=${getFilter('change') ?? ''}
          category=${getFilter('category') ?? ''}
        ></tb-run-comparison>`
      : html`<tb-run-results run=${run}></tb-run-results>`
    return html`<header class="page-header">
        <h1 class="spacer"><a href=${addressOf()}>${strings.title}</a></h1>
        <span class="muted truncate">${strings.compareWith}</span>
        ${select({
          label: strings.compareWith,
          options: [['', strings.noBaseline], ...others],
          value: baseline,
          onChange: (other) => navigate(addressOf(run, other)),
        })}
        ${baseline && html`<a class="button" href=${addressOf(baseline, run)}>${strings.swap}</a>`}
      </header>
      ${keyed(`${run} ${baseline}`, view)}`
  }

  private renderGrading(run: string) {
    const [show, caseId] = [getFilter('show') ?? 'unchecked', getFilter('case') ?? '']
    const view = html`<tb-run-grading run=${run} show=${show} .caseId=${caseId}></tb-run-grading>`
    return html`<header class="page-header">
        <h1><a href=${gradingAddress()} title=${gradeStrings.back}>${gradeStrings.title}</a></h1>
      </header>
      ${keyed(`${run} ${show} ${caseId}`, view)}`
  }

  private renderDialog(dialog: StoredRun | 'upload') {
    const { submit, notice, button } = this.submission
    const uploads = dialog === 'upload'
    const content = uploads
      ? html`<label class="field"
            >${strings.file}<input type="file" name="file" autofocus required
          /></label>
          <p class="hint">${strings.uploadHint}</p>`
      : html`<p>${strings.deleteWarning(nameOf(dialog))}</p>`
    return html`<form class="stack" @submit=${submit}>
      ${content} ${notice()}
      <div class="row">
        <span class="spacer"></span>
        ${uploads ? button(strings.upload) : button(strings.delete, 'danger')}
      </div>
    </form>`
  }
}
