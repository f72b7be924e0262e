import type { Interval } from '../../../../server/contract/experiments.js'
import { formatDollars } from '../../../platform/format.js'
import { formatPoints, formatValue, isRate, metricName } from '../metrics.js'
import { strings } from './strings.js'

export function titleOf(metric: string): string {
  return metric === 'latency' || metric === 'cost' ? strings[metric] : metricName(metric)
}

export function formatMean(metric: string, value: number): string {
  // An interval's ends often differ only in the third digit.
  if (metric === 'cost') return formatDollars(value, { maximumSignificantDigits: 3 })
  return formatValue(metric === 'latency' ? 'latency_p50' : metric, value)
}

export function formatDifference(metric: string, value: number): string {
  if (metric !== 'latency' && isRate(metric)) return formatPoints(value)
  return `${value < 0 ? '−' : '+'}${formatMean(metric, Math.abs(value))}`
}

/** Unset unless the whole interval is on one side, and the metric has a better way. */
export function toneOf(difference: Interval | null | undefined, better: 'up' | 'down' | null) {
  if (!difference || !better || (difference.low <= 0 && difference.high >= 0)) return undefined
  const rose = difference.low > 0
  return rose === (better === 'up') ? 'better' : 'worse'
}
