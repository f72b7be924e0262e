import type { Sql } from '../../platform/database/types.js'

const LATEST_TRACES = 50_000
export const PAGE_SIZE = 250
/** Most of the items that a page looks at are passed over. */
const ITEMS_LOOKED_AT = 2000
const FIRST_KEY = '00000000-0000-0000-0000-000000000000'

export interface Place {
  /** How many traces were walked, and the oldest of them. */
  traces: number
  occurredAt: string
  key: string
  /** The last item walked, once the traces are done. */
  item?: string
}

interface Page {
  keys: string[]
  next: Place | null
}

const START: Place = { traces: 0, occurredAt: 'infinity', key: FIRST_KEY }

/** What a change of ranking reaches: the latest traces, newest first, then the other open items. */
export function nextPage(sql: Sql, projectId: number, place = START): Promise<Page> {
  return place.item ? nextItems(sql, projectId, place) : nextTraces(sql, projectId, place)
}

async function nextTraces(sql: Sql, projectId: number, place: Place): Promise<Page> {
  const { rows } = await sql.query<{ key: string; occurredAt: string }>(
    `SELECT key, to_json("occurredAt") AS "occurredAt" FROM "Trace" trace
     WHERE "projectId" = $1 AND ("occurredAt", key) < ($2::timestamptz, $3::uuid)
     ORDER BY trace."occurredAt" DESC, key DESC LIMIT ${PAGE_SIZE}`,
    [projectId, place.occurredAt, place.key],
  )
  const next = { ...place, ...rows.at(-1), traces: place.traces + rows.length }
  if (rows.length < PAGE_SIZE || next.traces >= LATEST_TRACES) next.item = FIRST_KEY
  return { keys: rows.map(({ key }) => key), next }
}

// By key, which ranking does not change.
async function nextItems(sql: Sql, projectId: number, place: Place): Promise<Page> {
  const { rows } = await sql.query<{ key: string; isLeft: boolean }>(
    `SELECT "traceKey" AS key,
            CASE WHEN "projectId" = $1 AND status::text = 'open' THEN coalesce(
              (SELECT ("occurredAt", key) < ($3::timestamptz, $4::uuid)
               FROM "Trace" WHERE key = "traceKey"), true) END AS "isLeft"
     FROM "Item" WHERE "traceKey" > $2 ORDER BY "traceKey" LIMIT ${ITEMS_LOOKED_AT}`,
    [projectId, place.item, place.occurredAt, place.key],
  )
  const keys = rows.flatMap(({ key, isLeft }) => (isLeft ? key : [])).slice(0, PAGE_SIZE)
  const item = keys.at(PAGE_SIZE - 1) ?? rows.at(ITEMS_LOOKED_AT - 1)?.key
  return { keys, next: item ? { ...place, item } : null }
}
