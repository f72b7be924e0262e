import { html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { asWritten, renderWithTokens } from '../../ui/markdown.js'
import { drawAttachments } from './attachment.js'
import { excerptsOf, moreButton, type Limit } from './excerpt.js'
import { drawMarks, spanOf, type Mark, type Source } from './rendered-text.js'
import type { Span } from './source-map.js'

interface Shown {
  start: number
  root: HTMLElement
  source: Source
}

const differs = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b)

/** A message with its marks, cut short if it is long. It takes its parent's styles. */
@customElement('tb-passage')
export class Passage extends LitElement {
  @property({ attribute: false }) text = ''
  @property({ attribute: false }) limit!: Limit
  @property({ type: Boolean }) markdown = false
  /** In code points. Drawing equal marks again would drop the reader's selection. */
  @property({ attribute: false, hasChanged: differs }) marks: Mark[] = []
  @state() private whole = false
  private shown: Shown[] = []

  override createRenderRoot() {
    return this
  }

  /** The code points of the text that a selection covers. */
  covered(range: Range): Span | undefined {
    const ends = this.shown.flatMap(({ start, root, source }) => {
      const span = spanOf(range, root, source)
      return span ? [start + span.start, start + span.end] : []
    })
    if (ends.length === 0) return undefined
    const codePoints = (end: number) => Array.from(this.text.slice(0, end)).length
    return { start: codePoints(Math.min(...ends)), end: codePoints(Math.max(...ends)) }
  }

  private marksInUnits(): Mark[] {
    if (this.marks.length === 0) return []
    const points = Array.from(this.text)
    const units = (end: number) => points.slice(0, end).join('').length
    return this.marks.map(({ kind, start, end }) => ({
      kind,
      start: units(start),
      end: units(end),
    }))
  }

  private show({ start, end }: Span, marks: Mark[]): Shown {
    const text = this.text.slice(start, end)
    const { fragment, tokens } =
      this.markdown && start === 0 ? renderWithTokens(text) : { fragment: asWritten(text) }
    const root = Object.assign(document.createElement('div'), {
      className: 'markdown',
      dir: 'auto',
    })
    root.classList.toggle('cut-before', start > 0)
    root.classList.toggle('cut-after', end < this.text.length)
    root.append(fragment)
    drawAttachments(root)
    const source = { text, tokens }
    const moved = marks.map((mark) => ({
      ...mark,
      start: mark.start - start,
      end: mark.end - start,
    }))
    drawMarks(root, source, moved)
    return { start, root, source }
  }

  override render() {
    const { text, whole } = this
    const marks = this.marksInUnits()
    const excerpts = excerptsOf(text, this.limit, marks)
    const spans = whole ? [{ start: 0, end: text.length }] : excerpts
    this.shown = spans.map((span) => this.show(span, marks))
    const isCut = excerpts[0]?.end !== text.length
    const more = isCut ? moreButton(text, whole, () => (this.whole = !whole)) : nothing
    return html`${this.shown.map(({ root }) => root)}${more}`
  }
}
