import { Task } from '@lit/task'
import { html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { AttributeSettings as Mapping } from '../../../server/contract/otlp.js'
import { api } from '../../platform/api.js'
import { patchLatest, prefersTheirs, type Step } from '../../ui/edits.js'
import { select } from '../../ui/select.js'
import { errorState, loadingState } from '../../ui/states.js'
import { toast, toastError } from '../../ui/toast.js'
import '../access/copyable.js'
import { actionCell, section, sectionStyles, table } from '../access/section.js'
import { createSubmission, textOf } from '../access/submission.js'
import { strings } from './attribute-strings.js'
import { exporterVariables } from './exporter-variables.js'

const SETTINGS = '/api/v1/settings/attributes'
const IDS = ['conversationId', 'userId'] as const

@customElement('tb-attribute-settings')
export class AttributeSettings extends LitElement {
  static override styles = sectionStyles

  @state() private mapping?: Mapping
  @state() private target = 'segment'

  private loading = new Task(this, {
    args: () => [],
    task: async () => void (this.mapping = await api.get<Mapping>(SETTINGS)),
  })

  private adding = createSubmission(this, async (fields, form) => {
    const attribute = textOf(fields, 'attribute').trim()
    const id = IDS.find((name) => name === this.target)
    const segment = textOf(fields, 'segment').trim()
    await this.change(async (latest) => {
      if (id) return { [id]: [...new Set(latest[id]).add(attribute)] }
      const theirs = latest.segments[segment]
      const unseen = theirs && theirs !== attribute && theirs !== this.mapping?.segments[segment]
      if (unseen && (await prefersTheirs({ [segment]: theirs }, { [segment]: attribute }, {})))
        return {}
      return { segments: { ...latest.segments, [segment]: attribute } }
    })
    for (const input of form.querySelectorAll('input')) input.value = ''
  })

  private rebuilding = createSubmission(this, async () => {
    await api.post('/api/v1/traces/renormalize', {})
    toast(strings.rebuilding)
  })

  private async change(step: Step<Mapping>) {
    this.mapping = await patchLatest(SETTINGS, step)
  }

  private row(attribute: string, target: string, without: Step<Mapping>) {
    const remove = () => this.change(without).catch(toastError)
    return html`<tr>
      <td><code>${attribute}</code></td>
      <td>${target}</td>
      ${actionCell(strings.remove, `${strings.remove} ${attribute}`, remove)}
    </tr>`
  }

  private list(mapping: Mapping) {
    const ids = IDS.flatMap((id) =>
      mapping[id].map((attribute) => {
        const without = (latest: Mapping) => ({
          [id]: latest[id].filter((other) => other !== attribute),
        })
        return this.row(attribute, strings.targets[id], without)
      }),
    )
    const segments = Object.entries(mapping.segments).map(([name, attribute]) => {
      return this.row(attribute, `${strings.targets.segment}: ${name}`, (latest) => {
        const { [name]: _removed, ...segments } = latest.segments
        return { segments }
      })
    })
    const rows = [...ids, ...segments]
    if (rows.length === 0) return html`<p class="none">${strings.none}</p>`
    return table([strings.attribute, strings.readAs], rows)
  }

  private form() {
    const target = select({
      label: strings.readAs,
      options: Object.entries(strings.targets),
      value: this.target,
      onChange: (value) => (this.target = value),
    })
    const segment = html`<label class="field"
      >${strings.segmentName}
      <input name="segment" required maxlength="64" placeholder="tenant" />
    </label>`
    return html`<form class="row wrap" @submit=${this.adding.submit}>
        <label class="field spacer"
          >${strings.attribute}
          <input name="attribute" required maxlength="200" placeholder="app.workspace" />
        </label>
        <label class="field">${strings.readAs} ${target}</label>
        ${this.target === 'segment' ? segment : nothing} ${this.adding.button(strings.add)}
      </form>
      ${this.adding.notice()}`
  }

  override render() {
    const editor = this.loading.render({
      pending: () => loadingState(),
      error: (error) => errorState(error, () => this.loading.run()),
      complete: () => this.mapping && [this.list(this.mapping), this.form()],
    })
    const rebuild = html`<form @submit=${this.rebuilding.submit}>
        ${this.rebuilding.button(strings.rebuild, '')}
      </form>
      <p class="muted">${strings.rebuildHint}</p>
      ${this.rebuilding.notice()}`
    const variables = html`<tb-copyable .text=${exporterVariables()}></tb-copyable>`
    return [
      section(strings.exporter, strings.exporterText, variables),
      section(strings.mapping, strings.mappingText, editor),
      section(strings.rebuild, strings.rebuildText, rebuild),
    ]
  }
}
