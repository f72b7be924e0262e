import * as z from 'zod'
import type { traceListQuery, TracePage, TraceRow } from '../../contract/browse.js'
import type { Sql } from '../../platform/database/types.js'
import { readCursor, writeCursor } from '../../platform/http/cursor.js'
import { searchPattern, statement, VERDICT } from './filter-sql.js'
import { scanTraces } from './scan-traces.js'

const EXCERPT_LENGTH = 240
const BEFORE_MATCH = 16

const position = z.object({
  occurredAt: z.iso.datetime().transform((time) => new Date(time)),
  key: z.guid(),
})

function excerpt(column: string, pattern: string | undefined): string {
  if (!pattern) return `substr(${column}, 1, ${EXCERPT_LENGTH})`
  return `(SELECT CASE WHEN start > 1 THEN '…' ELSE '' END || substr(${column}, start, ${EXCERPT_LENGTH})
           FROM greatest(1, regexp_instr(${column}, ${pattern}) - ${BEFORE_MATCH}) start)`
}

async function readRows(sql: Sql, keys: string[], search?: string): Promise<TraceRow[]> {
  const { rows } = await sql.query<Omit<TraceRow, 'occurredAt'> & { occurredAt: Date }>(
    statement((bind) => {
      const pattern = search && bind(searchPattern(search))
      return `SELECT id, "occurredAt", environment, text, model,
          ${excerpt('question', pattern)} AS question, ${excerpt('answer', pattern)} AS answer,
          (SELECT coalesce(json_agg(json_build_object('kind', kind) ORDER BY kind), '[]')
           FROM "Signal" WHERE "traceKey" = trace.key) AS signals,
          ${VERDICT} AS verdict,
          (SELECT status = 'open' FROM "Item" WHERE "traceKey" = trace.key) IS TRUE AS queued
        FROM unnest(${bind(keys)}::uuid[]) WITH ORDINALITY wanted(key, place),
          LATERAL (SELECT * FROM "Trace" WHERE key = wanted.key OFFSET 0) trace
        ORDER BY place`
    }),
  )
  return rows.map((row) => ({ ...row, occurredAt: row.occurredAt.toISOString() }))
}

export async function listTraces(
  sql: Sql,
  projectId: number,
  { limit, cursor, ...filter }: z.output<typeof traceListQuery>,
): Promise<TracePage> {
  const after = readCursor(position, cursor)
  const { found, next } = await scanTraces(sql, { projectId, filter, limit, after })
  const keys = found.map(({ key }) => key)
  return {
    traces: await readRows(sql, keys, filter.search),
    nextCursor: next ? writeCursor({ occurredAt: next.occurredAt, key: next.key }) : null,
    searchedTo: next?.occurredAt.toISOString() ?? null,
  }
}
