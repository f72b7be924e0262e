import { html, LitElement } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { live } from 'lit/directives/live.js'
import type { Project } from '../../../server/contract/access.js'
import type { FeedbackSettings, WidgetStatus } from '../../../server/contract/widget.js'
import { api } from '../../platform/api.js'
import { pollWhileShown } from '../../platform/poll.js'
import { patchLatest } from '../../ui/edits.js'
import { errorState, loadingState } from '../../ui/states.js'
import { toastError } from '../../ui/toast.js'
import '../access/copyable.js'
import { createPrompt } from '../access/prompt.js'
import { announceChange, section, sectionStyles } from '../access/section.js'
import { installCheck, installCheckStyles } from './install-check.js'
import { strings } from './strings.js'

const SETTINGS = '/api/v1/settings/feedback'
/** A refusal sends no live update, and that is what someone installing waits for. */
const POLL_MS = 2000

@customElement('tb-widget-settings')
export class WidgetSettings extends LitElement {
  static override styles = [sectionStyles, installCheckStyles]

  @property({ attribute: false }) origins: string[] = []
  @state() private status?: WidgetStatus
  @state() private settings?: FeedbackSettings
  @state() private secret?: string
  @state() private failure?: unknown
  private prompt = createPrompt(this)

  constructor() {
    super()
    pollWhileShown(this, POLL_MS, () => this.refresh())
  }

  override connectedCallback() {
    super.connectedCallback()
    void this.refresh()
  }

  private async refresh() {
    try {
      this.status = await api.get('/api/v1/widget/status')
      this.settings ??= await api.get(SETTINGS)
      this.failure = undefined
    } catch (error) {
      this.failure = error
    }
  }

  private async change(step: (latest: FeedbackSettings) => Partial<FeedbackSettings>) {
    this.settings = await patchLatest(SETTINGS, step)
  }

  private async showSecret() {
    const reply = await api.get<{ signingSecret: string }>('/api/v1/project/signing-secret')
    this.secret = reply.signingSecret
  }

  private askToReplace() {
    this.prompt.ask({
      heading: strings.replaceSecret,
      action: strings.replaceSecret,
      content: () => html`<p>${strings.replaceWarning}</p>`,
      send: () =>
        this.change(({ signingVersion }) => ({ signingVersion: signingVersion + 1 })).then(() =>
          this.showSecret(),
        ),
    })
  }

  // Anybody's page can be refused, so the origin is shown again before it is trusted.
  private askToAllow(origin: string) {
    this.prompt.ask({
      heading: strings.allowNamed(origin),
      action: strings.allow,
      content: () => html`<p>${strings.allowText}</p>`,
      send: async () => {
        await patchLatest<Project>('/api/v1/project', ({ origins }) => ({
          origins: [...origins, origin],
        }))
        announceChange(this)
      },
    })
  }

  private tokens({ requireToken }: FeedbackSettings) {
    const toggle = () =>
      this.change(() => ({ requireToken: !requireToken }))
        .catch(toastError)
        .finally(() => this.requestUpdate())
    return html`<label class="row">
        <input type="checkbox" .checked=${live(requireToken)} @change=${toggle} />
        ${strings.requireToken}
      </label>
      ${this.secret && html`<tb-copyable .text=${this.secret}></tb-copyable>`}
      <div class="row">
        <button ?hidden=${Boolean(this.secret)} @click=${() => this.showSecret().catch(toastError)}>
          ${strings.showSecret}
        </button>
        <button @click=${() => this.askToReplace()}>${strings.replaceSecret}</button>
      </div>`
  }

  private check() {
    if (this.failure) return errorState(this.failure, () => this.refresh())
    if (!this.status) return loadingState()
    return installCheck(this.status, this.origins, (origin) => this.askToAllow(origin))
  }

  override render() {
    return [
      section(strings.check, strings.checkText, this.check()),
      section(strings.tokens, strings.tokensText, this.settings && this.tokens(this.settings)),
      this.prompt.render(),
    ]
  }
}
