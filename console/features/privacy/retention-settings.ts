import { Task } from '@lit/task'
import { html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { RetentionSettings, RetentionStatus } from '../../../server/contract/privacy.js'
import { api } from '../../platform/api.js'
import { EditedForm } from '../../ui/edited-form.js'
import { asPercent } from '../../ui/edits.js'
import { errorState, loadingState } from '../../ui/states.js'
import { toast } from '../../ui/toast.js'
import { createPrompt } from '../access/prompt.js'
import { section, sectionStyles } from '../access/section.js'
import { createSubmission, textOf } from '../access/submission.js'
import { strings } from './retention-strings.js'

const SETTINGS = '/api/v1/settings/retention'

function numberField(label: string, name: string, value: number, [min, max, step]: number[]) {
  return html`<label class="field spacer"
    >${label}
    <input type="number" required name=${name} min=${min} max=${max} step=${step} value=${value} />
  </label>`
}

function samplingFields({ holdMinutes, sampleShare, highRiskRoutes }: RetentionSettings) {
  const percent = Number((sampleShare * 100).toFixed(2))
  return html`<div class="row">
      ${numberField(strings.hold, 'hold', holdMinutes, [5, 10_080, 1])}
      ${numberField(strings.share, 'percent', percent, [0, 100, 0.01])}
    </div>
    <label class="field"
      >${strings.routes}
      <textarea name="routes" rows="3" .defaultValue=${highRiskRoutes.join('\n')}></textarea>
    </label>`
}

function samplingOf(fields: FormData): Partial<RetentionSettings> {
  if (!fields.has('sampling')) return {}
  const routes = textOf(fields, 'routes').split('\n')
  return {
    holdMinutes: Number(fields.get('hold')),
    sampleShare: Number(fields.get('percent')) / 100,
    highRiskRoutes: routes.filter((route) => route.trim()),
  }
}

@customElement('tb-retention-settings')
export class RetentionSection extends LitElement {
  static override styles = sectionStyles

  @state() private settings?: RetentionSettings
  @state() private sampling = false
  private prompt = createPrompt(this)
  private edited = new EditedForm<RetentionSettings>(this, SETTINGS, {
    days: strings.days,
    tailSampling: strings.sampling,
    holdMinutes: strings.hold,
    sampleShare: [strings.share, asPercent],
    highRiskRoutes: strings.routes,
  })
  private form = createSubmission(this, (fields) => this.submit(fields))
  private status = new Task(this, {
    args: () => [],
    task: async () => {
      this.settings = await api.get<RetentionSettings>(SETTINGS)
      this.sampling = this.settings.tailSampling
      return api.get<RetentionStatus>('/api/v1/retention')
    },
  })

  private async submit(fields: FormData) {
    const days = Number(fields.get('days'))
    const change = { days, ...samplingOf(fields) }
    if (this.sampling !== this.settings?.tailSampling) change.tailSampling = this.sampling
    const save = async () => {
      this.settings = await this.edited.save(change)
      this.sampling = this.settings.tailSampling
      toast(strings.saved)
    }
    if (days < (this.settings?.days ?? 0)) {
      this.prompt.confirm(strings.shorten, strings.shortenText(days), strings.shorten, save)
    } else {
      await save()
    }
  }

  private fields(settings: RetentionSettings, { expiredItems, capped }: RetentionStatus) {
    const toggle = () => (this.sampling = !this.sampling)
    return html`<form class="stack" @submit=${this.form.submit} @input=${this.edited.onInput}>
      ${numberField(strings.days, 'days', settings.days, [1, 3650, 1])}
      <p class="muted">${strings.expired(expiredItems, capped)}</p>
      <div>
        <label class="row">
          <input type="checkbox" name="sampling" ?checked=${this.sampling} @change=${toggle} />
          ${strings.sampling}
        </label>
        <p class="muted">${strings.samplingHint}</p>
      </div>
      ${this.sampling ? samplingFields(settings) : nothing} ${this.form.notice()}
      <div class="row">${this.form.button(strings.save, '')}</div>
    </form>`
  }

  override render() {
    const content = this.status.render({
      pending: loadingState,
      complete: (status) => this.settings && this.fields(this.edited.show(this.settings), status),
      error: (error) => errorState(error, () => this.status.run()),
    })
    return [section(strings.title, strings.text, content), this.prompt.render()]
  }
}
