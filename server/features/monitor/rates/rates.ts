import type { Estimate } from '../../../contract/monitor.js'
import { SIGNAL_KINDS } from '../../../contract/signals.js'
import { OUTCOMES } from '../../../contract/traces.js'
import { wilson } from '../../../platform/statistics/wilson.js'
import { VOTED } from '../../traces/index.js'
import { SELECTED } from '../rollups/measures.js'
import { nameOf, type Sums } from '../rollups/sums.js'

export interface Rate {
  metric: string
  /** What it is a share of. */
  base: 'answers' | 'conversations'
  worse: 'up' | 'down' | null
}

const FIRST = ['re_ask', 'abandon', 'handoff', 'thumb_down', 'thumb_up', VOTED, 'copy', 'truncated']
const THEN = ['refusal', 'tool_error', 'timeout', 'retry', 'parse_error', 'context_overflow']
const GOOD = new Set(['resolved', 'converted'])
/** These rise and fall with how willing users are to click, as much as with the answers. */
const NEUTRAL = new Set([VOTED, 'thumb_up', 'copy'])

/** Any other name is a signal of the host's own. */
export function rateOf(metric: string): Rate {
  const isOutcome = OUTCOMES.some((outcome) => outcome === metric)
  const worse = GOOD.has(metric) ? 'down' : 'up'
  return {
    metric,
    base: isOutcome ? 'conversations' : 'answers',
    worse: NEUTRAL.has(metric) ? null : worse,
  }
}

export const RATES = [...new Set([...FIRST, ...THEN, ...SIGNAL_KINDS, ...OUTCOMES])].map(rateOf)

export function namesOfRate(metric: string): string[] {
  const { base } = rateOf(metric)
  return [
    SELECTED,
    ...['count', 'weight', 'squares'].map((part) => nameOf(base, part)),
    ...['hits', 'hitWeight', 'unverifiedHits', 'unverifiedWeight'].map((part) =>
      nameOf(metric, part),
    ),
  ]
}

export interface Sample {
  count: number
  weight: number
  /** Kish's effective size: that of an unweighted sample which would be as precise. */
  size: number
}

export interface Tally extends Sample {
  hits: number
  rate: number
}

export function sampleOf(sums: Sums, group: string): Sample {
  const count = Math.round(sums[nameOf(group, 'count')] ?? 0)
  if (count <= 0) return { count: 0, weight: 0, size: 0 }
  const weight = sums[nameOf(group, 'weight')] ?? 0
  return { count, weight, size: weight ** 2 / (sums[nameOf(group, 'squares')] ?? weight) }
}

export function tallyOf(counts: Sums, metric: string, { verifiedOnly = false } = {}): Tally {
  const figure = (part: string) => counts[nameOf(metric, part)] ?? 0
  const sample = sampleOf(counts, rateOf(metric).base)
  const hits = Math.round(figure('hits') - (verifiedOnly ? figure('unverifiedHits') : 0))
  const hitWeight = figure('hitWeight') - (verifiedOnly ? figure('unverifiedWeight') : 0)
  const rate = hits > 0 && sample.weight > 0 ? Math.min(hitWeight / sample.weight, 1) : 0
  return { ...sample, hits, rate }
}

export const NO_ESTIMATE: Estimate = {
  value: null,
  low: null,
  high: null,
  count: 0,
  hits: null,
  withheld: false,
}

export const isWithheld = (counts: Sums) =>
  SELECTED in counts &&
  sampleOf(counts, 'answers').count + sampleOf(counts, 'conversations').count === 0

export function estimateRate(counts: Sums, metric: string, options = {}): Estimate {
  const { count, hits, rate, size } = tallyOf(counts, metric, options)
  if (count === 0) return { ...NO_ESTIMATE, withheld: isWithheld(counts) }
  const { low, high } = wilson(rate, size)
  return { value: rate, low, high, count, hits, withheld: false }
}
