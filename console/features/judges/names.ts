import type { RULE_PREFIX } from '../../../server/contract/rules.js'
import type { JUDGE_SCORE_PREFIX } from '../../../server/contract/traces.js'
import { defineStrings } from '../../platform/i18n.js'

const rulePrefix: typeof RULE_PREFIX = 'rule:'
const scorePrefix: typeof JUDGE_SCORE_PREFIX = 'tellback.judge.'

const strings = defineStrings({
  en: {
    broken: (name: string) => `Broke “${name}”`,
    judged: (name: string) => `Judge: ${name}`,
    builtIn: { groundedness: 'Groundedness', fair_refusal: 'Fair refusal' },
  },
  zh: {
    broken: (name) => `违反“${name}”`,
    judged: (name) => `评判器：${name}`,
    builtIn: { groundedness: '有据可依', fair_refusal: '合理拒答' },
  },
})

export const BUILT_IN_NAMES = new Map(Object.entries(strings.builtIn))

export const kindOfRule = (name: string) => rulePrefix + name

/** For a signal that is not built in: a broken rule, or a kind that the host named itself. */
export function ownKindName(kind: string): string {
  return kind.startsWith(rulePrefix) ? strings.broken(kind.slice(rulePrefix.length)) : kind
}

export function scoreName(score: string): string {
  if (!score.startsWith(scorePrefix)) return score
  const judge = score.slice(scorePrefix.length)
  return strings.judged(BUILT_IN_NAMES.get(judge) ?? judge)
}
