import { mapPaced } from './pace.js'
import { SHARED_WITH_CONTEXT } from './terms.js'
import { isChinese, isFiller, type Word } from './words.js'

interface Text {
  words: Word[]
  shared: boolean[]
}

const TYPICAL_MEMBERS = 40
const PHRASES_IN_NAME = 3
/** A phrase joins the name only if it is this distinctive, beside the best one. */
const LEAST_SHARE_OF_BEST = 0.4

const REPORTING_VERBS = new Set(
  'say says said saying tells told claims claimed states stated'.split(' '),
)
/** "Not free" is a name, and "not" is none. */
const NEGATIONS = new Set(['not', 'no', 'never'])

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' })
/** The segmenter's time is quadratic. */
const MOST_WORDS = 80

/** Names each group by the phrases that are common among its first members and rare elsewhere. */
export async function nameGroups(groups: Text[][]): Promise<string[]> {
  const shares: Map<string, number>[] = []
  const totals = new Map<string, number>()
  for (const group of groups) {
    const typical = group.slice(0, TYPICAL_MEMBERS)
    const share = new Map<string, number>()
    await mapPaced(typical, (text) => {
      for (const [phrase, weight] of phrasesOf(text)) {
        share.set(phrase, (share.get(phrase) ?? 0) + weight / typical.length)
        totals.set(phrase, (totals.get(phrase) ?? 0) + weight / typical.length)
      }
    })
    shares.push(share)
  }
  return mapPaced(shares, (share) => {
    const scored = Array.from(share, ([phrase, own]) => {
      const lengthBonus = 1 + 0.25 * phrase.split(' ').length
      return { phrase, score: (lengthBonus * own * own) / (totals.get(phrase) ?? own) }
    })
    return nameFrom(scored.sort((a, b) => b.score - a.score))
  })
}

function nameFrom(scored: { phrase: string; score: number }[]): string {
  const least = LEAST_SHARE_OF_BEST * (scored[0]?.score ?? 0)
  const used = new Set<string>()
  const chosen: string[] = []
  for (const { phrase, score } of scored) {
    if (score < least || chosen.length === PHRASES_IN_NAME) break
    const beginnings = phrase.split(' ').map((word) => word.slice(0, 5))
    if (beginnings.some((beginning) => used.has(beginning))) continue
    for (const beginning of beginnings) used.add(beginning)
    chosen.push(phrase.replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, ''))
  }
  return chosen.join(chosen.some(isChinese) ? '、' : ', ').slice(0, 80)
}

/** Words and pairs of words. Fillers name only a text that has nothing else. */
function phrasesOf(text: Text): Map<string, number> {
  const phrases = new Map<string, number>()
  let before: { text: string; weight: number } | undefined
  for (const word of wholeWords(text)) {
    const weight = word.shared ? SHARED_WITH_CONTEXT : 1
    const isEmpty = isFiller(word) || REPORTING_VERBS.has(word.text)
    const isWeak = isEmpty || NEGATIONS.has(word.text)
    phrases.set(word.text, isWeak || word.text.length === 1 ? weight / 100 : weight)
    if (before && word.joined && !isWeak) {
      phrases.set(`${before.text} ${word.text}`, Math.min(weight, before.weight))
    }
    before = isEmpty ? undefined : { text: word.text, weight }
  }
  return phrases
}

/** Joins Chinese characters into words, so that a name never cuts one in half. */
function wholeWords({ words, shared }: Text): (Word & { shared: boolean })[] {
  const runs: { start: number; word: Word }[] = []
  words.slice(0, MOST_WORDS).forEach((word, start) => {
    const last = runs.at(-1)?.word
    if (last && word.joined && isChinese(last.text) && isChinese(word.text)) last.text += word.text
    else runs.push({ start, word: { ...word } })
  })
  return runs.flatMap(({ start, word }) => {
    if (!isChinese(word.text)) return { ...word, shared: Boolean(shared[start]) }
    return Array.from(segmenter.segment(word.text), ({ segment, index }) => ({
      text: segment,
      stem: segment,
      joined: index > 0,
      shared: Boolean(shared[start + index]),
    }))
  })
}
