import type { SimilarPage } from '../../contract/queue.js'
import type { Sql } from '../../platform/database/types.js'
import { pageOf, readCursor } from '../../platform/http/cursor.js'
import { isFreeFor } from './lease-sql.js'
import { inQueue, position, TOP } from './list-queue.js'

const MOST_COUNTED = 5000

/** Who would label the similar items, in which saved queue, and when. */
export interface Reach {
  annotator?: string
  queue?: number
  now: Date
}

/** Those that the annotator could be served, and those that they hold already. */
const othersIn = (queue: number | undefined) => `
  FROM "Item" item WHERE "groupKey" = (SELECT "groupKey" FROM "Item" WHERE "traceKey" = $1)
    AND status::text = 'open' AND "traceKey" <> $1 ${inQueue(queue)}
    AND ($2::text IS NULL OR ${isFreeFor('item')} OR EXISTS (
      SELECT FROM "Assignment" WHERE "traceKey" = item."traceKey" AND annotator = $2
        AND state = 'leased' AND "leasedUntil" = item."leasedUntil"))`

/** A trace's own reasons, and how many other open items are like it. */
export async function readStanding(sql: Sql, traceKey: string, { annotator, queue, now }: Reach) {
  const { rows } = await sql.query<{ reasons: string[]; similar: number }>(
    `SELECT reasons, (SELECT count(*)::int FROM (SELECT ${othersIn(queue)} LIMIT ${MOST_COUNTED}) counted) AS similar
     FROM "Item" WHERE "traceKey" = $1`,
    [traceKey, annotator, now],
  )
  const { reasons = [], similar = 0 } = rows[0] ?? {}
  return { reasons: reasons.map((kind) => ({ kind })), similar }
}

type Row = SimilarPage['items'][number] & { traceKey: string; priority: number }

export async function listSimilar(
  sql: Sql,
  traceKey: string,
  { annotator, queue, now }: Reach,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<SimilarPage> {
  const found = await sql.query<Row>(
    `SELECT page.*, left(question, 300) AS question, left(answer, 600) AS answer FROM (
       SELECT "traceKey", "traceId", priority ${othersIn(queue)}
         AND (priority, "traceKey") < ($5::float8, $6::uuid)
       ORDER BY priority DESC, "traceKey" DESC LIMIT $4) page
     JOIN "Trace" ON key = "traceKey" ORDER BY priority DESC, "traceKey" DESC`,
    [traceKey, annotator, now, limit + 1, ...(readCursor(position, cursor) ?? TOP)],
  )
  const { rows, nextCursor } = pageOf(found.rows, limit, (row) => [row.priority, row.traceKey])
  return {
    items: rows.map(({ traceId, question, answer }) => ({ traceId, question, answer })),
    nextCursor,
  }
}
