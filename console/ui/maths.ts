import { css, html, LitElement } from 'lit'
import { customElement, state } from 'lit/decorators.js'

const DELIMITED = /^(?:\$\$|\\\[|\\\(|\$)([^]+?)(?:\$\$|\\\]|\\\)|\$)$/

/**
 * Draws the TeX that it holds, delimiters included. That text stays its content, so highlights
 * find their places, and it is what shows until the library has loaded or if it cannot be drawn.
 */
@customElement('tb-maths')
export class Maths extends LitElement {
  static override styles = css`
    :host {
      direction: ltr;
      unicode-bidi: isolate;
    }
    :host([block]) {
      display: block;
      padding-block: 4px;
      overflow: auto hidden;
    }
    math {
      font-size: 1.1em;
    }
  `

  @state() private drawn?: HTMLElement

  override firstUpdated() {
    void this.draw()
  }

  private async draw() {
    const source = this.textContent.trim()
    try {
      const { drawMaths, sheet } = await import('./draw-maths.js')
      this.shadowRoot?.adoptedStyleSheets.unshift(sheet)
      const drawn = drawMaths(DELIMITED.exec(source)?.[1] ?? source, this.hasAttribute('block'))
      drawn.title = source
      this.drawn = drawn
    } catch {
      this.drawn = undefined
    }
  }

  override render() {
    return this.drawn ?? html`<slot></slot>`
  }
}
