import type { CaseResult, ResultStatus } from '../../../contract/runs.js'

export const QUESTION_LENGTH = 300

const WORST_FIRST: ResultStatus[] = ['fail', 'error', 'unchecked', 'pass']

/** A case passes only if every attempt does. */
export function decidingAttempt(attempts: CaseResult[]): CaseResult {
  const rank = ({ status }: CaseResult) => WORST_FIRST.indexOf(status)
  const worst = attempts.reduce((one, other) => (rank(other) < rank(one) ? other : one))
  if (attempts.length === 1) return worst
  const passed = attempts.filter(({ status }) => status === 'pass').length
  return { ...worst, attempts: { made: attempts.length, passed } }
}
