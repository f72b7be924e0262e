import type { Sql } from '../../platform/database/types.js'
import { forgetFeatures } from '../queue/index.js'
import { releaseAttachments, releasePieces } from '../traces/index.js'

const MESSAGES_IN_ROW = `CASE jsonb_typeof(body) WHEN 'array' THEN jsonb_array_length(body) ELSE 1 END`

/** Every table that holds something of a trace, with the column that names it. */
export const TRACE_TABLES = [
  { name: 'traces', table: 'Trace', column: 'key' },
  { name: 'messages', table: 'Message', column: 'scopeKey', count: MESSAGES_IN_ROW },
  // `SpanPiece` is shared by a conversation's batches, and is released with them.
  { name: 'spanBatches', table: 'SpanBatch', column: 'traceKey' },
  { name: null, table: 'AttachmentUse', column: 'traceKey' },
  { name: null, table: 'TraceAlias', column: 'traceKey' },
  { name: 'events', table: 'Event', column: 'traceKey' },
  { name: 'scores', table: 'Score', column: 'traceKey' },
  { name: 'signals', table: 'Signal', column: 'traceKey' },
  { name: null, table: 'RankingFeatures', column: 'traceKey' },
  { name: 'items', table: 'Item', column: 'traceKey' },
  { name: 'assignments', table: 'Assignment', column: 'traceKey' },
  // Revisions go with their label.
  { name: 'labels', table: 'Label', column: 'traceKey' },
  { name: null, table: 'Judgment', column: 'traceKey' },
  { name: null, table: 'Settlement', column: 'traceKey' },
  { name: null, table: 'Filing', column: 'traceKey' },
  { name: null, table: 'Unsorted', column: 'traceKey' },
  { name: 'cases', table: 'Case', column: 'traceKey' },
  { name: null, table: 'RemovedCase', column: 'traceKey' },
  { name: null, table: 'FrozenCase', column: 'traceKey' },
  { name: null, table: 'RunResult', column: 'traceKey' },
  { name: null, table: 'JudgeVerdict', column: 'traceKey' },
  { name: null, table: 'JudgeCache', column: 'traceKey' },
  { name: null, table: 'Outbox', column: 'traceKey' },
  { name: null, table: 'LangfuseScore', column: 'traceKey' },
  { name: null, table: 'Question', column: 'traceKey' },
  { name: null, table: 'ImportedRow', column: 'traceKey' },
  { name: null, table: 'Sample', column: 'traceKey' },
  { name: null, table: 'Straggler', column: 'traceKey' },
]

type Counts = Record<string, number>

/** `keys` are those of traces and, for their messages, of conversations. */
export function countTraceRows(sql: Sql, keys: string[]): Promise<Counts> {
  return tally(sql, keys, (rows, count) => `SELECT ${count} FROM ${rows}`)
}

export async function deleteTraceRows(sql: Sql, keys: string[]): Promise<Counts> {
  await clearJobErrors(sql, keys)
  await releaseAttachments(sql, keys)
  await releasePieces(sql, keys)
  await forgetFeatures(sql, keys)
  return tally(sql, keys, (rows, count) => `DELETE FROM ${rows} RETURNING ${count}`)
}

async function tally(sql: Sql, keys: string[], statement: (rows: string, count: string) => string) {
  const parts = TRACE_TABLES.map(
    ({ table, column, count = '1' }) =>
      `"${table} rows"(count) AS (${statement(`"${table}" WHERE "${column}" = ANY($1::uuid[])`, count)})`,
  )
  const counts = TRACE_TABLES.flatMap(({ name, table }) =>
    name ? `(SELECT coalesce(sum(count), 0)::int FROM "${table} rows") AS "${name}"` : [],
  )
  const { rows } = await sql.query<Counts>(`WITH ${parts.join(', ')} SELECT ${counts.join(', ')}`, [
    keys,
  ])
  return { ...rows[0] }
}

/** An error may quote the text that its job failed on. */
export async function clearJobErrors(sql: Sql, keys: string[]): Promise<void> {
  await sql.query(
    `UPDATE "Job" SET "lastError" = NULL WHERE id IN (
       SELECT id FROM "Job" WHERE "lastError" IS NOT NULL AND entries ?| $1::text[]
       FOR UPDATE SKIP LOCKED)`,
    [keys],
  )
}
