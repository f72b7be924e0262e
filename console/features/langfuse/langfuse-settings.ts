import { Task } from '@lit/task'
import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { LangfuseStatus } from '../../../server/contract/langfuse.js'
import { api } from '../../platform/api.js'
import { sendEdit } from '../../ui/edits.js'
import { errorState, loadingState } from '../../ui/states.js'
import { createPrompt } from '../access/prompt.js'
import { section, sectionStyles } from '../access/section.js'
import { createSubmission } from '../access/submission.js'
import './exchange-settings.js'
import './outbox-status.js'
import { connecting as strings } from './strings.js'
import { CONNECTION, forgetConnection } from './trace-link.js'

type Connection = LangfuseStatus['connection']

@customElement('tb-langfuse-settings')
export class LangfuseSettingsTab extends LitElement {
  static override styles = [
    sectionStyles,
    css`
      tb-langfuse-exchange {
        display: block;
        border-top: 1px solid var(--border);
      }
      .mono {
        overflow-wrap: anywhere;
      }
    `,
  ]

  @state() private connection: Connection = null
  @state() private changing = false
  private prompt = createPrompt(this)
  private form = createSubmission(this, async (fields) => {
    const change = Object.fromEntries(fields)
    const names = { baseUrl: strings.baseUrl, publicKey: strings.publicKey }
    const saved = await sendEdit({ start: this.connection ?? {}, change, names }, (was) =>
      api.put<LangfuseStatus>(CONNECTION, { ...change, was }),
    )
    if (saved) this.show(saved.connection)
    else await this.loading.run()
  })
  private loading = new Task(this, {
    args: () => [],
    task: async () => this.show((await api.get<LangfuseStatus>(CONNECTION)).connection),
  })

  private show(connection: Connection) {
    this.connection = connection
    this.changing = false
    this.form.clear()
    forgetConnection()
  }

  private confirmDisconnect = () =>
    this.prompt.confirm(
      strings.disconnect,
      strings.disconnectText,
      strings.disconnect,
      async () => {
        await api.delete(CONNECTION)
        this.show(null)
      },
    )

  private fields() {
    const { connection } = this
    const cancel = html`<button type="button" class="ghost" @click=${() => this.show(connection)}>
      ${strings.cancel}
    </button>`
    return html`<form class="stack" @submit=${this.form.submit}>
      <label class="field"
        >${strings.baseUrl}
        <input
          name="baseUrl"
          type="url"
          required
          placeholder="https://cloud.langfuse.com"
          value=${connection?.baseUrl ?? ''}
        />
      </label>
      <label class="field"
        >${strings.publicKey}
        <input
          name="publicKey"
          required
          autocomplete="off"
          placeholder="pk-lf-…"
          value=${connection?.publicKey ?? ''}
        />
      </label>
      <label class="field"
        >${strings.secretKey}
        <input
          name="secretKey"
          type="password"
          required
          autocomplete="new-password"
          placeholder="sk-lf-…"
        />
        <span class="hint">${strings.keyHint}</span>
      </label>
      ${this.form.notice()}
      <div class="row">${this.form.button(strings.connect)} ${connection ? cancel : nothing}</div>
    </form>`
  }

  private summary({ generation, baseUrl, publicKey }: NonNullable<Connection>) {
    return html`<div role="status">
        <strong>${strings.connected(generation)}</strong>
        <p class="muted mono">${baseUrl} · ${publicKey}</p>
      </div>
      <div class="row">
        <button @click=${() => (this.changing = true)}>${strings.change}</button>
        <button class="ghost" @click=${this.confirmDisconnect}>${strings.disconnect}</button>
      </div>`
  }

  override render() {
    const { connection } = this
    const content = this.loading.render({
      pending: loadingState,
      complete: () => (connection && !this.changing ? this.summary(connection) : this.fields()),
      error: (error) => errorState(error, () => this.loading.run()),
    })
    return html`${section(strings.title, strings.text, content)}
    ${connection && html`<tb-langfuse-exchange></tb-langfuse-exchange><tb-outbox-status></tb-outbox-status>`}
    ${this.prompt.render()}`
  }
}
