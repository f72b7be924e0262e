import { html, LitElement } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { AlertSettings } from '../../../../server/contract/alerts.js'
import { LANGUAGES } from '../../../platform/i18n.js'
import { hasRole } from '../../../platform/session.js'
import { EditedForm } from '../../../ui/edited-form.js'
import { asPercent } from '../../../ui/edits.js'
import { commonStrings } from '../../../ui/strings.js'
import { toast } from '../../../ui/toast.js'
import { announceChange, section, sectionStyles } from '../../access/section.js'
import { createSubmission } from '../../access/submission.js'
import { ALERT_SETTINGS } from './incidents.js'
import { settingStrings as strings } from './strings.js'

@customElement('tb-detection-settings')
export class DetectionSettings extends LitElement {
  static override styles = sectionStyles

  @property({ attribute: false }) settings!: AlertSettings

  private edited = new EditedForm<AlertSettings>(this, ALERT_SETTINGS, {
    enabled: strings.enabled,
    minimumVolume: strings.minimumVolume,
    minimumChange: [strings.minimumChange, asPercent],
    language: strings.language,
  })
  private form = createSubmission(this, async (fields) => {
    await this.edited.save({
      enabled: fields.has('enabled'),
      minimumVolume: Number(fields.get('minimumVolume')),
      minimumChange: Number(fields.get('minimumChange')) / 100,
      language: fields.get('language') === 'zh' ? 'zh' : 'en',
    })
    toast(strings.saved)
    announceChange(this)
  })

  override render() {
    const { enabled, minimumVolume, minimumChange, language } = this.edited.show(this.settings)
    const form = html`<form @submit=${this.form.submit} @input=${this.edited.onInput}>
      <fieldset class="stack" ?disabled=${!hasRole('lead')}>
        <label class="row">
          <input type="checkbox" name="enabled" ?checked=${enabled} />${strings.enabled}
        </label>
        <label class="field"
          >${strings.minimumVolume}
          <input
            name="minimumVolume"
            type="number"
            min="10"
            max="1000000"
            required
            value=${minimumVolume}
          />
          <span class="hint">${strings.volumeHint}</span>
        </label>
        <label class="field"
          >${strings.minimumChange}
          <input
            name="minimumChange"
            type="number"
            min="5"
            max="90"
            required
            value=${Math.round(minimumChange * 100)}
          />
          <span class="hint">${strings.changeHint}</span>
        </label>
        <label class="field"
          >${strings.language}
          <select name="language">
            <option value="en">${LANGUAGES.en}</option>
            <option value="zh" ?selected=${language === 'zh'}>${LANGUAGES['zh-CN']}</option>
          </select>
        </label>
        ${this.form.notice()}
        <div>${this.form.button(commonStrings.save)}</div>
      </fieldset>
    </form>`
    return section(strings.title, strings.text, form)
  }
}
