import type { CaseContent, Check } from '../../../contract/cases.js'
import { PLACEHOLDER } from '../../../contract/masking.js'
import { lastQuestion } from '../../../platform/text/last-question.js'
import { plainText, saysPhrase } from '../grading/phrases.js'
import { factsIn, unitOf } from './facts.js'

const LONGEST_READ = 20_000
/** In answers this short, two amounts of one unit are about the same thing. */
const SHORT_ANSWER = 240
const SENTENCE_END = /(?<=[.!?])\s|(?<=[。！？])|\n/u

/** The one fact that only this text has. A live model never says a placeholder. */
function onlyFactIn(text: string, other: string): string | undefined {
  const facts = new Set(factsIn(text.replace(PLACEHOLDER, '\n')))
  const own = [...facts].filter((fact) => !saysPhrase(other, fact))
  return own.length === 1 ? own[0] : undefined
}

function isSwap(answer: string, wrong: string, correction: string, right: string): boolean {
  const sentences = answer.split(SENTENCE_END).filter((sentence) => sentence.includes(wrong))
  const mended = sentences.map((sentence) => plainText(sentence.replaceAll(wrong, () => right)))
  if (mended.some((sentence) => plainText(correction).includes(sentence))) return true
  const isShort = Math.max(answer.length, correction.length) <= SHORT_ANSWER
  return isShort && unitOf(wrong) !== '' && unitOf(wrong) === unitOf(right)
}

/**
 * Checks for a person to accept, where a correction swaps one clear fact for another. Anything
 * else is a matter of meaning, which phrases cannot grade.
 */
export function proposeChecks(content: CaseContent): Check[] {
  const { verdict, answer, correction, input, checks } = content
  if (verdict !== 'fail' || !answer || !correction) return []
  if (Math.max(answer.length, correction.length) > LONGEST_READ) return []
  const [wrong, right] = [onlyFactIn(answer, correction), onlyFactIn(correction, answer)]
  if (!wrong || !right || !isSwap(answer, wrong, correction, right)) return []

  const question = lastQuestion(input) ?? ''
  const proposed: Check[] = [
    { type: 'contains', value: right },
    { type: 'not_contains', value: wrong },
  ]
  const isAccepted = ({ type, value }: Check) =>
    checks.some((held) => held.type === type && held.value.toLowerCase() === value.toLowerCase())
  // A good answer may well repeat what it was asked, or leave it out.
  return proposed.filter((check) => !saysPhrase(question, check.value) && !isAccepted(check))
}
