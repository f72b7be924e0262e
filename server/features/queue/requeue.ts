import type { Sql } from '../../platform/database/types.js'
import { enqueue, enqueueSelected } from '../../platform/jobs/enqueue.js'
import type { JobHandler } from '../../platform/jobs/run-batch.js'
import type { Clock } from '../../platform/clock.js'

const LATEST_TRACES = 50_000
const AT_ONCE = 10_000

/** Ranks the latest traces and all open items again, in the background. */
export async function requeueProject(sql: Sql, projectId: number, now: Date): Promise<void> {
  const latest = `
    SELECT key FROM "Trace" WHERE "projectId" = $1 ORDER BY "occurredAt" DESC LIMIT ${LATEST_TRACES}`
  await sql.query(enqueueSelected('derive', latest, '$2'), [projectId, now])
  await enqueue(sql, 'requeue', [{ projectId, after: null }], now)
}

// Walks by key, which ranking does not change. The latest traces are queued already.
const NEXT_ITEMS = `
  WITH walked AS (
    SELECT "traceKey", "projectId", status FROM "Item"
    WHERE "traceKey" > coalesce($2::uuid, '00000000-0000-0000-0000-000000000000')
    ORDER BY "traceKey" LIMIT ${AT_ONCE}
  ), oldest AS (
    SELECT "occurredAt" FROM "Trace" WHERE "projectId" = $1
    ORDER BY "occurredAt" DESC OFFSET ${LATEST_TRACES - 1} LIMIT 1
  ), queued AS (${enqueueSelected(
    'derive',
    `SELECT "traceKey" FROM walked WHERE "projectId" = $1 AND status = 'open'
       AND coalesce((SELECT "occurredAt" FROM "Trace" WHERE key = "traceKey"), '-infinity')
           <= coalesce((SELECT * FROM oldest), '-infinity')`,
    '$3',
  )})
  SELECT "traceKey" FROM walked ORDER BY "traceKey" OFFSET ${AT_ONCE - 1}`

async function isDerivationBehind(sql: Sql): Promise<boolean> {
  const { rows } = await sql.query(
    `SELECT FROM "Job" WHERE kind = 'derive' AND NOT delayed AND attempts = 0 HAVING sum(size) > $1`,
    [AT_ONCE],
  )
  return rows.length > 0
}

export function requeueJob(clock: Clock): JobHandler<{ projectId: number; after: string | null }> {
  return async (sql, [first, ...waiting]) => {
    if (!first) return
    // All of a long queue at once would fill the backlog, and ingest would be refused.
    if (await isDerivationBehind(sql))
      return enqueue(sql, 'requeue', [first, ...waiting], clock.now())
    const { projectId, after } = first
    const { rows } = await sql.query<{ traceKey: string }>(NEXT_ITEMS, [
      projectId,
      after,
      clock.now(),
    ])
    const rest = rows.map(({ traceKey }) => ({ projectId, after: traceKey }))
    // A walk that starts later covers all that this project's earlier ones have left.
    const restarts = waiting.some((walk) => walk.projectId === projectId && !walk.after)
    await enqueue(sql, 'requeue', restarts ? waiting : [...waiting, ...rest], clock.now())
  }
}
