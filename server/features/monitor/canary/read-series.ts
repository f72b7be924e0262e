import { mean } from 'simple-statistics'
import type { CanarySeries, SeriesQuery } from '../../../contract/monitor.js'
import { HOUR_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import { wilson } from '../../../platform/statistics/wilson.js'
import { passSharesOf, readCanaryRuns, type RunOutcomes } from '../../runs/index.js'
import { PRODUCTION } from '../../traces/index.js'
import { bucketsOf, timeOf } from '../rates/buckets.js'

function estimateOf(runs: RunOutcomes[]) {
  const ran = runs.filter(({ status }) => status === 'ran')
  const shares = [...passSharesOf(ran.filter(({ setup }) => setup === ran.at(-1)?.setup)).values()]
  const share = shares.length > 0 ? wilson(mean(shares), shares.length) : undefined
  return {
    value: share?.rate ?? null,
    low: share?.low ?? null,
    high: share?.high ?? null,
    count: shares.length,
    hits: null,
    withheld: false,
    unreachable: runs.some(({ status }) => status === 'unreachable'),
  }
}

/** Only the steps in which the canary was run. */
export async function readCanarySeries(
  sql: Sql,
  projectId: number,
  query: Omit<SeriesQuery, 'metric'>,
): Promise<CanarySeries> {
  if (query.environment !== PRODUCTION) return { points: [] }
  const { edges } = bucketsOf(query)
  const period = { from: (edges[0] ?? 0) * HOUR_MS, to: (edges.at(-1) ?? 0) * HOUR_MS }
  const runs = await readCanaryRuns(sql, projectId, period)
  const points = edges.slice(1).flatMap((end, index) => {
    const later = runs.findIndex(({ at }) => at.getTime() >= end * HOUR_MS)
    const within = runs.splice(0, later === -1 ? runs.length : later)
    if (within.length === 0) return []
    return { from: timeOf(edges[index] ?? 0), to: timeOf(end), ...estimateOf(within) }
  })
  return { points }
}
