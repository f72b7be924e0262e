import type { Language, SavedQueueFilter } from '../../contract/saved-queues.js'

/** The opening of a message tells its language. */
const OPENING = 2000
/** A character of these scripts says about as much as a word, so that quoted names do not win. */
const DENSE = 4

const SCRIPTS: [Language, RegExp, number][] = [
  ['chinese', /\p{sc=Han}/gu, DENSE],
  ['korean', /\p{sc=Hangul}/gu, DENSE],
  ['cyrillic', /\p{sc=Cyrillic}/gu, 1],
  ['arabic', /\p{sc=Arabic}/gu, 1],
  ['latin', /\p{sc=Latin}/gu, 1],
]
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/gu
const CODE_AND_LINKS = /```[^]*?(?:```|$)|https?:\/\/[!-~]+/g

function languageOf(text: string): Language | null {
  const prose = text.slice(0, OPENING).replace(CODE_AND_LINKS, ' ')
  const count = (script: RegExp) => prose.match(script)?.length ?? 0
  const weights = new Map(SCRIPTS.map(([name, script, weight]) => [name, count(script) * weight]))
  // Japanese mixes kana with Han characters, while Chinese borrows one only now and then.
  const kana = count(KANA) * DENSE
  const han = weights.get('chinese') ?? 0
  if (kana > han / 5) weights.set('japanese', kana + han)
  const [[language, weight] = [null, 0]] = [...weights].toSorted((a, b) => b[1] - a[1])
  return weight > 0 ? language : null
}

const fold = (text: string) => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ')

const SPACED_LETTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{N}]/u

/** Where words are set apart by spaces, a match starts a word: "rate" is not in "generate". */
function hasWord(text: string, word: string): boolean {
  const spaced = SPACED_LETTER.test(word.charAt(0))
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (!spaced || !SPACED_LETTER.test(text.charAt(at - 1))) return true
  }
  return false
}

interface Filterable {
  question: string
  answer: string
  segments: Record<string, string | undefined>
}

/** Tests all of a filter but its signals. Reads a trace's text at most once, however many filters ask. */
export function filterTest({ question, answer, segments }: Filterable) {
  let text: string | undefined
  let language: Language | null | undefined

  return (filter: SavedQueueFilter): boolean => {
    const { words } = filter
    const met = filter.segments.filter(({ name, value }) => segments[name] === value)
    if (!filter.segments.every(({ name }) => met.some((one) => one.name === name))) return false
    if (filter.language) {
      language ??= languageOf(question) ?? languageOf(answer)
      if (language !== filter.language) return false
    }
    if (words.length === 0) return true
    const folded = (text ??= `${fold(question)}\n${fold(answer)}`)
    return words.some((word) => hasWord(folded, fold(word)))
  }
}
