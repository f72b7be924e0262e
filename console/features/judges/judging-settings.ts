import { html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { JudgeSettings } from '../../../server/contract/judges.js'
import { api } from '../../platform/api.js'
import { formatNumber } from '../../platform/format.js'
import { hasRole } from '../../platform/session.js'
import { EditedForm } from '../../ui/edited-form.js'
import { asPercent } from '../../ui/edits.js'
import { commonStrings } from '../../ui/strings.js'
import { toast } from '../../ui/toast.js'
import { createPrompt } from '../access/prompt.js'
import { announceChange, section } from '../access/section.js'
import { createSubmission, textOf } from '../access/submission.js'
import { JUDGE_SETTINGS, type Judging } from './judge-data.js'
import { strings } from './strings.js'
import { judgeStyles } from './styles.js'

function noModel() {
  const next = hasRole('admin')
    ? html`<a href="/settings?tab=model">${strings.setUpModel}</a>`
    : strings.askAdmin
  return html`<p class="none">${strings.noModel} ${next}</p>`
}

function usage({ today, settings }: Judging) {
  const figure = (name: string, count: number, suffix = '') =>
    html`<div>
      <p class="hint">${name}</p>
      <p><span class="figure">${formatNumber(count)}</span> <span class="muted">${suffix}</span></p>
    </div>`
  return html`<div class="card fields">
      ${figure(strings.requests, today.requests, strings.ofBudget(settings.dailyBudget))}
      ${figure(strings.failures, today.failures)} ${figure(strings.waiting, today.waiting)}
    </div>
    ${today.requests >= settings.dailyBudget ? html`<p class="notice warning">${strings.spent}</p>` : nothing}
    ${today.lastError ? html`<p class="notice warning">${strings.lastError(today.lastError)}</p>` : nothing}`
}

function shareField(name: 'sampleShare' | 'raisedShare', share: number, hint: string) {
  const percent = Number((100 * share).toPrecision(6))
  return html`<label class="field"
    >${strings[name]}
    <input name=${name} type="number" required min="0" max="100" step="any" value=${percent} />
    <span class="hint">${hint}</span>
  </label>`
}

@customElement('tb-judging-settings')
export class JudgingSettings extends LitElement {
  static override styles = judgeStyles

  @property({ attribute: false }) judging!: Judging
  private prompt = createPrompt(this)
  private switching = createSubmission(this, async () => {
    const { settings, model } = this.judging
    if (settings.enabled) return this.change({ enabled: false })
    this.prompt.ask({
      heading: strings.turnOn,
      content: () => html`<p>${strings.consent(model ?? '', settings.dailyBudget)}</p>`,
      action: strings.turnOn,
      send: () => this.change({ enabled: true }),
    })
  })
  private edited = new EditedForm<JudgeSettings>(this, JUDGE_SETTINGS, {
    model: strings.model,
    sampleShare: [strings.sampleShare, asPercent],
    raisedShare: [strings.raisedShare, asPercent],
    dailyBudget: strings.budget,
  })
  private form = createSubmission(this, async (fields) => {
    await this.edited.save({
      model: textOf(fields, 'model'),
      sampleShare: Number(textOf(fields, 'sampleShare')) / 100,
      raisedShare: Number(textOf(fields, 'raisedShare')) / 100,
      dailyBudget: Number(textOf(fields, 'dailyBudget')),
    })
    announceChange(this)
    toast(strings.saved)
  })

  private async change(settings: Partial<JudgeSettings>) {
    await api.patch(JUDGE_SETTINGS, settings)
    announceChange(this)
  }

  private status(model: string) {
    const { enabled } = this.judging.settings
    const button = enabled
      ? this.switching.button(strings.turnOff, '')
      : this.switching.button(strings.turnOn)
    return html`<form @submit=${this.switching.submit}>
        <div class="row">
          <span class="chip ${enabled ? 'success' : ''}"
            >${enabled ? strings.on : strings.off}</span
          >
          <span class="spacer">${enabled ? strings.onText(model) : strings.offText}</span>
          ${hasRole('admin') ? button : nothing}
        </div>
      </form>
      ${this.switching.notice()}`
  }

  private fields({ model, sampleShare, raisedShare, dailyBudget }: JudgeSettings) {
    const mayChange = hasRole('admin')
    return html`<form class="stack" @submit=${this.form.submit} @input=${this.edited.onInput}>
      <fieldset class="fields" ?disabled=${!mayChange}>
        <label class="field"
          >${strings.model}
          <input
            name="model"
            maxlength="200"
            autocomplete="off"
            placeholder=${strings.modelPlaceholder}
            value=${model}
          />
          <span class="hint">${strings.modelHint}</span>
        </label>
        ${shareField('sampleShare', sampleShare, strings.sampleHint)}
        ${shareField('raisedShare', raisedShare, strings.raisedHint)}
        <label class="field"
          >${strings.budget}
          <input
            name="dailyBudget"
            type="number"
            required
            min="24"
            max="10000"
            value=${dailyBudget}
          />
          <span class="hint">${strings.budgetHint}</span>
        </label>
      </fieldset>
      ${this.form.notice()}
      <div class="row">
        <p class="hint spacer">${mayChange ? strings.future : strings.adminsOnly}</p>
        ${mayChange ? this.form.button(commonStrings.save, '') : nothing}
      </div>
    </form>`
  }

  override render() {
    const { model, settings, today } = this.judging
    const isUsed = settings.enabled || today.requests > 0
    const content =
      model === null
        ? noModel()
        : [
            this.status(model),
            isUsed ? usage(this.judging) : nothing,
            this.fields(this.edited.show(settings)),
          ]
    return [section(strings.judging, strings.judgingText, content), this.prompt.render()]
  }
}
