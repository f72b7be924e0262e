import type { TraceFilter } from '../../contract/browse.js'
import type { Sql } from '../../platform/database/types.js'
import { filterSql, inConversation, statement, type Bind, VOTED } from './filter-sql.js'

// A slice is what one statement may read, so that others get the connection in between.
export const SLICE_TRACES = 1000
const SLICE_BYTES = 2 * 1024 * 1024
export const SLICES_PER_SCAN = 10
/** Up to this many labels, sorting the labelled traces is quicker than looking for them. */
const FEW_LABELS = 5000

const LOWEST_KEY = '00000000-0000-0000-0000-000000000000'

export interface Position {
  occurredAt: Date
  key: string
}

interface Scan {
  projectId: number
  filter: TraceFilter
  limit: number
  after?: Position
}

/** SQL for rows of (occurredAt, key) that include every match. */
type Source = (bind: Bind) => string

async function narrowestSource(sql: Sql, { projectId, filter }: Scan): Promise<Source> {
  const { conversation, signal, verdict, category } = filter
  const traces = `SELECT "occurredAt", key FROM "Trace" trace`
  // OFFSET 0 keeps the planner from walking the whole time index to avoid a sort.
  if (conversation) {
    return (bind) => `${traces} WHERE ${inConversation(projectId, conversation, bind)} OFFSET 0`
  }
  if (category || verdict === 'pass' || verdict === 'fail') {
    const { rows } = await sql.query<{ traceKey: string }>(
      `SELECT "traceKey" FROM "Judgment" WHERE "projectId" = $1 AND state = 'settled' LIMIT ${FEW_LABELS + 1}`,
      [projectId],
    )
    if (rows.length <= FEW_LABELS) {
      const keys = rows.map(({ traceKey }) => traceKey)
      return (bind) => `${traces} WHERE key = ANY(${bind(keys)}::uuid[]) OFFSET 0`
    }
  }
  if (signal && signal !== VOTED) {
    return (bind) => `SELECT "occurredAt", "traceKey" AS key FROM "Signal"
                      WHERE "projectId" = ${bind(projectId)} AND kind = ${bind(signal)}`
  }
  return (bind) => `${traces} WHERE "projectId" = ${bind(projectId)}`
}

/** The next candidates. A text's length is known without reading the text. */
async function readSlice(
  sql: Sql,
  source: Source,
  filter: TraceFilter,
  most: number,
  after?: Position,
) {
  const size = filter.search
    ? `(SELECT coalesce(octet_length(question), 0) + coalesce(octet_length(answer), 0)
        FROM "Trace" WHERE key = candidate.key)`
    : '0'
  const { rows } = await sql.query<Position & { bytes: number | null }>(
    statement(
      (bind) => `SELECT "occurredAt", key, ${size} AS bytes FROM (
        SELECT * FROM (${source(bind)}) source
        WHERE "occurredAt" >= ${bind(filter.from ? new Date(filter.from) : '-infinity')}
          AND ("occurredAt", key) < (${bind(after?.occurredAt ?? 'infinity')}::timestamptz,
                                     ${bind(after?.key ?? LOWEST_KEY)}::uuid)
        ORDER BY "occurredAt" DESC, key DESC LIMIT ${most + 1}
      ) candidate ORDER BY "occurredAt" DESC, key DESC`,
    ),
  )
  const slice: Position[] = []
  let bytes = 0
  for (const row of rows) {
    if (slice.length === most || bytes >= SLICE_BYTES) break
    slice.push(row)
    bytes += row.bytes ?? 0
  }
  return { slice, isLast: slice.length === rows.length }
}

async function matchesIn(sql: Sql, { projectId, filter }: Scan, slice: Position[]) {
  const keys = slice.map(({ key }) => key)
  const { rows } = await sql.query<{ key: string }>(
    statement(
      (bind) => `SELECT key FROM unnest(${bind(keys)}::uuid[]) candidate(key)
        WHERE (SELECT ${filterSql(projectId, filter, bind)}
               FROM "Trace" trace WHERE trace.key = candidate.key)`,
    ),
  )
  const matching = new Set(rows.map(({ key }) => key))
  return slice.filter(({ key }) => matching.has(key))
}

/**
 * The newest matches after a position, for a bounded amount of work.
 * `next` is where to go on from, and is missing once there is nothing left to look at.
 */
export async function scanTraces(
  sql: Sql,
  scan: Scan,
): Promise<{ found: Position[]; next?: Position }> {
  const { filter, limit } = scan
  const source = await narrowestSource(sql, scan)
  const found: Position[] = []
  const end = filter.to ? { occurredAt: new Date(filter.to), key: LOWEST_KEY } : undefined
  let next = scan.after ?? end
  for (let count = 0; count < SLICES_PER_SCAN; count++) {
    // Often every candidate matches, so the first slice is only a page.
    const most = count === 0 ? Math.min(limit + 1, SLICE_TRACES) : SLICE_TRACES
    const { slice, isLast } = await readSlice(sql, source, filter, most, next)
    found.push(...(await matchesIn(sql, scan, slice)))
    if (found.length > limit) return { found: found.slice(0, limit), next: found[limit - 1] }
    if (isLast) return { found }
    next = slice.at(-1)
    if (found.length === limit) break
  }
  return { found, next }
}
