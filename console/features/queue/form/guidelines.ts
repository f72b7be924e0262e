import { css, html, LitElement, nothing } from 'lit'
import { customElement, query, state } from 'lit/decorators.js'
import { guard } from 'lit/directives/guard.js'
import type { ReviewSettings } from '../../../../server/contract/labels.js'
import { api, messageOf } from '../../../platform/api.js'
import { isDoublePress } from '../../../platform/double-press.js'
import { onChanged } from '../../../platform/realtime.js'
import { hasRole } from '../../../platform/session.js'
import { isComposing } from '../../../platform/shortcuts.js'
import { subscribe } from '../../../platform/subscribe.js'
import { throttle } from '../../../platform/throttle.js'
import { patchEdit } from '../../../ui/edits.js'
import { icons } from '../../../ui/icons.js'
import { markdownStyles, renderMarkdown } from '../../../ui/markdown.js'
import { commonStrings } from '../../../ui/strings.js'
import { sharedStyles } from '../../../ui/styles.js'
import { recall, remember } from './choices.js'
import { formStrings } from './strings.js'

const SETTINGS = '/api/v1/settings/review'
const REFRESH_MS = 10_000

@customElement('tb-guidelines')
export class Guidelines extends LitElement {
  static override styles = [
    sharedStyles,
    markdownStyles,
    css`
      details,
      form {
        padding-top: 12px;
        border-top: 1px solid var(--border);
      }
      summary {
        min-height: 24px;
        color: var(--text-muted);
        font-weight: 500;
        list-style: none;
        cursor: pointer;
      }
      [open] summary .icon {
        rotate: 90deg;
      }
      .markdown {
        margin-block: 6px;
      }
      div.markdown,
      div.markdown h3 {
        font-size: 13px;
      }
      .edit {
        gap: 8px;
        min-height: 24px;
        margin-inline: -7px;
        padding: 0 6px;
        font-weight: 400;
      }
      textarea {
        field-sizing: content;
        min-height: 120px;
      }
    `,
  ]

  /** Undefined until it has loaded. */
  @state() private text?: string
  @state() private editing = false
  @state() private problem = ''
  /** The text as it was when the editor opened. */
  private start = ''
  @query('textarea') private box!: HTMLTextAreaElement
  @query('.edit') private editButton!: HTMLButtonElement

  constructor() {
    super()
    const refresh = throttle(REFRESH_MS, () => Promise.allSettled([this.load()]))
    subscribe(this, () => {
      refresh()
      return onChanged('queue', refresh)
    })
  }

  private async load() {
    this.text = (await api.get<ReviewSettings>(SETTINGS)).guidelines
  }

  private async startEditing() {
    this.editing = true
    await this.updateComplete
    this.start = this.text ?? ''
    this.box.value = this.start
    this.box.focus()
  }

  private async stopEditing() {
    this.editing = false
    this.problem = ''
    await this.updateComplete
    this.editButton.focus()
  }

  private async save(event: Event) {
    event.preventDefault()
    try {
      const saved = await patchEdit(SETTINGS, {
        start: { guidelines: this.start },
        change: { guidelines: this.box.value },
        names: { guidelines: formStrings.guidelines },
      })
      this.text = saved.guidelines
      remember('guidelines', 'open')
      await this.stopEditing()
    } catch (error) {
      this.problem = messageOf(error)
    }
  }

  /** Keys in the editor must not label the item beside it. */
  private onKeyDown(event: KeyboardEvent) {
    event.stopPropagation()
    const submits = event.key === 'Enter' && (event.ctrlKey || event.metaKey)
    if (submits && !isComposing(event) && !isDoublePress()) void this.save(event)
  }

  private editor() {
    return html`<form
      class="stack"
      @submit=${(event: Event) => this.save(event)}
      @keydown=${(event: KeyboardEvent) => this.onKeyDown(event)}
    >
      <label class="field">
        ${formStrings.guidelines}
        <textarea dir="auto" placeholder=${formStrings.guidelinesPlaceholder}></textarea>
      </label>
      ${this.problem && html`<p class="notice danger" role="alert">${this.problem}</p>`}
      <div class="row">
        <button>${formStrings.saveGuidelines}</button>
        <button type="button" class="ghost" @click=${() => this.stopEditing()}>
          ${commonStrings.cancel}
        </button>
      </div>
    </form>`
  }

  private invitation(text: string) {
    if (!hasRole('lead')) return nothing
    return html`<button class="edit ghost" @click=${() => this.startEditing()}>
      ${icons.document}${text}
    </button>`
  }

  override render() {
    const { text } = this
    if (text === undefined) return nothing
    if (this.editing) return this.editor()
    if (text.trim() === '') return this.invitation(formStrings.writeGuidelines)
    const toggled = ({ target }: { target: HTMLDetailsElement }) =>
      remember('guidelines', target.open ? 'open' : 'closed')
    return html`<details ?open=${recall('guidelines') !== 'closed'} @toggle=${toggled}>
      <summary class="row">${icons.chevron}${formStrings.guidelines}</summary>
      <div class="markdown" dir="auto">${guard([text], () => renderMarkdown(text))}</div>
      ${this.invitation(formStrings.editGuidelines)}
    </details>`
  }
}
