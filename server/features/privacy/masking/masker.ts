import { createHmac } from 'node:crypto'
import type { MaskingSettings } from '../../../contract/masking.js'
import { findEmails } from './emails.js'
import { withoutOverlaps, type Finding } from './finding.js'
import { findKeys } from './keys.js'
import { findNumbers } from './numbers.js'
import { maskWhole, pieceMasker, type PieceMemory, type ReadPiece } from './pieces.js'
import { plainView, type PlainView } from './plain-view.js'
import { patternFinder } from './project-patterns.js'
import { quoteAt, stretchesOf, type Nesting } from './stretches.js'

/** Masking a value can uncover one that was glued to it. The bound keeps the time linear. */
const MAX_PASSES = 4
const SHORTEST_VALUE = 'a@b.cn'.length

export function findBuiltIn(text: string): Finding[] {
  if (text.length < SHORTEST_VALUE) return []
  return findKeys(text).concat(findEmails(text), findNumbers(text))
}

/** With a `memory`, the result is the same, but a piece that was seen before is not read again. */
export function createMasker(
  key: Buffer,
  settings: MaskingSettings,
  memory?: PieceMemory,
): (text: string) => string {
  const disabled = new Set<string>(settings.disabledKinds)
  const allowed = new Set(settings.allowedValues.flatMap(readingsOf))
  const findPatterns = settings.patterns.length > 0 && patternFinder(settings.patterns)

  function find(source: string, view: PlainView, before: Nesting): Finding[] {
    const builtIn = findBuiltIn(view.text).filter(({ kind }) => !disabled.has(kind))
    const own = findPatterns ? findPatterns(view.text, stretchesOf(source, view, before)) : []
    return withoutOverlaps([...builtIn, ...own]).filter(({ value }) => !allowed.has(value))
  }

  function digestOf(text: string): string {
    return createHmac('sha256', key).update(text).digest('hex')
  }

  const readPiece: ReadPiece = (source, before, isLast) => {
    const view = plainView(source)
    const findings = find(source, view, before)
    if (isLast && findings.length === 0) return { edits: [], after: before }
    const stretches = stretchesOf(source, view, before)
    let next = stretches.next()
    const edits = findings.map(({ kind, value, start, end }) => {
      while (!next.done && next.value.end < end) next = stretches.next()
      const quote = !next.done && next.value.isSyntax ? quoteAt(next.value.depth) : ''
      const text = `${quote}[${kind}:${digestOf(value).slice(0, 6)}]${quote}`
      return { start: view.sourceIndex(start), end: view.sourceIndex(end), text }
    })
    if (isLast) return { edits, after: before }
    while (!next.done) next = stretches.next()
    return { edits, after: next.value }
  }

  const maskOnce = memory
    ? pieceMasker(readPiece, memory, digestOf(JSON.stringify(settings)).slice(0, 32))
    : (source: string) => maskWhole(readPiece, source)

  return (source) => {
    let text = source
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      const masked = maskOnce(text)
      if (masked === text) break
      text = masked
    }
    return text
  }
}

/** The label makes a number with no separators count as a phone number. */
function readingsOf(allowedValue: string): string[] {
  const { text } = plainView(allowedValue)
  return [text.toLowerCase(), ...findBuiltIn(`phone ${text}`).map(({ value }) => value)]
}
