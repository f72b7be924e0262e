import { html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { SavedWebhook, WebhookStatus } from '../../../../server/contract/alerts.js'
import { api } from '../../../platform/api.js'
import { pollWhileShown } from '../../../platform/poll.js'
import { sendEdit } from '../../../ui/edits.js'
import { commonStrings } from '../../../ui/strings.js'
import { toast } from '../../../ui/toast.js'
import { createPrompt } from '../../access/prompt.js'
import { section, sectionStyles } from '../../access/section.js'
import { createSubmission } from '../../access/submission.js'
import { liveData } from '../../queue/lead/live-data.js'
import { settingStrings as strings } from './strings.js'

const WEBHOOK = '/api/v1/monitor/webhook'
const REFRESH_MS = 10_000

const liveStatus = (host: LitElement) => liveData(host, () => api.get<WebhookStatus>(WEBHOOK))

/** Shows nothing while every incident has been delivered. */
@customElement('tb-webhook-troubles')
export class WebhookTroubles extends LitElement {
  static override styles = sectionStyles

  private status = liveStatus(this)
  private retry = createSubmission(this, async () => {
    await api.post('/api/v1/outbox/retry?destination=webhook')
    await this.status.reload()
  })

  constructor() {
    super()
    pollWhileShown(this, REFRESH_MS, () => this.status.reload())
  }

  private list({ troubles }: WebhookStatus) {
    if (troubles.length === 0) return nothing
    const lines = troubles.map(({ incidentId, failed, error }) => {
      return html`<p>${strings[failed ? 'failed' : 'retrying'](incidentId)} ${error}</p>`
    })
    return html`<form @submit=${this.retry.submit}>
      <div class="notice warning row">
        <div class="spacer" role="status">${lines} ${this.retry.notice()}</div>
        ${this.retry.button(commonStrings.retry, '')}
      </div>
    </form>`
  }

  override render() {
    return this.status.render((status) => this.list(status))
  }
}

@customElement('tb-webhook-settings')
export class WebhookSettings extends LitElement {
  static override styles = sectionStyles

  private prompt = createPrompt(this)
  private status = liveStatus(this)
  private adding = createSubmission(this, async (fields) => {
    const url = fields.get('url')
    // The form shows only while there is no webhook.
    const edit = { start: { host: null }, change: { host: url }, names: { host: strings.url } }
    const saved = await sendEdit(edit, (was) => api.put<SavedWebhook>(WEBHOOK, { url, was }))
    if (saved) this.prompt.reveal(strings.secret, saved.secret)
    await this.status.reload()
  })
  private testing = createSubmission(this, async () => {
    await api.post(`${WEBHOOK}/test`)
    toast(strings.tested)
  })

  private confirmRemoval = () =>
    this.prompt.confirm(strings.remove, strings.removeText, strings.remove, async () => {
      await api.delete(WEBHOOK)
      this.testing.clear()
      await this.status.reload()
    })

  private addForm() {
    return html`<form class="stack" @submit=${this.adding.submit}>
      <label class="field"
        >${strings.url}
        <input
          name="url"
          type="url"
          required
          autocomplete="off"
          placeholder="https://hooks.slack.com/services/…"
        />
        <span class="hint">${strings.urlHint}</span>
      </label>
      ${this.adding.notice()}
      <div>${this.adding.button(strings.add)}</div>
    </form>`
  }

  private summary(host: string) {
    return html`<form class="stack" @submit=${this.testing.submit}>
      <p>${strings.sentTo} <strong>${host}</strong></p>
      ${this.testing.notice()}
      <div class="row">
        ${this.testing.button(strings.test, '')}
        <button type="button" class="ghost" @click=${this.confirmRemoval}>${strings.remove}</button>
      </div>
    </form>`
  }

  override render() {
    const content = this.status.render(({ host }) => (host ? this.summary(host) : this.addForm()))
    return html`${section(strings.webhook, strings.webhookText, content)} ${this.prompt.render()}`
  }
}
