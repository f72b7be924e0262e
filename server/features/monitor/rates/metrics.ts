import type { Base, Estimate } from '../../../contract/monitor.js'
import type { Sql } from '../../../platform/database/types.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { readSettings } from '../../../platform/settings.js'
import { DETECTION_SETTINGS, worseWayOf } from '../../signals/index.js'
import { pricerFor } from '../cost/pricer.js'
import { LISTS } from '../rollups/caps.js'
import { LATENCY, latencyAt, SELECTED } from '../rollups/measures.js'
import type { TimedSums } from '../rollups/read-rollups.js'
import { nameOf, partsOf, type Family, type Sums } from '../rollups/sums.js'
import { estimateMean, estimateQuantile, estimateWorst } from './distribution.js'
import {
  estimateRate,
  isWithheld,
  namesOfRate,
  NO_ESTIMATE,
  rateOf,
  RATES,
  sampleOf,
} from './rates.js'

/** Something to chart: which sums it needs, and what it makes of them. */
export interface Metric {
  family: Family
  base: Base
  names?: string[]
  /** Applied to each row before rows are added up. */
  prepare?: (row: TimedSums) => Sums
  estimate: (sums: Sums) => Estimate
}

export const TRAFFIC: Metric = {
  family: 'counts',
  base: 'answers',
  names: [SELECTED, nameOf('answers', 'count'), nameOf('answers', 'weight')],
  estimate(counts) {
    if (isWithheld(counts)) return { ...NO_ESTIMATE, withheld: true }
    const { count, weight } = sampleOf(counts, 'answers')
    return { ...NO_ESTIMATE, value: Math.round(weight), count }
  },
}

function latency(quantile: number): Metric {
  const inMs = (bucket: number | null) => (bucket === null ? null : Math.round(latencyAt(bucket)))
  return {
    family: 'latency',
    base: 'answers',
    estimate(sums) {
      const { value, low, high, ...rest } = estimateQuantile(sums, LATENCY, quantile)
      return { ...rest, value: inMs(value), low: inMs(low), high: inMs(high) }
    },
  }
}

/** A total over the calls that are known. With none known it is unknown, not zero. */
function spending(
  prepare: (row: TimedSums) => { total: number; known: number; unknown: number },
): Metric {
  return {
    family: 'usage',
    base: 'calls',
    prepare,
    estimate: ({ total = 0, known = 0, unknown = 0 }) => ({
      ...NO_ESTIMATE,
      value: Math.round(known) > 0 ? total : null,
      count: Math.round(known + unknown),
      hits: Math.round(unknown),
    }),
  }
}

function countTokens({ sums }: TimedSums) {
  const byPart: Sums = {}
  for (const [name, figure] of Object.entries(sums)) {
    const part = partsOf(name).at(-1) ?? ''
    byPart[part] = (byPart[part] ?? 0) + figure
  }
  const { input = 0, output = 0, calls = 0, uncounted = 0 } = byPart
  return { total: input + output, known: calls - uncounted, unknown: uncounted }
}

async function cost(sql: Sql, projectId: number): Promise<Metric> {
  const price = await pricerFor(sql, projectId)
  return spending(({ hour, sums }) => {
    const { cost: total, pricedCalls, unknownCalls } = price(hour, sums)
    return { total, known: pricedCalls, unknown: unknownCalls }
  })
}

async function worstOfScore(sql: Sql, projectId: number, name: string): Promise<Metric> {
  const worse = worseWayOf(name, await readSettings(sql, DETECTION_SETTINGS, projectId))
  return { family: 'scores', base: 'scores', estimate: (sums) => estimateWorst(sums, name, worse) }
}

function meanOfScore(name: string): Metric {
  return {
    family: 'scores',
    base: 'scores',
    names: ['count', 'weight', 'squares', 'sum', 'sumSquares'].map((part) => nameOf(name, part)),
    estimate: (sums) => estimateMean(sums, name),
  }
}

export function rateMetric(name: string): Metric {
  return {
    family: 'counts',
    base: rateOf(name).base,
    names: namesOfRate(name),
    estimate: (counts) => estimateRate(counts, name),
  }
}

type MetricMaker = (sql: Sql, projectId: number, argument: string) => Metric | Promise<Metric>

const METRICS = new Map<string, MetricMaker>([
  ['traffic', () => TRAFFIC],
  ['latency_p50', () => latency(0.5)],
  ['latency_p95', () => latency(0.95)],
  ['tokens', () => spending(countTokens)],
  ['cost', cost],
  ['score_mean', (_sql, _projectId, name) => meanOfScore(name)],
  ['score_worst', worstOfScore],
])

export async function metricOf(sql: Sql, projectId: number, name: string): Promise<Metric> {
  const [kind = '', ...argument] = name.split(':')
  const make = METRICS.get(kind)
  if (make) return make(sql, projectId, argument.join(':'))
  await refuseUnknownRate(sql, projectId, name)
  return rateMetric(name)
}

/** A misspelt name would otherwise chart as a healthy 0%. */
export async function refuseUnknownRate(sql: Sql, projectId: number, name: string): Promise<void> {
  if (RATES.some(({ metric }) => metric === name)) return
  const { rows } = await sql.query(
    'SELECT FROM "SegmentValue" WHERE "projectId" = $1 AND segment = $2 AND value = $3 LIMIT 1',
    [projectId, LISTS.signals, name],
  )
  if (rows.length > 0) return
  const known = RATES.map(({ metric }) => metric).join(', ')
  throw new HttpProblem(
    400,
    'unknown_rate',
    `There is no rate "${name}". Use one of your own signals, or: ${known}.`,
  )
}
