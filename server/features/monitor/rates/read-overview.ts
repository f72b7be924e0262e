import type { Explanation, Overview, OverviewQuery } from '../../../contract/monitor.js'
import { RULE_PREFIX } from '../../../contract/rules.js'
import { HOUR_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import { readCanaryChange } from '../canary/read-change.js'
import { explainRate } from '../explain/explain-change.js'
import { readComparison } from '../explain/read-comparison.js'
import { readRollups } from '../rollups/read-rollups.js'
import { groupsIn, totalOf } from '../rollups/sums.js'
import { bucketsOf, gather, pointsOf, timeOf } from './buckets.js'
import { rateMetric, TRAFFIC } from './metrics.js'
import { isWithheld, rateOf, RATES, sampleOf, type Rate } from './rates.js'

export async function readOverview(
  sql: Sql,
  projectId: number,
  query: OverviewQuery,
): Promise<Overview> {
  const { environment, segments, language } = query
  const buckets = bucketsOf(query)
  const [first = 0, end = 0] = [buckets.edges[0], buckets.edges.at(-1)]
  const earlier = first - (end - first)
  const after = { from: first * HOUR_MS, to: end * HOUR_MS }
  const before = { from: earlier * HOUR_MS, to: after.from }
  const comparison = await readComparison(sql, projectId, { environment, segments, before, after })
  const canary = await readCanaryChange(sql, projectId, { environment, before, after })
  const [hours = []] = await readRollups(sql, {
    projectId,
    environment,
    cells: [segments],
    period: after,
    family: 'counts',
    hourly: true,
  })
  const gathered = gather(hours, buckets, TRAFFIC)

  const occurred = groupsIn(totalOf([comparison.all.before, comparison.all.after]), 'hits')
  const builtIn = RATES.map(({ metric }) => metric).filter((metric) => occurred.includes(metric))
  const rates = [...new Set([...builtIn, ...occurred])].map((metric) => ({
    ...rateOf(metric),
    points: pointsOf(gathered, buckets, rateMetric(metric)),
    explanation: explainRate(comparison, metric, { language, canary }),
  }))
  // A rule's rate jumps on the day that the rule is written, which says nothing of the system.
  const changed = rates.filter(
    ({ metric, worse, explanation }) =>
      worse && explanation.cause !== 'none' && !metric.startsWith(RULE_PREFIX),
  )
  return {
    step: buckets.step,
    before: { from: timeOf(earlier), to: timeOf(first) },
    after: { from: timeOf(first), to: timeOf(end) },
    answers: sampleOf(comparison.all.after, 'answers').count,
    withheld: isWithheld(comparison.all.after),
    headline: changed.sort((one, other) => concernOf(other) - concernOf(one))[0]?.metric ?? null,
    rates,
  }
}

/** A turn for the worse comes before any for the better, and then the larger one. */
function concernOf({ worse, explanation }: Rate & { explanation: Explanation }): number {
  const { change, within, cause } = explanation
  const sign = worse === 'down' ? -1 : 1
  const harm = Math.max(sign * change, cause === 'mix' ? -1 : sign * within)
  return harm > 0 ? 1 + harm : Math.abs(change)
}
