import type { Range } from './finding.js'
import { MASKED, type PlainView } from './plain-view.js'

/** What lies between two double quotes. */
export interface Stretch extends Range {
  /** How many strings it is inside. */
  depth: number
  /** Brackets, commas and bare values of JSON, where a placeholder needs quotes of its own. */
  isSyntax: boolean
}

/** Where a reader stands in a text that may be JSON. */
export interface Nesting {
  /** Unknown until the text's opening has been read. */
  textIsJson?: boolean
  /** The strings that are open, outermost first. */
  strings: { quote: string; holdsJson: boolean }[]
}

const MAX_DEPTH = 6
const OPENS_JSON = /\s*[[{]/y
const NOT_SYNTAX = new RegExp(`[^\\s\\d{}[\\],:.+\\-Eaeflnrstu]|${MASKED}`)

/** Returns the nesting at the end, from which the rest of the text can be read. */
export function* stretchesOf(
  source: string,
  view: PlainView,
  before: Nesting,
): Generator<Stretch, Nesting> {
  const { text } = view
  const opensJson = (index: number) => {
    OPENS_JSON.lastIndex = index
    return OPENS_JSON.test(text)
  }
  const textIsJson = before.textIsJson ?? opensJson(0)
  const strings = [...before.strings]
  for (let start = 0; ;) {
    const next = text.indexOf('"', start)
    const end = next < 0 ? text.length : next
    const inJson = strings.at(-1)?.holdsJson ?? textIsJson
    const isSyntax = inJson && !NOT_SYNTAX.test(text.slice(start, end))
    yield { start, end, depth: strings.length, isSyntax }
    // A copy, as a slice of a text keeps all of that text in memory.
    if (next < 0) return { textIsJson, strings: strings.length > 0 ? structuredClone(strings) : [] }

    const spelling = source.slice(view.sourceIndex(end), view.sourceIndex(end + 1))
    const quote = quoteIn(spelling)
    const closed = strings.findIndex((open) => open.quote === quote)
    if (closed >= 0) strings.length = closed
    else if (strings.length < MAX_DEPTH) strings.push({ quote, holdsJson: opensJson(end + 1) })
    start = end + 1
  }
}

/** A string may end in escaped backslashes, which come in pairs and are no part of its quote. */
function quoteIn(spelling: string): string {
  if (!spelling.endsWith('"')) return spelling
  const { length } = spelling
  const largestPowerOfTwoFactor = length & -length
  return spelling.slice(-largestPowerOfTwoFactor)
}

export function quoteAt(depth: number): string {
  return `${'\\'.repeat(2 ** depth - 1)}"`
}
