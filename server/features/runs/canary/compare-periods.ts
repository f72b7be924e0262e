import { mean, sumSimple } from 'simple-statistics'
import type { CanaryRun } from '../../../contract/canaries.js'
import type { CanaryChange } from '../../../contract/monitor.js'
import { Z } from '../../../platform/statistics/wilson.js'

const FEWEST_PAIRS = 10
/** Flat is a fall of at most the first, whose interval rules out the second. */
const FLAT = { fall: 0.05, ruledOut: 0.15 }
const ROUNDING = 1e-9

export interface RunOutcomes {
  setup: string
  status: CanaryRun['status']
  /** Whether each case passed. Errors and unchecked cases are not in it. */
  outcomes: Record<string, boolean>
}

/** Repeats of a case are no new sample, so each case gives one figure: how often it passed. */
export function passSharesOf(runs: RunOutcomes[]): Map<string, number> {
  const byCase = new Map<string, number[]>()
  for (const { outcomes } of runs) {
    for (const [id, passed] of Object.entries(outcomes)) {
      if (!byCase.has(id)) byCase.set(id, [])
      byCase.get(id)?.push(Number(passed))
    }
  }
  return new Map([...byCase].map(([id, results]) => [id, mean(results)]))
}

/** The noise is that of flipping each case's change at random, as in McNemar's test. */
function stateOf(changes: number[]): CanaryChange['state'] {
  if (changes.length < FEWEST_PAIRS) return 'unclear'
  const change = mean(changes)
  const noise = (Z * Math.sqrt(sumSimple(changes.map((one) => one ** 2)))) / changes.length
  const isSmall = Math.abs(change) <= FLAT.fall + ROUNDING
  if (!isSmall && Math.abs(change) > noise) return change < 0 ? 'down' : 'up'
  const holds = change >= -FLAT.fall - ROUNDING && change - noise > -FLAT.ruledOut
  return holds ? 'flat' : 'unclear'
}

/** Each period's runs are oldest first. */
export function comparePeriods(before: RunOutcomes[], after: RunOutcomes[]): CanaryChange {
  const untold = (state: CanaryChange['state']) => ({ state, cases: 0, before: null, after: null })
  const ran = (runs: RunOutcomes[]) => runs.filter(({ status }) => status === 'ran')
  const isUnreachable = after.at(-1)?.status === 'unreachable'
  const latest = ran(after).at(-1)
  if (!latest || ran(before).length === 0) return untold(isUnreachable ? 'unreachable' : 'no_runs')

  const sharesOf = (runs: RunOutcomes[]) =>
    passSharesOf(ran(runs).filter(({ setup }) => setup === latest.setup))
  if (!ran(before).some(({ setup }) => setup === latest.setup)) return untold('other_version')
  const later = sharesOf(after)
  const pairs = [...sharesOf(before)].flatMap(([id, was]) => {
    const is = later.get(id)
    return is === undefined ? [] : { was, is }
  })
  if (pairs.length === 0) return untold('unclear')

  const state = stateOf(pairs.map(({ was, is }) => is - was))
  // Runs from before the target was lost do not show that the system has held since.
  if (isUnreachable && state !== 'down') return untold('unreachable')
  return {
    state,
    cases: pairs.length,
    before: mean(pairs.map(({ was }) => was)),
    after: mean(pairs.map(({ is }) => is)),
  }
}
