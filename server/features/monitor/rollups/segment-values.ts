import type { Marker, MonitoredSegments, Period } from '../../../contract/monitor.js'
import { DAY_MS, HOUR_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import { PRODUCTION } from '../../traces/index.js'
import { isList, LISTS, PAST_THE_CAP } from './caps.js'
import type { Place } from './cells.js'

const MARKED = ['model', 'promptVersion', 'release', 'channel']
const MOST_MARKERS = 50
const MOST_ENVIRONMENTS = 100

type Segment = MonitoredSegments['segments'][number]

async function readLists(sql: Sql, { projectId, environment }: Place, period?: Period) {
  const { rows } = await sql.query<Segment>(
    `SELECT segment AS name, bool_or(value = $3) AS capped,
       coalesce(json_agg(value ORDER BY value) FILTER (WHERE value <> $3), '[]') AS values
     FROM "SegmentValue" WHERE "projectId" = $1 AND environment = $2
       AND "lastDay" >= $4 AND ($5::timestamptz IS NULL OR "firstSeenAt" < $5)
     GROUP BY segment ORDER BY segment`,
    [
      projectId,
      environment,
      PAST_THE_CAP,
      Math.floor((period?.from ?? 0) / DAY_MS),
      // A period takes in the whole of its last hour.
      period && new Date(period.to + HOUR_MS),
    ],
  )
  return rows
}

/** The segments that have rollups, with the values that may occur in the period. */
export async function readSegments(
  sql: Sql,
  projectId: number,
  environment: string,
  period?: Period,
) {
  const lists = await readLists(sql, { projectId, environment }, period)
  return lists.filter(({ name }) => !isList(name))
}

export async function describeSegments(sql: Sql, place: Place): Promise<MonitoredSegments> {
  const lists = await readLists(sql, place)
  const { rows } = await sql.query<{ environment: string }>(
    `SELECT environment FROM "SegmentValue" WHERE "projectId" = $1 AND segment = $2
     ORDER BY "lastDay" DESC, environment LIMIT ${MOST_ENVIRONMENTS}`,
    [place.projectId, LISTS.traffic],
  )
  const segments = lists.filter(({ name }) => !isList(name))
  const ignored = lists.find(({ name }) => name === LISTS.ignoredSegments)?.values ?? []
  return {
    environments: [...new Set([PRODUCTION, ...rows.map(({ environment }) => environment)])],
    segments,
    ignored: ignored.filter((name) => !segments.some((segment) => segment.name === name)),
  }
}

/** What was there in an environment's first day did not appear: it was always there. */
export async function readMarkers(sql: Sql, place: Place, period: Period): Promise<Marker[]> {
  const { rows } = await sql.query<{ segment: string; value: string; at: Date }>(
    `SELECT segment, value, "firstSeenAt" AS at FROM "SegmentValue"
     WHERE "projectId" = $1 AND environment = $2 AND segment = ANY($3) AND value <> $4
       AND "firstSeenAt" >= $5 AND "firstSeenAt" < $6
       AND "firstSeenAt" > (SELECT "firstSeenAt" + interval '1 day' FROM "SegmentValue"
                            WHERE "projectId" = $1 AND environment = $2 AND segment = $7)
     ORDER BY at DESC LIMIT ${MOST_MARKERS}`,
    [
      place.projectId,
      place.environment,
      MARKED,
      PAST_THE_CAP,
      new Date(period.from),
      new Date(period.to),
      LISTS.traffic,
    ],
  )
  return rows.reverse().map((marker) => ({ ...marker, at: marker.at.toISOString() }))
}
