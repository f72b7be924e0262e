import type { Sql } from '../../platform/database/types.js'
import { enqueue } from '../../platform/jobs/enqueue.js'
import { holdOffJobs } from '../../platform/jobs/run-batch.js'
import { updateMonitor } from '../monitor/index.js'
import { dropUnusedHistory, findNeighbours } from '../traces/index.js'
import { deleteTraceRows } from './trace-tables.js'

const STANDING = `
  SELECT key AS "traceKey", coalesce("conversationKey", key) AS "scopeKey",
    EXISTS (SELECT FROM "Label" WHERE "traceKey" = trace.key AND NOT withdrawn OFFSET 0)
    OR EXISTS (SELECT FROM "Case" WHERE "traceKey" = trace.key OFFSET 0)
    OR EXISTS (SELECT FROM "FrozenCase" WHERE "traceKey" = trace.key OFFSET 0) AS "isSpared"
  FROM "Trace" trace WHERE key = ANY($1::uuid[])`

/**
 * Deletes traces with all that follows from them. Unlike an erasure, it lets them come again, and
 * it spares those that people have worked on. Gives the keys of the spared.
 */
export async function dropTraces(sql: Sql, keys: string[], now: Date): Promise<string[]> {
  if (keys.length === 0) return []
  await holdOffJobs(sql, 'derive')
  await holdOffJobs(sql, 'rollup')
  // A label that is being saved is seen here, and spares its trace.
  await sql.query('LOCK TABLE "Label" IN SHARE MODE')
  const { rows } = await sql.query<{ traceKey: string; scopeKey: string; isSpared: boolean }>(
    STANDING,
    [keys],
  )
  const dropped = rows.filter(({ isSpared }) => !isSpared)
  const gone = new Set(dropped.map(({ traceKey }) => traceKey))
  const neighbours = await findNeighbours(sql, [...gone], 1)

  await deleteTraceRows(sql, [...gone])
  await dropUnusedHistory(sql, dropped)
  await updateMonitor(sql, [...gone])
  const beside = neighbours.flatMap(({ before, after }) => [...before, ...after])
  const staying = beside.filter((key) => !gone.has(key))
  await enqueue(sql, 'derive', staying, now)
  return rows.flatMap(({ traceKey, isSpared }) => (isSpared ? traceKey : []))
}
