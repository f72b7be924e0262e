import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { isComposing } from '../platform/shortcuts.js'
import { TypedText } from '../platform/typed-text.js'
import { icons } from './icons.js'
import { commonStrings } from './strings.js'
import { sharedStyles } from './styles.js'

/**
 * A modal: `<tb-dialog heading="…" .open=${…} @close=${…}>content</tb-dialog>`.
 * Escape closes it only while nothing has been typed in it.
 */
@customElement('tb-dialog')
export class Dialog extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        display: contents;
      }
      .heading {
        margin: 0 -8px 10px 0;
      }
      .unsaved {
        position: sticky;
        top: 0;
        z-index: 1;
        margin-bottom: 12px;
      }
    `,
  ]

  @property() heading = ''
  @property({ type: Boolean }) open = false
  @query('dialog') private dialog!: HTMLDialogElement
  @state() private warning = false
  private readonly typed = new TypedText()

  override updated() {
    if (this.open === this.dialog.open) return
    if (!this.open) return this.dialog.close()
    this.dialog.showModal()
    this.querySelector<HTMLElement>('[autofocus]')?.focus()
  }

  private close() {
    this.typed.forget()
    this.dialog.close()
  }

  /** A dialog may hold another, whose events pass through this one. */
  private owns(event: Event) {
    return (
      event.composedPath().find((target) => target instanceof HTMLDialogElement) === this.dialog
    )
  }

  private onTyping(event: Event) {
    if (this.owns(event)) this.typed.note(event)
    this.warning = false
  }

  /** Stops the key itself, since Chromium lets a page refuse only the first `cancel` event. */
  private onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Escape' || event.defaultPrevented || !this.owns(event)) return
    if (isComposing(event)) return event.preventDefault()
    if (!this.typed.exists) return
    event.preventDefault()
    this.warning = true
  }

  private keepEditing() {
    this.warning = false
    this.typed.focus()
  }

  private closed() {
    // The browser also closes a dialog with no key event in it, as on a phone's Back gesture.
    this.warning = this.open && this.typed.exists
    if (this.warning) return this.dialog.showModal()
    this.typed.forget()
    this.open = false
    this.dispatchEvent(new Event('close'))
  }

  private unsavedWarning() {
    return html`<div class="unsaved notice warning row" role="alert">
      <span class="spacer">${commonStrings.unsaved}</span>
      <button @click=${() => this.keepEditing()}>${commonStrings.keepEditing}</button>
      <button @click=${() => this.close()}>${commonStrings.discard}</button>
    </div>`
  }

  override render() {
    return html`<dialog
      aria-labelledby="heading"
      @close=${() => this.closed()}
      @beforeinput=${(event: Event) => this.onTyping(event)}
      @keydown=${(event: KeyboardEvent) => this.onKeyDown(event)}
    >
      <div class="heading row">
        <h2 id="heading" class="spacer">${this.heading}</h2>
        <button
          class="ghost icon-only"
          aria-label=${commonStrings.close}
          @click=${() => this.close()}
        >
          ${icons.close}
        </button>
      </div>
      ${this.warning ? this.unsavedWarning() : nothing}
      <slot></slot>
    </dialog>`
  }
}
