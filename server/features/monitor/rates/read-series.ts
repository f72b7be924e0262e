import type { Line, Series, SeriesQuery } from '../../../contract/monitor.js'
import type { Sql } from '../../../platform/database/types.js'
import { readRollups, readTotals } from '../rollups/read-rollups.js'
import { readMarkers, readSegments } from '../rollups/segment-values.js'
import { remainderOf, totalOf, type Sums } from '../rollups/sums.js'
import { bucketsOf, gather, pointsOf } from './buckets.js'
import { metricOf, TRAFFIC } from './metrics.js'
import { sampleOf } from './rates.js'

/** More lines than this cannot be told apart by colour. */
const MOST_LINES = 7

export async function readSeries(sql: Sql, projectId: number, query: SeriesQuery): Promise<Series> {
  const { environment, segments, split = '' } = query
  const place = { projectId, environment }
  const buckets = bucketsOf(query)
  const metric = await metricOf(sql, projectId, query.metric)
  const { values, capped } = await commonestValues(sql, projectId, query)
  const rows = await readRollups(sql, {
    ...place,
    cells: [segments, ...values.map((value) => ({ ...segments, [split]: value }))],
    period: query,
    family: metric.family,
    names: metric.names,
    hourly: true,
  })
  const [all = [], ...parts] = rows.map((list) => gather(list, buckets, metric))
  const lineOf = (kind: Line['kind'], value: string | null, gathered: Sums[]): Line => ({
    kind,
    value,
    total: metric.estimate(totalOf(gathered)),
    points: pointsOf(gathered, buckets, metric),
  })

  const lines = [lineOf('all', null, all)]
  lines.push(...parts.map((part, index) => lineOf('value', values[index] ?? null, part)))
  if (split) {
    const rest = all.map((sums, index) =>
      remainderOf(
        sums,
        parts.map((part) => part[index] ?? {}),
      ),
    )
    const line = lineOf('rest', null, rest)
    if (line.total.count > 0) lines.push(line)
  }
  const markers = await readMarkers(sql, place, query)
  return { step: buckets.step, base: metric.base, lines, markers, capped }
}

async function commonestValues(sql: Sql, projectId: number, query: SeriesQuery) {
  const { environment, segments, split } = query
  if (!split) return { values: [], capped: false }
  const known = await readSegments(sql, projectId, environment, query)
  const { values = [], capped = false } = known.find(({ name }) => name === split) ?? {}
  const allowed = values.filter(
    (value) => !Object.hasOwn(segments, split) || segments[split] === value,
  )
  const totals = await readTotals(sql, {
    projectId,
    environment,
    cells: allowed.map((value) => ({ ...segments, [split]: value })),
    period: query,
    family: 'counts',
    names: TRAFFIC.names,
  })
  const ranked = allowed
    .map((value, index) => ({ value, weight: sampleOf(totals[index] ?? {}, 'answers').weight }))
    .filter(({ weight }) => weight > 0)
    .sort((first, second) => second.weight - first.weight)
  return { values: ranked.slice(0, MOST_LINES).map(({ value }) => value), capped }
}
