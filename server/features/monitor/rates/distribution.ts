import type { Estimate } from '../../../contract/monitor.js'
import { wilson, Z } from '../../../platform/statistics/wilson.js'
import { BUCKET } from '../rollups/measures.js'
import { nameOf, type Sums } from '../rollups/sums.js'
import { NO_ESTIMATE, sampleOf } from './rates.js'

const WORST_SHARE = 0.05
const ROUNDING = 1e-9

/** A histogram's buckets, lowest first, each with its weighted share. */
export function distributionOf(sums: Sums, name: string): { value: number; share: number }[] {
  const prefix = nameOf(name, BUCKET, '')
  const { weight } = sampleOf(sums, name)
  return Object.entries(sums)
    .filter(([bucket]) => bucket.startsWith(prefix))
    .map(([bucket, figure]) => ({
      value: Number(bucket.slice(prefix.length)),
      share: figure / weight,
    }))
    .sort((first, second) => first.value - second.value)
}

/** The bucket that holds a quantile. Its interval is that of the share below it. */
export function estimateQuantile(sums: Sums, name: string, quantile: number): Estimate {
  const { count, size } = sampleOf(sums, name)
  if (count === 0) return NO_ESTIMATE
  const buckets = distributionOf(sums, name)
  function valueAt(share: number): number | null {
    let below = ROUNDING
    return (
      (buckets.find((bucket) => (below += bucket.share) >= share) ?? buckets.at(-1))?.value ?? null
    )
  }
  const { low, high } = wilson(quantile, size)
  return { ...NO_ESTIMATE, value: valueAt(quantile), low: valueAt(low), high: valueAt(high), count }
}

export function estimateWorst(sums: Sums, name: string, worse: 'up' | 'down'): Estimate {
  return estimateQuantile(sums, name, worse === 'down' ? WORST_SHARE : 1 - WORST_SHARE)
}

export function estimateMean(sums: Sums, name: string): Estimate {
  const { count, weight, size } = sampleOf(sums, name)
  if (count === 0) return NO_ESTIMATE
  const value = (sums[nameOf(name, 'sum')] ?? 0) / weight
  if (size < 2) return { ...NO_ESTIMATE, value, count }
  const variance = Math.max((sums[nameOf(name, 'sumSquares')] ?? 0) / weight - value ** 2, 0)
  const margin = Z * Math.sqrt(variance / (size - 1))
  return { ...NO_ESTIMATE, value, low: value - margin, high: value + margin, count }
}
