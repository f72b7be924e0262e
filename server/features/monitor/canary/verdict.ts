import type { CanaryChange, CanaryFinding, Explanation } from '../../../contract/monitor.js'
import type { Rate } from '../rates/rates.js'

const VERDICTS: Partial<Record<CanaryChange['state'], CanaryFinding['verdict']>> = {
  down: 'system',
  flat: 'inputs',
  up: 'inputs',
}

/** The canary's inputs never change, so it moves only when the system does. */
export function findingOf(
  canary: CanaryChange,
  { cause, change, within }: Pick<Explanation, 'cause' | 'change' | 'within'>,
  worse: Rate['worse'],
): CanaryFinding {
  const harms = (amount: number) => (worse === 'down' ? amount < 0 : amount > 0)
  const isWorse =
    worse !== null && cause !== 'none' && (harms(change) || (cause !== 'mix' && harms(within)))
  return { ...canary, verdict: isWorse ? (VERDICTS[canary.state] ?? 'cannot_tell') : null }
}
