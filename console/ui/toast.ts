import { css, html, LitElement } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { messageOf } from '../platform/api.js'
import { icons } from './icons.js'
import { sharedStyles } from './styles.js'

type Tone = 'success' | 'danger'

const SHOWN_MS: Record<Tone, number> = { success: 3500, danger: 8000 }

@customElement('tb-toast')
class Toast extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        position: fixed;
        /* Clear of the bars of controls at the foot of a page, even when they wrap. */
        inset: auto 16px 96px;
        z-index: 10;
        pointer-events: none;
      }
      p {
        width: fit-content;
        max-width: 560px;
        margin: auto;
        padding: 8px 14px;
        border: 1px solid var(--border);
        border-radius: var(--radius-large);
        background: var(--bg-raised);
        box-shadow: var(--shadow);
      }
      .success .icon {
        color: var(--success);
      }
      .danger .icon {
        color: var(--danger);
      }
    `,
  ]

  @state() private shown?: { text: string; tone: Tone }
  private timer?: number

  show(text: string, tone: Tone) {
    this.shown = { text, tone }
    clearTimeout(this.timer)
    this.timer = window.setTimeout(() => (this.shown = undefined), SHOWN_MS[tone])
  }

  override render() {
    const { shown } = this
    const icon = shown?.tone === 'danger' ? icons.alert : icons.check
    return html`<div role="status">
      ${shown && html`<p class="row ${shown.tone}">${icon}${shown.text}</p>`}
    </div>`
  }
}

// A screen reader only announces changes to a region that was already there.
const region = document.body.appendChild(new Toast())

export function toast(text: string): void {
  region.show(text, 'success')
}

export function toastError(error: unknown): void {
  region.show(messageOf(error), 'danger')
}
