import type { Comparison, Result } from '../../../contract/experiments.js'
import type { Database } from '../../../platform/database/types.js'
import { readSettings } from '../../../platform/settings.js'
import { DETECTION_SETTINGS, worseWayOf } from '../../signals/index.js'
import { pricerFor } from '../cost/pricer.js'
import { rateOf, RATES } from '../rates/rates.js'
import { groupsIn, nameOf, totalOf, withoutZeros, type Sums } from '../rollups/sums.js'
import { readVariantSums } from './count-users.js'
import { decide, differenceInterval, LEAST_USERS, meanInterval, type Moments } from './inference.js'
import { tagOf, UNASSIGNED, variantKeyOf } from './tags.js'
import { readUserCosts } from './user-costs.js'
import { EXPENSES, isRate, SCORE_PREFIX, TOTAL } from './user-totals.js'
import { listVersions, readExperiment, type Named } from './versions.js'

export async function compareVariants(
  { prisma, pool }: Database,
  named: Named,
  version?: number,
): Promise<Comparison> {
  const experiment = await readExperiment(prisma, named, version)
  const { primary } = experiment
  const served = experiment.variants.filter(({ weight }) => weight > 0)
  const totalWeight = served.reduce((sum, { weight }) => sum + weight, 0)
  const keyOf = (name: string) => variantKeyOf(named.projectId, tagOf(experiment, name))
  const keys = served.map(({ name }) => keyOf(name))
  const stored = await readVariantSums(pool, [...keys, keyOf(UNASSIGNED)])
  const price = await pricerFor(pool, named.projectId)
  const detection = await readSettings(pool, DETECTION_SETTINGS, named.projectId)
  const costs = await Promise.all(keys.map((key) => readUserCosts(pool, key, price)))
  const sums = keys.map((key) => stored.get(key) ?? {})

  const variants = served.map(({ name, weight }, index) => {
    const count = (figure: string) => sums[index]?.[figure] ?? 0
    return {
      name,
      tag: tagOf(experiment, name),
      expectedShare: weight / totalWeight,
      users: count(TOTAL.users),
      answers: count(TOTAL.answers),
    }
  })
  const all = withoutZeros(totalOf(sums))
  const metrics = metricsIn(all, primary.metric).map((metric) => ({
    metric,
    better: metric === primary.metric ? primary.better : betterOf(metric, detection),
    results: resultsOf(
      metric,
      metric === 'cost' ? costs : sums.map((own) => momentsOf(own, metric)),
    ),
  }))
  const differences = metrics[0]?.results.map(({ difference }) => difference) ?? []
  const unassigned = stored.get(keyOf(UNASSIGNED)) ?? {}
  const withoutUser = [
    all[TOTAL.withoutUser],
    unassigned[TOTAL.withoutUser],
    unassigned[TOTAL.answers],
  ]
  const isFeedbackOnly = TOTAL.heldForFeedback in all && !(TOTAL.users in all)
  return {
    experiment,
    versions: await listVersions(prisma, named),
    ...(isFeedbackOnly
      ? { verdict: 'feedback_only', winner: null }
      : decide(variants, differences, primary.better)),
    leastUsers: LEAST_USERS,
    answersWithoutUser: withoutUser.reduce((sum: number, count = 0) => sum + count, 0),
    answersHeldForFeedback: all[TOTAL.heldForFeedback] ?? 0,
    variants,
    metrics,
  }
}

/** The primary metric, then the rates and scores that occurred, then the expenses. */
function metricsIn(sums: Sums, primary: string): string[] {
  const occurred = [
    ...groupsIn(sums, 'sum'),
    ...groupsIn(sums, 'users').filter((name) => !isRate(name)),
  ].toSorted()
  const builtIn = RATES.map(({ metric }) => metric).filter((metric) => occurred.includes(metric))
  const scores = occurred.filter((metric) => metric.startsWith(SCORE_PREFIX))
  return [...new Set([primary, ...builtIn, ...occurred.filter(isRate), ...scores, ...EXPENSES])]
}

function betterOf(metric: string, detection: Parameters<typeof worseWayOf>[1]) {
  if (EXPENSES.includes(metric)) return 'down'
  const worse = isRate(metric)
    ? rateOf(metric).worse
    : worseWayOf(metric.slice(SCORE_PREFIX.length), detection)
  return worse && (worse === 'up' ? 'down' : 'up')
}

function momentsOf(sums: Sums, metric: string): Moments {
  const counted = isRate(metric) ? rateOf(metric).base : metric
  return {
    users: sums[nameOf(counted, 'users')] ?? 0,
    sum: sums[nameOf(metric, 'sum')] ?? 0,
    squares: sums[nameOf(metric, 'squares')] ?? 0,
  }
}

function resultsOf(metric: string, arms: (Moments & { unknownUsers?: number })[]): Result[] {
  const [baseline] = arms
  const test = { rivals: arms.length - 1, isRate: isRate(metric) }
  return arms.map((arm) => ({
    users: arm.users,
    unknownUsers: arm.unknownUsers ?? 0,
    mean: meanInterval(arm, test.isRate),
    difference: baseline && arm !== baseline ? differenceInterval(baseline, arm, test) : null,
  }))
}
