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
  if (isOutcome(metric)) return { ...traffic, outcome: metric }
  return isRate(metric) ? { ...traffic, signal: metric } : { ...traffic, score: scoreOf(metric) }
}

/** Rollups keep scores to two digits. This is the bound, below or above, of what rounds to one. */
export function scoreBound(rounded: number, side: -1 | 1): number {
  if (rounded === 0) return 0
  const justBeside = Math.abs(rounded + (side * Math.abs(rounded)) / 1000)
  const lastDigit = 10 ** (Math.floor(Math.log10(justBeside)) - 1)
  return Number((rounded + (side * lastDigit) / 2).toPrecision(4))
}

/** Scores as bad as `worst`, or worse. */
export function worstScores(worst: number, worse: 'up' | 'down'): TraceFilter {
  return worse === 'up' ? { scoreFrom: scoreBound(worst, -1) } : { scoreTo: scoreBound(worst, 1) }
}
