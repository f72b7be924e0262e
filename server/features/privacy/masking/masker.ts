import { createHmac } from 'node:crypto'
import type { MaskingSettings } from '../../../contract/masking.js'
import { findEmails } from './emails.js'
import { withoutOverlaps, type Finding } from './finding.js'
import { findKeys } from './keys.js'
import { findNumbers } from './numbers.js'
import { plainView, type PlainView } from './plain-view.js'
import { patternFinder } from './project-patterns.js'
import { quoteAt, stretchesOf } from './stretches.js'

/** Masking a value can uncover one that was glued to it. The bound keeps the time linear. */
const MAX_PASSES = 4
const SHORTEST_VALUE = 'a@b.cn'.length

export function findBuiltIn(text: string): Finding[] {
  if (text.length < SHORTEST_VALUE) return []
  return findKeys(text).concat(findEmails(text), findNumbers(text))
}

export function createMasker(key: Buffer, settings: MaskingSettings): (text: string) => string {
  const disabled = new Set<string>(settings.disabledKinds)
  const allowed = new Set(settings.allowedValues.flatMap(readingsOf))
  const findPatterns = settings.patterns.length > 0 && patternFinder(settings.patterns)

  function find(source: string, view: PlainView): Finding[] {
    const builtIn = findBuiltIn(view.text).filter(({ kind }) => !disabled.has(kind))
    const own = findPatterns ? findPatterns(view.text, stretchesOf(source, view)) : []
    return withoutOverlaps([...builtIn, ...own]).filter(({ value }) => !allowed.has(value))
  }

  function placeholderFor({ kind, value }: Finding): string {
    return `[${kind}:${createHmac('sha256', key).update(value).digest('hex').slice(0, 6)}]`
  }

  function maskOnce(source: string): string {
    const view = plainView(source)
    const findings = find(source, view)
    if (findings.length === 0) return source
    const stretches = stretchesOf(source, view)
    let stretch = stretches.next().value
    let masked = ''
    let copied = 0
    for (const finding of findings) {
      while (stretch && stretch.end < finding.end) stretch = stretches.next().value
      const quote = stretch?.isSyntax ? quoteAt(stretch.depth) : ''
      masked += source.slice(copied, view.sourceIndex(finding.start))
      masked += quote + placeholderFor(finding) + quote
      copied = view.sourceIndex(finding.end)
    }
    return masked + source.slice(copied)
  }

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
