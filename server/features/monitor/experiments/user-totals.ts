import { DAY_MS } from '../../../platform/clock.js'
import { tallyOf } from '../rates/rates.js'
import type { Fact } from '../rollups/fact.js'
import { measuresOf } from '../rollups/measures.js'
import { addSums, groupsIn, nameOf, withoutZeros, type Sums } from '../rollups/sums.js'

export const SCORE_PREFIX = 'score_mean:'
export const NO_USER = ''

export const EXPENSES = ['latency', 'cost']

export const isRate = (metric: string) =>
  !EXPENSES.includes(metric) && !metric.startsWith(SCORE_PREFIX)

/** One user's answers under one variant. */
export interface UserTotals {
  /** As in the rollups, with the answers held only for their feedback. */
  counts: Sums
  /** A `sum` and a `weight` for latency and each score. */
  means: Sums
  /** By UTC day, unpriced, so that a price entered later applies. */
  usage: Record<string, Sums>
}

export const noTotals = (): UserTotals => ({ counts: {}, means: {}, usage: {} })

const ANSWERS = nameOf('answers', 'count')
/** Names among a variant's sums. */
export const TOTAL = {
  users: nameOf('answers', 'users'),
  answers: ANSWERS,
  withoutUser: nameOf('answers', 'withoutUser'),
  heldForFeedback: nameOf('answers', 'heldForFeedback'),
}

/** `times` is -1 to take a fact back. */
export function addFact(totals: UserTotals, fact: Fact, times: number): void {
  if (fact.weight === 0) return void addSums(totals.counts, { [TOTAL.heldForFeedback]: times })
  if (!fact.userHash) return void addSums(totals.counts, { [TOTAL.withoutUser]: times })
  const { counts, usage } = measuresOf(fact)
  addSums(totals.counts, counts, times)

  const addValue = (metric: string, value: number, weight: number) => {
    const sums = { [nameOf(metric, 'sum')]: value, [nameOf(metric, 'weight')]: 1 }
    addSums(totals.means, sums, times * weight * fact.weight)
  }
  if (fact.latencyMs !== undefined) addValue('latency', fact.latencyMs, 1)
  for (const { name, value, weight } of fact.scores) addValue(SCORE_PREFIX + name, value, weight)

  const day = (totals.usage[Math.floor(fact.at / DAY_MS)] ??= {})
  addSums(day, usage, times)
}

/** Null when every fact has been taken back. */
export function tidied({ counts, means, usage }: UserTotals): UserTotals | null {
  const kept = withoutZeros(counts)
  if (!Object.values(kept).some((figure) => figure > 0)) return null
  const days = Object.entries(usage).map(([day, sums]) => [day, withoutZeros(sums)] as const)
  return { counts: kept, means: withoutZeros(means), usage: Object.fromEntries(days) }
}

export const answerWeightOf = ({ counts }: UserTotals) => counts[nameOf('answers', 'weight')] ?? 0

/** What a user adds to the variant's sums: one value for each metric, however many answers. */
export function contributionOf({ counts, means }: UserTotals): Sums {
  const sums: Sums = {}
  for (const name of [ANSWERS, TOTAL.withoutUser, TOTAL.heldForFeedback]) {
    sums[name] = counts[name] ?? 0
  }
  // A rate's users are those of its base, since most have no hit.
  for (const base of groupsIn(counts, 'count')) sums[nameOf(base, 'users')] = 1

  const addValue = (metric: string, value: number) => {
    sums[nameOf(metric, 'sum')] = value
    sums[nameOf(metric, 'squares')] = value ** 2
  }
  for (const metric of groupsIn(counts, 'hits').filter(isRate)) {
    addValue(metric, tallyOf(counts, metric).rate)
  }
  for (const metric of groupsIn(means, 'weight')) {
    sums[nameOf(metric, 'users')] = 1
    addValue(metric, (means[nameOf(metric, 'sum')] ?? 0) / (means[nameOf(metric, 'weight')] ?? 1))
  }
  return sums
}
