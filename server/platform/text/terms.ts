import { isChinese, isFiller, type Word } from './words.js'

/** The weight of each term of a text. A term that repeats counts once. */
export type Terms = Map<string, number>

const FILLER = 0.7
const PAIR = 0.5
const CHINESE_CHARACTER = 0.6
const FRAGMENT = 0.4
const FRAGMENT_LENGTH = 4
export const SHARED_WITH_CONTEXT = 0.2

const EMPTY_WORDS = new Set('is are was were be been being am a an the it its this that'.split(' '))
const EMPTY_WORD = SHARED_WITH_CONTEXT / 2

const pairOf = (first: Word, second: Word) => `${first.stem} ${second.stem}`

/** Stems, and pairs of neighbours. Words marked as `shared` count for little. */
export function termsOf(words: Word[], shared: boolean[] = []): Terms {
  const terms: Terms = new Map()
  const add = (term: string, weight: number) =>
    terms.set(term, Math.max(weight, terms.get(term) ?? 0))
  const discount = (index: number) => (shared[index] ? SHARED_WITH_CONTEXT : 1)
  words.forEach((word, index) => {
    const chinese = isChinese(word.text)
    const usualWeight = chinese ? CHINESE_CHARACTER : 1
    add(word.stem, (isFiller(word) ? FILLER : usualWeight) * discount(index))
    const before = words[index - 1]
    if (!before || !word.joined) return
    add(pairOf(before, word), (chinese ? 1 : PAIR) * Math.min(discount(index), discount(index - 1)))
  })
  return terms
}

/** Adds pieces of words, which match across misspellings and endings that the stemmer misses. */
export function termsWithFragments(words: Word[], shared: boolean[] = []): Terms {
  const terms = termsOf(words, shared)
  for (const [index, word] of words.entries()) {
    if (isFiller(word) || shared[index]) continue
    const padded = `<${word.text}>`
    for (let start = 0; start + FRAGMENT_LENGTH <= padded.length; start += 1) {
      terms.set(`#${padded.slice(start, start + FRAGMENT_LENGTH)}`, FRAGMENT)
    }
  }
  return terms
}

/** For grouping: two texts that share only "is" must be further apart than two that share a topic. */
export function weakenEmptyWords(terms: Terms, words: Word[]): Terms {
  for (const { text, stem } of words) if (EMPTY_WORDS.has(text)) terms.set(stem, EMPTY_WORD)
  return terms
}

/** Which words the context has too. A Chinese character counts only as part of a shared pair. */
export function sharedWith(words: Word[], context: string): boolean[] {
  const text = context.toLowerCase()
  return words.map((word, index) => {
    if (!isChinese(word.text)) return !isFiller(word) && startsWord(text, word)
    const before = words[index - 1]
    const after = words[index + 1]
    if (before && word.joined && text.includes(before.text + word.text)) return true
    return Boolean(after?.joined && text.includes(word.text + after.text))
  })
}

/** Searching the context is far quicker than stemming it. Short words, like "not", are no topic. */
function startsWord(text: string, word: Word): boolean {
  if (word.text.length < 4) return false
  const start = word.stem.length >= 4 && word.text.startsWith(word.stem) ? word.stem : word.text
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
    if (!/[a-z]/.test(text.charAt(at - 1))) return true
  }
  return false
}
