import type { CaseContent, Check } from '../../../contract/cases.js'
import { PLACEHOLDER } from '../../../contract/masking.js'
import { lastQuestion } from '../../../platform/text/last-question.js'
import { changedWords, isShortPhrase } from './changed-words.js'
import { factsIn } from './facts.js'

const MOST_OF_A_TYPE = 3
const READ_LENGTH = 4000
const EDGE_PUNCTUATION = /^[\s\p{P}]+|[\s\p{P}]+$/gu

/** Must-say and must-not-say phrases that tell the expected answer from the bad one. */
export function proposePhrases(content: CaseContent): Check[] {
  const answer = content.answer ?? ''
  const correction = content.correction ?? ''
  const marked = content.highlights.flatMap(phrasesOfHighlight)

  if (content.verdict === 'pass') {
    const good = correction || answer
    const kept = marked.filter((phrase) => says(good, phrase))
    return toChecks('contains', kept.length > 0 ? kept : factsIn(readable(good)))
  }

  const question = lastQuestion(content.input) ?? ''
  // A good answer may well repeat what it was asked, or leave it out.
  const unasked = (phrase: string) => !says(question, phrase)
  const wrong = marked.filter((phrase) => !says(correction, phrase))
  const right = onlyIn(correction, answer).filter(unasked)
  const dropped = wrong.length > 0 || !correction.trim() ? [] : onlyIn(answer, correction)
  return [
    ...toChecks('contains', right),
    ...toChecks('not_contains', [...wrong, ...dropped.filter(unasked)]),
  ]
}

function phrasesOfHighlight(highlight: string): string[] {
  const passage = readable(highlight)
  const facts = factsIn(passage)
  if (facts.length > 0) return facts
  return isShortPhrase(passage) ? [passage.replace(EDGE_PUNCTUATION, '')] : []
}

function onlyIn(text: string, other: string): string[] {
  const isOwn = (phrase: string) => !says(other, phrase)
  const facts = factsIn(readable(text)).filter(isOwn)
  return facts.length > 0 ? facts : changedWords(readable(text), readable(other)).filter(isOwn)
}

/** A live model never says a placeholder. */
function readable(text: string): string {
  return text.slice(0, READ_LENGTH).replace(PLACEHOLDER, '\n')
}

function says(text: string, phrase: string): boolean {
  return text.toLowerCase().includes(phrase.toLowerCase())
}

function toChecks(type: Check['type'], phrases: string[]): Check[] {
  const unbroken = phrases.filter((phrase) => !phrase.includes('\n'))
  const distinct = new Map(unbroken.map((phrase) => [phrase.toLowerCase(), phrase]))
  return [...distinct.values()].slice(0, MOST_OF_A_TYPE).map((value) => ({ type, value }))
}
