import { DAY_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import type { Place } from './cells.js'

const MOST_VALUES = 100
/** Every pair of segments has rollups, so their number is what costs. */
const MOST_OWN_SEGMENTS = 7
const ALWAYS_KEPT = new Set(['model', 'promptVersion', 'channel'])
/** A value that has not been seen for this many days gives up its place. */
const IDLE_DAYS = 30

export const PAST_THE_CAP = ''

/** Other names that the rollups hold, each capped like a segment. No segment's name is this long. */
const list = (name: string) => name.padStart(65, ':')
export const LISTS = {
  /** Has one value, whose first sight is that of the environment. */
  traffic: list('traffic'),
  ignoredSegments: list('ignored'),
  signals: list('signals'),
  scores: list('scores'),
  models: list('models'),
  operations: list('operations'),
}
export const isList = (segment: string) => segment.length > 64

export interface Admit {
  segment(name: string, value: string): boolean
  member(list: string, value: string): boolean
}

interface Sighting {
  segment: string
  value: string
  firstSeen: number
  lastDay: number
}

/** Decides which values of one environment are kept apart: the first to come, while they stay in use. */
export async function openCaps(sql: Sql, place: Place, earliest: number) {
  const { projectId, environment } = place
  const { rows } = await sql.query<Sighting>(
    `SELECT segment, value, round(date_part('epoch', "firstSeenAt") * 1000) AS "firstSeen", "lastDay"
     FROM "SegmentValue" WHERE "projectId" = $1 AND environment = $2 AND "lastDay" >= $3`,
    [projectId, environment, Math.floor(earliest / DAY_MS) - IDLE_DAYS],
  )
  const known = new Map<string, Map<string, Sighting>>()
  const changed = new Set<Sighting>()
  rows.forEach(remember)

  function remember(sighting: Sighting): Sighting {
    const values = known.get(sighting.segment) ?? new Map<string, Sighting>()
    known.set(sighting.segment, values.set(sighting.value, sighting))
    return sighting
  }

  function see(segment: string, value: string, at: number): void {
    const day = Math.floor(at / DAY_MS)
    const sighting =
      known.get(segment)?.get(value) ??
      remember({ segment, value, firstSeen: Infinity, lastDay: day })
    if (at >= sighting.firstSeen && day <= sighting.lastDay) return
    sighting.firstSeen = Math.min(sighting.firstSeen, at)
    sighting.lastDay = Math.max(sighting.lastDay, day)
    changed.add(sighting)
  }

  function valuesInUse(segment: string, at: number): number {
    const since = Math.floor(at / DAY_MS) - IDLE_DAYS
    let count = 0
    for (const { value, lastDay } of known.get(segment)?.values() ?? []) {
      if (value !== PAST_THE_CAP && lastDay >= since) count++
    }
    return count
  }

  function admitValue(segment: string, value: string, at: number): boolean {
    const isAdmitted = known.get(segment)?.has(value) || valuesInUse(segment, at) < MOST_VALUES
    see(segment, isAdmitted ? value : PAST_THE_CAP, at)
    return isAdmitted
  }

  function admitName(name: string, at: number): boolean {
    if (known.has(name) || ALWAYS_KEPT.has(name)) return true
    const own = [...known.keys()].filter((held) => !isList(held) && !ALWAYS_KEPT.has(held))
    if (own.filter((held) => valuesInUse(held, at) > 0).length < MOST_OWN_SEGMENTS) return true
    admitValue(LISTS.ignoredSegments, name, at)
    return false
  }

  return {
    admitAt(at: number): Admit {
      see(LISTS.traffic, 'any', at)
      return {
        segment: (name, value) => admitName(name, at) && admitValue(name, value, at),
        member: (name, value) => admitValue(name, value, at),
      }
    },

    async save(): Promise<void> {
      if (changed.size === 0) return
      await sql.query(
        `INSERT INTO "SegmentValue" AS held ("projectId", environment, segment, value, "firstSeenAt", "lastDay")
         SELECT $1, $2, segment, value, to_timestamp("firstSeen" / 1000), "lastDay"
         FROM json_to_recordset($3::json) AS seen(segment text, value text, "firstSeen" float8, "lastDay" int)
         ON CONFLICT ("projectId", environment, segment, value) DO UPDATE
           SET "firstSeenAt" = least(held."firstSeenAt", EXCLUDED."firstSeenAt"),
               "lastDay" = greatest(held."lastDay", EXCLUDED."lastDay")`,
        [projectId, environment, JSON.stringify([...changed])],
      )
    },
  }
}
