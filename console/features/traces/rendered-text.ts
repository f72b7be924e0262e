import type { Token } from 'marked'
import { shownUnits, unitsOf, type Span } from './source-map.js'

export interface Mark extends Span {
  kind: 'evidence' | 'highlight'
}

/** A text and, if it is shown as Markdown, its tokens. */
export interface Source {
  text: string
  tokens?: Token[]
}

interface Placed extends Span {
  node: Text
  offset: number
}

const BETWEEN_BLOCKS = /^\n*$/

export function textNodesOf(root: Node): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  const nodes: Text[] = []
  while (walker.nextNode()) {
    if (walker.currentNode instanceof Text) nodes.push(walker.currentNode)
  }
  return nodes
}

/** Every visible unit under `root`, with its place in the page and in the source. */
function place(root: Node, { text, tokens }: Source): Placed[] {
  const units = tokens ? shownUnits(tokens, unitsOf(text)) : unitsOf(text)
  const placed: Placed[] = []
  for (const node of textNodesOf(root)) {
    for (const { character, start: offset } of unitsOf(node.data)) {
      const unit = units[placed.length]
      // What differs was added in rendering, as a task's checkbox is.
      if (unit?.character !== character) continue
      placed.push({ node, offset, start: unit.start, end: unit.end })
    }
  }
  return placed
}

/** The part of the source that a selection covers, without white space at its ends. */
export function spanOf(range: Range, root: Node, source: Source): Span | undefined {
  if (!range.intersectsNode(root)) return undefined
  const covered = place(root, source).filter(
    ({ node, offset }) =>
      range.isPointInRange(node, offset) && range.isPointInRange(node, offset + 1),
  )
  const [first, last] = [covered[0], covered.at(-1)]
  return first && last && { start: first.start, end: last.end }
}

/** Wraps passages of the source in `<mark>` elements. They may overlap. */
export function drawMarks(root: Node, source: Source, marks: Mark[]): void {
  for (const { kind, start, end } of marks) {
    if (end <= 0 || start >= source.text.length) continue
    const covered = place(root, source).filter((unit) => unit.start >= start && unit.end <= end)
    const [first, last] = [covered[0], covered.at(-1)]
    if (!first || !last) continue
    const nodes = textNodesOf(root)
    for (const node of nodes.slice(nodes.indexOf(first.node), nodes.indexOf(last.node) + 1)) {
      if (BETWEEN_BLOCKS.test(node.data)) continue
      const range = new Range()
      range.setStart(node, node === first.node ? first.offset : 0)
      range.setEnd(node, node === last.node ? last.offset + 1 : node.length)
      range.surroundContents(Object.assign(document.createElement('mark'), { className: kind }))
    }
  }
}
