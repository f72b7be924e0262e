import { html, LitElement } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { ApiKey, CreatedKey } from '../../../server/contract/access.js'
import { api } from '../../platform/api.js'
import { formatDateTime } from '../../platform/format.js'
import { icons } from '../../ui/icons.js'
import { select } from '../../ui/select.js'
import { strings as traceStrings } from '../traces/attribute-strings.js'
import { exporterVariables } from '../traces/exporter-variables.js'
import { createPrompt } from './prompt.js'
import { announceChange, section, sectionStyles, table } from './section.js'
import { settingsStrings as strings } from './settings-strings.js'
import { textOf } from './submission.js'

function scopeChoice([scope, text]: [string, string]) {
  return html`<label class="row">
    <input type="checkbox" name="scopes" value=${scope} checked />
    ${scope} <span class="hint">${text}</span>
  </label>`
}

@customElement('tb-key-settings')
export class KeySettings extends LitElement {
  static override styles = sectionStyles

  @property({ attribute: false }) keys: ApiKey[] = []
  @state() private newKind = 'secret'
  private prompt = createPrompt(this)

  private newKeyFields() {
    const options = Object.entries(strings.kinds)
    const onChange = (kind: string) => (this.newKind = kind)
    return html`<label class="field"
        >${strings.name}
        <input name="name" autocomplete="off" required maxlength="120" autofocus />
      </label>
      <label class="field"
        >${strings.kind} ${select({ label: strings.kind, options, value: this.newKind, onChange })}
      </label>
      <fieldset class="field" ?hidden=${this.newKind === 'public'}>
        <legend>${strings.scopes}</legend>
        ${Object.entries(strings.scopeTexts).map(scopeChoice)}
      </fieldset>`
  }

  private askForKey() {
    this.newKind = 'secret'
    this.prompt.ask({
      heading: strings.newKey,
      action: strings.create,
      content: () => this.newKeyFields(),
      send: (fields) => this.create(fields),
    })
  }

  private async create(fields: FormData) {
    const kind = this.newKind
    const scopes = kind === 'secret' ? fields.getAll('scopes') : undefined
    if (scopes?.length === 0) throw new Error(strings.needScope)
    const name = textOf(fields, 'name')
    const { key } = await api.post<CreatedKey>('/api/v1/keys', { kind, name, scopes })
    if (kind === 'secret') this.reveal(key, scopes?.includes('ingest'))
    announceChange(this)
  }

  private reveal(key: string, sendsTraces = false) {
    const usage = html`<p class="muted">${traceStrings.exporterWithKey}</p>
      <tb-copyable .text=${exporterVariables(key)}></tb-copyable>`
    this.prompt.reveal(strings.secretTitle, key, sendsTraces ? usage : undefined)
  }

  private askForRotation({ id, name, kind, scopes }: ApiKey) {
    const send = async (fields: FormData) => {
      const overlapHours = Number(textOf(fields, 'overlapHours'))
      const { key } = await api.post<CreatedKey>(`/api/v1/keys/${id}/rotate`, { overlapHours })
      if (kind === 'secret') this.reveal(key, scopes.includes('ingest'))
      announceChange(this)
    }
    const content = () =>
      html`<p>${strings.rotateText}</p>
        <label class="field"
          >${strings.overlap}
          <input
            name="overlapHours"
            type="number"
            min="0"
            max="720"
            value="24"
            required
            autofocus
          />
        </label>`
    this.prompt.ask({ heading: strings.rotateNamed(name), action: strings.rotate, content, send })
  }

  private row(key: ApiKey) {
    const { id, name, kind, display, scopes, lastUsedAt, endsAt } = key
    const label = strings.revokeNamed(name)
    const revoke = () => api.delete(`/api/v1/keys/${id}`).then(() => announceChange(this))
    const confirm = () => this.prompt.confirm(label, strings.revokeKeyText, strings.revoke, revoke)
    return html`<tr>
      <td>
        ${name}
        <p class="mono muted">${display}</p>
        <p class="muted small">
          ${lastUsedAt ? strings.lastUsed(formatDateTime(lastUsedAt)) : strings.neverUsed}
        </p>
        ${endsAt && html`<p class="small">${strings.ends(formatDateTime(endsAt))}</p>`}
      </td>
      <td><span class="chip ${kind === 'secret' ? 'accent' : ''}">${strings.kinds[kind]}</span></td>
      <td class="muted">${scopes.join(', ') || '—'}</td>
      <td class="action">
        <div class="row">
          <button
            class="ghost"
            aria-label=${strings.rotateNamed(name)}
            ?hidden=${endsAt !== null}
            @click=${() => this.askForRotation(key)}
          >
            ${strings.rotate}
          </button>
          <button class="ghost" aria-label=${label} @click=${confirm}>${strings.revoke}</button>
        </div>
      </td>
    </tr>`
  }

  override render() {
    const rows = this.keys.map((key) => this.row(key))
    const list =
      rows.length > 0
        ? table([strings.key, strings.kind, strings.scopes], rows)
        : html`<p class="none">${strings.noKeys}</p>`
    const content = html`${list}
      <div><button @click=${() => this.askForKey()}>${icons.plus}${strings.newKey}</button></div>`
    return [section(strings.keys, strings.keysText, content), this.prompt.render()]
  }
}
