import * as z from 'zod'
import type { Item, QueueCounts, QueueFilter, QueuePage } from '../../contract/queue.js'
import type { Sql } from '../../platform/database/types.js'
import { pageOf, readCursor } from '../../platform/http/cursor.js'
import type { Viewer } from './leases.js'

const MOST_COUNTED = 10_000
export const TOP = [Number.MAX_VALUE, 'ffffffff-ffff-ffff-ffff-ffffffffffff']
export const position = z.tuple([z.number(), z.guid()])

export interface ItemRow {
  traceKey: string
  traceId: string
  priority: number
  reasons: string[]
}

export function itemOf({ traceId, priority, reasons }: ItemRow): Item {
  return { traceId, priority, reasons: reasons.map((kind) => ({ kind })) }
}

/** SQL that narrows items to a saved queue. Its id is a number, so it can stand in the text. */
export function inQueue(queue: number | undefined): string {
  return queue ? `AND "queueIds" @> '{${queue}}'` : ''
}

/** SQL that leaves out the items that wait for a second opinion on this annotator's own label. */
function notLabelledBy(annotator: string): string {
  return `AND NOT ("wantsSecond" AND EXISTS (SELECT FROM "Label" WHERE "traceKey" = item."traceKey"
                                             AND annotator = ${annotator} AND NOT withdrawn))`
}

export async function listQueue(
  sql: Sql,
  { projectId, annotator }: Viewer,
  { environment, queue, limit, cursor }: QueueFilter & { limit: number; cursor?: string },
): Promise<QueuePage> {
  const found = await sql.query<ItemRow>(
    `SELECT "traceKey", "traceId", priority, reasons FROM "Item" item
     WHERE "projectId" = $1 AND environment = $2 AND status = 'open' ${inQueue(queue)}
       AND (priority, "traceKey") < ($4::float8, $5::uuid) ${notLabelledBy('$6')}
     ORDER BY priority DESC, "traceKey" DESC LIMIT $3`,
    [projectId, environment, limit + 1, ...(readCursor(position, cursor) ?? TOP), annotator],
  )
  const { rows, nextCursor } = pageOf(found.rows, limit, (row) => [row.priority, row.traceKey])
  return { items: rows.map(itemOf), nextCursor }
}

export async function countQueue(
  sql: Sql,
  { projectId, annotator }: Viewer,
  { environment, queue }: QueueFilter,
): Promise<QueueCounts> {
  // The recursion hops from one environment to the next in the index.
  const { rows } = await sql.query<{ waiting: number; environments: string[] }>(
    `WITH RECURSIVE seen(name) AS (
       SELECT ''
       UNION ALL
       SELECT (SELECT min(environment) FROM "Item"
               WHERE "projectId" = $1 AND status = 'open' AND environment > seen.name)
       FROM seen WHERE seen.name IS NOT NULL
     )
     SELECT ARRAY(SELECT name FROM seen WHERE name <> '' LIMIT 50) AS environments,
       (SELECT count(*)::int FROM (
          SELECT FROM "Item" item WHERE "projectId" = $1 AND environment = $2 AND status = 'open'
            ${inQueue(queue)} ${notLabelledBy('$3')}
          ORDER BY priority DESC LIMIT ${MOST_COUNTED + 1}) counted) AS waiting`,
    [projectId, environment, annotator],
  )
  const { waiting = 0, environments = [] } = rows[0] ?? {}
  return { waiting: Math.min(waiting, MOST_COUNTED), capped: waiting > MOST_COUNTED, environments }
}
