import type { DetectionSettings } from '../../../contract/signals.js'
import { isJudgeScore, JUDGE_FAILS_BELOW } from '../../../contract/traces.js'
import { wordsOf } from '../text/terms.js'
import type { Detector, TurnScore } from '../turn.js'

// Each is tried on a name's words, as in "answer relevance".
const MEASUREMENT =
  /\b(?:cost|price|amount|revenue|latency|duration|time|ms|seconds|tokens?|count|length|turns|steps|distance|perplexity|converted)\b|耗[时時]|成本|[数數]量|次[数數]/
const HARM =
  /\b(?:toxic|hallucinat|harmful|bias|unsafe|jailbreak|injection|pii\b|error|fail|refus|violat|risk|frustrat|escalat|churn|refund|complain|profan|offensive)|幻[觉覺]|毒性|有害|[风風][险險]|[违違][规規]|投[诉訴]/
const ABSENCE = /\b(?:no|non|not|free|without)\b|[无無]/
/** Only its name tells one star from true. */
const STARS = /\b(?:stars?|rating|csat|likert)\b|星|[满滿]意度/
const THUMBS = /\b(?:thumbs?|binary)\b/
const FAILING_LABEL =
  /^(?:fail(?:ed)?|bad|poor|incorrect|wrong|negative|irrelevant|unresolved|hallucinated|toxic|unsafe|差[评評]?|不合格|不通[过過]|不[满滿]意)$/i

export const lowScore: Detector = ({ trace, scores }, { settings }) => {
  if (!trace) return null
  // Rates leave out what only a judge found, so the evidence names a host's score if one is low.
  const hostsFirst = scores.toSorted(
    (first, second) => Number(isJudgeScore(first.name)) - Number(isJudgeScore(second.name)),
  )
  for (const score of hostsFirst) {
    const code = faultOf(score, settings.lowScores)
    if (!code) continue
    const evidence = { code, score: score.name, value: score.value ?? undefined }
    return { verified: true, evidence }
  }
  return null
}

function ruleFor(name: string, rules: DetectionSettings['lowScores']) {
  return rules.find((given) => given.name.toLowerCase() === name.toLowerCase())
}

const isHarm = (words: string) => HARM.test(words) && !ABSENCE.test(words)

/** Which way a score is bad: as the project's rule for it says, or else its name. */
export function worseWayOf(name: string, { lowScores }: DetectionSettings): 'up' | 'down' {
  const rule = ruleFor(name, lowScores)
  if (rule?.below !== undefined) return 'down'
  if (rule?.above !== undefined) return 'up'
  if (isJudgeScore(name)) return 'down'
  const words = wordsOf(name)
  return isHarm(words) || MEASUREMENT.test(words) ? 'up' : 'down'
}

function faultOf({ name, value, label }: TurnScore, rules: DetectionSettings['lowScores']) {
  const rule = ruleFor(name, rules)
  if (rule && rule.below === undefined && rule.above === undefined) return null
  if (value === null) return FAILING_LABEL.test(label?.trim() ?? '') ? 'label' : null
  if (!rule && isJudgeScore(name)) return value < JUDGE_FAILS_BELOW ? 'below' : null
  if (!rule) return faultByName(wordsOf(name), value)
  if (value < (rule.below ?? -Infinity)) return 'below'
  return value > (rule.above ?? Infinity) ? 'above' : null
}

function faultByName(name: string, value: number) {
  if (MEASUREMENT.test(name)) return null
  const isStars = STARS.test(name) && !THUMBS.test(name)
  const isOutOfFive = value > 1 || (value === 1 && isStars)
  if (isHarm(name)) {
    return value > (isOutOfFive ? 3 : 0.5) ? 'above' : null
  }
  return value < (isOutOfFive ? 2.5 : 0.5) ? 'below' : null
}
