import type { Fact } from './fact.js'
import { nameOf, noMeasures, type Measures, type Sums } from './sums.js'

/** Answers that are held only because of their feedback. They are in no other figure. */
export const SELECTED = nameOf('selected', 'count')
export const LATENCY = 'latency'
export const BUCKET = 'bucket'

/** Each bucket of latency is this much wider than the last. */
const LATENCY_GROWTH = 1.1

export const latencyAt = (bucket: number) => LATENCY_GROWTH ** bucket
const latencyBucketOf = (ms: number) =>
  Math.round(Math.log(Math.max(ms, 1)) / Math.log(LATENCY_GROWTH))

/** Two digits, which is exact for stars, percentages and hundredths. */
const scoreBucketOf = (value: number) =>
  Number(Math.abs(value) < 1 ? value.toFixed(2) : value.toPrecision(2))

function add(sums: Sums, name: string, figure: number): void {
  sums[name] = (sums[name] ?? 0) + figure
}

function addMember(sums: Sums, group: string, weight: number): void {
  add(sums, nameOf(group, 'count'), 1)
  add(sums, nameOf(group, 'weight'), weight)
  add(sums, nameOf(group, 'squares'), weight ** 2)
}

/** What one answer adds to each cell that it is in. */
export function measuresOf(fact: Fact): Measures {
  const measures = noMeasures()
  const { counts, latency, scores, usage } = measures
  const { weight } = fact
  if (weight === 0) return { ...measures, counts: { [SELECTED]: 1 } }

  addMember(counts, 'answers', weight)
  if (fact.outcomes) addMember(counts, 'conversations', weight)
  for (const rate of [...fact.signals, ...(fact.outcomes ?? [])]) {
    counts[nameOf(rate, 'hits')] = 1
    counts[nameOf(rate, 'hitWeight')] = weight
  }
  for (const rate of fact.unverified) {
    counts[nameOf(rate, 'unverifiedHits')] = 1
    counts[nameOf(rate, 'unverifiedWeight')] = weight
  }
  if (fact.latencyMs !== undefined) {
    addMember(latency, LATENCY, weight)
    add(latency, nameOf(LATENCY, BUCKET, String(latencyBucketOf(fact.latencyMs))), weight)
  }
  for (const { name, value, weight: share } of fact.scores) {
    const scoreWeight = weight * share
    addMember(scores, name, scoreWeight)
    add(scores, nameOf(name, 'sum'), scoreWeight * value)
    add(scores, nameOf(name, 'sumSquares'), scoreWeight * value ** 2)
    add(scores, nameOf(name, BUCKET, String(scoreBucketOf(value))), scoreWeight)
  }
  for (const { model, operation, sums } of fact.usage) {
    for (const [part, figure] of Object.entries(sums)) {
      add(usage, nameOf(model, operation, part), weight * figure)
    }
  }
  return measures
}
