import type { CaseContent } from '../../../contract/cases.js'

// These scripts run inside promptfoo, with no model. They read the case from its variable, so no
// user's text ever becomes code or a template.

export const SAID = `const said = (typeof output === 'string' ? output : JSON.stringify(output ?? null)).trim()`

const TEXTS = `${SAID}
const answer = (context.vars.case.answer ?? '').trim()
const correction = (context.vars.case.correction ?? '').trim()`

// Chinese and Japanese have no spaces, so each of their characters counts as a word.
const WORDS = String.raw`const split = (text) => text.normalize('NFKC').toLowerCase().replace(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/gu, ' $& ').match(/(?:(?<!\S)-(?=\d))?[\p{L}\p{M}\p{N}]+/gu) ?? []
const words = (text) => new Set(split(text))
const spaced = (text) => ' ' + split(text).join(' ') + ' '
const has = (text, phrase) => split(phrase).length > 0 && spaced(text).includes(spaced(phrase))
const says = (phrase) => has(said, phrase)
const { mustSay, mustNotSay } = context.vars.case
const heard = words(said)
const saysHalf = (list) => list.length > 0 && list.filter((word) => heard.has(word)).length >= list.length / 2`

const FOLLOWS_CORRECTION = `${TEXTS}
${WORDS}
const bad = words(answer), good = words(correction)
const added = [...good].filter((word) => !bad.has(word))
const removed = [...bad].filter((word) => !good.has(word))
if (said === answer || said === correction) return said === correction
const wrong = [...mustNotSay, ...removed.filter((word) => /^[0-9]/.test(word))].filter((phrase) => !has(correction, phrase))
const right = mustSay.filter((phrase) => !has(answer, phrase))
if (wrong.some(says)) return false
if (wrong.length > 0 && right.length > 0 && right.filter(says).length >= right.length / 2) return true
if (added.length + removed.length === 0) return false
return saysHalf(added.length > 0 ? added : [...good]) && !saysHalf(removed)`

const KEEPS_ANSWER = `${TEXTS}
${WORDS}
return [answer, correction].some((good) => good !== '' && (said === good || saysHalf([...words(good)])))`

const AVOIDS_PHRASES = `${TEXTS}
${WORDS}
return said !== '' && said !== answer && !mustNotSay.some(says)`

interface ScriptedCheck {
  name: string
  script: string
  /** It compares whole texts only, so it says little about a live model. */
  weak: boolean
}

/** For a case with no accepted check that can run offline. */
export function checkFor(evalCase: CaseContent, mustNotSay: string[]): ScriptedCheck {
  const answer = evalCase.answer?.trim() ?? ''
  const correction = evalCase.correction?.trim() ?? ''

  if (evalCase.verdict === 'pass') {
    return answer || correction
      ? { name: 'keeps-answer', script: KEEPS_ANSWER, weak: false }
      : { name: 'stays-silent', script: `${TEXTS}\nreturn said === ''`, weak: true }
  }
  if (correction && correction !== answer) {
    return { name: 'follows-correction', script: FOLLOWS_CORRECTION, weak: false }
  }
  if (mustNotSay.length > 0) return { name: 'avoids-phrases', script: AVOIDS_PHRASES, weak: false }
  const script = `${TEXTS}\nreturn said !== '' && said !== answer`
  return { name: 'answers-differently', script, weak: true }
}
