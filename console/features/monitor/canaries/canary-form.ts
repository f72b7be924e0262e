import { html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { Canary, CanaryChoices } from '../../../../server/contract/canaries.js'
import { api } from '../../../platform/api.js'
import { sendEdit, type FieldNames } from '../../../ui/edits.js'
import { commonStrings } from '../../../ui/strings.js'
import { sharedStyles } from '../../../ui/styles.js'
import { createSubmission } from '../../access/submission.js'
import { liveData } from '../../queue/lead/live-data.js'
import { strings } from './strings.js'
import { targetFields, targetOf, type TargetType } from './target-fields.js'

export const CANARY = '/api/v1/canary'
const USUAL_HOURS = 6
const HOURS = [1, 3, USUAL_HOURS, 12, 24]

const { form } = strings
const option = (value: string | number, text: string, selected: boolean) =>
  html`<option value=${value} ?selected=${selected}>${text}</option>`

const NAMES: FieldNames = {
  dataset: form.cases,
  version: [form.cases, (number: number) => `v${number}`],
  everyHours: [form.schedule, strings.every],
  paused: form.pause,
  host: form.target,
}

/** Fires `done` once it is saved or cancelled. */
@customElement('tb-canary-form')
export class CanaryForm extends LitElement {
  static override styles = sharedStyles

  @property({ attribute: false }) canary: Canary | null = null
  @state() private chosenType?: TargetType

  /** As it was when the form opened. */
  private start: Canary | null = null
  private choices = liveData(this, () => api.get<CanaryChoices>(`${CANARY}/choices`))
  private versions: CanaryChoices['versions'] = []
  private finish = () => this.dispatchEvent(new Event('done'))
  private saving = createSubmission(this, async (fields) => {
    const change = {
      ...this.versions[Number(fields.get('version'))],
      everyHours: Number(fields.get('everyHours')),
      paused: fields.has('paused'),
    }
    const target = targetOf(this.targetType(), fields)
    const host = target ? form[target.type] : this.start?.host
    await sendEdit({ start: this.start ?? {}, change: { ...change, host }, names: NAMES }, (was) =>
      api.put(CANARY, { ...change, target, was }),
    )
    this.finish()
  })

  override willUpdate() {
    if (!this.hasUpdated) this.start = this.canary
  }

  private targetType(): TargetType {
    return this.chosenType ?? (this.start ? 'keep' : 'http')
  }

  private chooseType = ({ target }: Event) => {
    if (target instanceof HTMLSelectElement) this.chosenType = target.value as TargetType
  }

  private fields({ versions }: CanaryChoices) {
    this.versions = versions
    if (versions.length === 0) {
      return html`<p>${form.noVersions} <a href="/datasets">${form.toDatasets}</a></p>`
    }
    const canary = this.start
    const everyHours = canary?.everyHours ?? USUAL_HOURS
    const hours = [...new Set([...HOURS, everyHours])].sort((one, other) => one - other)
    const versionOptions = versions.map(({ dataset, version, cases }, index) => {
      const isCurrent = dataset === canary?.dataset && version === canary.version
      return option(index, form.choice(strings.title(dataset, version), cases), isCurrent)
    })
    return html`<form class="stack" @submit=${this.saving.submit}>
      <label class="field"
        >${form.cases}
        <select name="version">
          ${versionOptions}
        </select>
        <span class="hint">${form.casesHint}</span>
      </label>
      <label class="field"
        >${form.schedule}
        <select name="everyHours">
          ${hours.map((count) => option(count, strings.every(count), count === everyHours))}
        </select>
      </label>
      <label class="row" ?hidden=${!canary}>
        <input type="checkbox" name="paused" ?checked=${canary?.paused} />${form.pause}
      </label>
      <label class="field"
        >${form.target}
        <select @change=${this.chooseType}>
          ${canary ? option('keep', form.keep(canary.host), true) : nothing}
          ${option('http', form.http, !canary)} ${option('openai', form.openai, false)}
        </select>
        <span class="hint">${form.sealed}</span>
      </label>
      ${targetFields(this.targetType())} ${this.saving.notice()}
      <div class="row">
        <span class="spacer"></span>
        <button type="button" @click=${this.finish}>${commonStrings.cancel}</button>
        ${this.saving.button(form.save)}
      </div>
    </form>`
  }

  override render() {
    return this.choices.render((choices) => this.fields(choices))
  }
}
