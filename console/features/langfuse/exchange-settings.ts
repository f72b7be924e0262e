import { Task } from '@lit/task'
import { html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { LangfuseSettings } from '../../../server/contract/langfuse.js'
import { api } from '../../platform/api.js'
import { EditedForm } from '../../ui/edited-form.js'
import { errorState, loadingState } from '../../ui/states.js'
import { toast } from '../../ui/toast.js'
import { section, sectionStyles } from '../access/section.js'
import { createSubmission, textOf } from '../access/submission.js'
import { exchange as strings, imports } from './strings.js'

const SETTINGS = '/api/v1/settings/langfuse'
const INCOMING = ['follow', 'importScores'] as const
const OUTGOING = ['sendVotes', 'sendLabels', 'sendSignals'] as const
const SWITCHES = [...INCOMING, ...OUTGOING]

const NAMES = Object.fromEntries(
  [...SWITCHES, 'samplePerDay' as const, 'requestsPerMinute' as const].map((name) => [
    name,
    strings[name],
  ]),
)

async function save(edited: EditedForm<LangfuseSettings>, fields: FormData) {
  await edited.save({
    ...Object.fromEntries(SWITCHES.map((name) => [name, fields.has(name)])),
    samplePerDay: Number(fields.get('samplePerDay')),
    requestsPerMinute: Number(fields.get('requestsPerMinute')),
  })
  toast(strings.saved)
}

async function start(path: string, request: object) {
  await api.post(`/api/v1/langfuse/${path}`, request)
  toast(imports.started)
}

@customElement('tb-langfuse-exchange')
export class LangfuseExchange extends LitElement {
  static override styles = sectionStyles

  private settings = new Task(this, {
    args: () => [],
    task: () => api.get<LangfuseSettings>(SETTINGS),
  })
  private edited = new EditedForm<LangfuseSettings>(this, SETTINGS, NAMES)
  private form = createSubmission(this, (fields) => save(this.edited, fields))
  private backfill = createSubmission(this, (fields) =>
    start('backfill', { days: Number(fields.get('days')) }),
  )
  private datasetImport = createSubmission(this, (fields) =>
    start('datasets/import', { name: textOf(fields, 'name').trim() }),
  )

  private fields(settings: LangfuseSettings) {
    const checkbox = (name: (typeof SWITCHES)[number]) =>
      html`<label class="row">
        <input type="checkbox" name=${name} ?checked=${settings[name]} /> ${strings[name]}
      </label>`
    const number = (name: 'samplePerDay' | 'requestsPerMinute', min: number, hint: string) =>
      html`<label class="field"
        >${strings[name]}
        <input type="number" required name=${name} min=${min} max="10000" value=${settings[name]} />
        <span class="hint">${hint}</span>
      </label>`
    return html`<form class="stack" @submit=${this.form.submit} @input=${this.edited.onInput}>
      <fieldset>
        <legend>${strings.incoming}</legend>
        ${INCOMING.map(checkbox)}
      </fieldset>
      <fieldset>
        <legend>${strings.outgoing}</legend>
        ${OUTGOING.map(checkbox)}
      </fieldset>
      ${number('samplePerDay', 0, strings.sampleHint)}
      ${number('requestsPerMinute', 1, strings.rateHint)} ${this.form.notice()}
      <div class="row">${this.form.button(strings.save, '')}</div>
    </form>`
  }

  private importForms() {
    return html`<form class="row" @submit=${this.backfill.submit}>
        <label class="field spacer"
          >${imports.days}
          <input type="number" name="days" required min="1" max="365" value="7" />
        </label>
        ${this.backfill.button(imports.backfill, '')}
      </form>
      ${this.backfill.notice()}
      <form class="row" @submit=${this.datasetImport.submit}>
        <label class="field spacer"
          >${imports.dataset}
          <input name="name" required maxlength="200" autocomplete="off" />
        </label>
        ${this.datasetImport.button(imports.importDataset, '')}
      </form>
      ${this.datasetImport.notice()}`
  }

  override render() {
    const content = this.settings.render({
      pending: loadingState,
      complete: (settings) => this.fields(this.edited.show(settings)),
      error: (error) => errorState(error, () => this.settings.run()),
    })
    return [
      section(strings.title, strings.text, content),
      section(imports.title, imports.text, this.importForms()),
    ]
  }
}
