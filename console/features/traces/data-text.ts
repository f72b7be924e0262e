import { html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { attachmentsOf } from './attachment.js'
import { endOfBeginning, moreButton, type Limit } from './excerpt.js'
import { indentJson, isJson } from './indent-json.js'

const LIMIT: Limit = { characters: 4000, lines: 40 }
/** Blocks end with a line where they can. The browser lays out only those in view. */
const BLOCK = /[^]{1,8000}(?:\n|$)|[^]{1,8000}/gu

/** A tool's arguments or result, or a document. It takes its parent's styles. */
@customElement('tb-data')
export class DataText extends LitElement {
  @property({ attribute: false }) text = ''
  @state() private whole = false

  override createRenderRoot() {
    return this
  }

  override render() {
    const { text, whole } = this
    const read = whole ? text : text.slice(0, 2 * LIMIT.characters)
    const laidOut = isJson(text) ? indentJson(read) : read
    const end = endOfBeginning(laidOut, LIMIT)
    const isCut = end < laidOut.length || read.length < text.length
    const shown = whole
      ? laidOut.match(BLOCK)?.map((block) => html`<span class="block">${block}</span>`)
      : laidOut.slice(0, end) + (isCut ? ' …' : '')
    const more = whole || isCut ? moreButton(text, whole, () => (this.whole = !whole)) : nothing
    return html`<pre>${shown}</pre>
      ${more}${attachmentsOf(text)}`
  }
}
