import type { Sql } from '../../platform/database/types.js'
import { TRACE_TABLES } from './trace-tables.js'

/** One of these may have been acknowledged a moment ago, and is still to be read. */
const RECEIVED = new Set(['Event', 'Score', 'SpanBatch'])

/**
 * Removes what stood for a trace under its alias: a page's copy, its signals and its item. What a
 * person has labelled stays.
 */
export async function dropStandIns(sql: Sql, aliasKeys: string[]): Promise<void> {
  const deletions = TRACE_TABLES.filter(({ table }) => !RECEIVED.has(table)).map(
    ({ table, column }) =>
      `"${table} rows" AS (DELETE FROM "${table}" WHERE "${column}" = ANY(ARRAY(TABLE unlabelled)))`,
  )
  await sql.query(
    `WITH unlabelled AS (
       SELECT key FROM unnest($1::uuid[]) alias(key)
       WHERE NOT EXISTS (SELECT FROM "Label" WHERE "traceKey" = alias.key)
     ), ${deletions.join(', ')} SELECT`,
    [aliasKeys],
  )
}
