import type { TraceFilter } from '../../../server/contract/browse.js'
import { isOutcome, isRate, scoreOf } from './metrics.js'
import { segmentsOf, type MonitorScope } from './scope.js'

/** The traces in a scope that count towards a metric. */
export function tracesOf(
  metric: string,
  scope: MonitorScope,
  segments: Record<string, string> = {},
): TraceFilter {
  const { from, to, environment } = scope
  const traffic = { from, to, environment, segments: { ...segmentsOf(scope), ...segments } }
  // What is worth reviewing is the refund, and the conversation that was not resolved.
  if (metric === 'refunded') return { ...traffic, outcome: metric }
  if (isOutcome(metric)) return { ...traffic, without: metric }
  return isRate(metric) ? { ...traffic, signal: metric } : { ...traffic, score: scoreOf(metric) }
}

/**
 * Rollups round scores to two digits, and those below 1 to hundredths. This is the bound, below or
 * above, of the scores that round to one value.
 */
export function scoreBound(rounded: number, side: -1 | 1): number {
  const justBeside = Math.abs(rounded + side / 1000)
  const lastDigit = Math.max(0.01, 10 ** (Math.floor(Math.log10(justBeside)) - 1))
  // A half rounds away from zero, so on that side it belongs to the next value.
  const reach = side * rounded >= 0 ? 0.4999 : 0.5
  return Number((rounded + side * reach * lastDigit).toPrecision(8))
}

/** Scores as bad as `worst`, or worse. */
export function worstScores(worst: number, worse: 'up' | 'down'): TraceFilter {
  return worse === 'up' ? { scoreFrom: scoreBound(worst, -1) } : { scoreTo: scoreBound(worst, 1) }
}
