import type { Context } from '../../../platform/context.js'
import { enqueue } from '../../../platform/jobs/enqueue.js'
import { startWalk, walkJob } from '../../../platform/jobs/walk.js'

const ROWS_A_STEP = 200
const FIRST_KEY = '00000000-0000-0000-0000-000000000000'

export async function startRenormalizing({ db, clock, jobs }: Context, projectId: number) {
  await startWalk(db.pool, 'renormalize', projectId, clock.now())
  jobs.wake()
}

/** Walks the stored parts in key order, and queues the project's traces. */
export function renormalizeJob(context: Context) {
  const walk = { kind: 'renormalize', feeds: 'normalize' } as const
  return walkJob<string>(context, walk, async (sql, projectId, after = FIRST_KEY) => {
    const { rows } = await sql.query<{ traceKey: string; projectId: number }>(
      `SELECT "traceKey", "projectId" FROM "SpanBatch" WHERE "traceKey" > $1
       ORDER BY "traceKey" LIMIT ${ROWS_A_STEP}`,
      [after],
    )
    const traceKeys = rows.flatMap((row) => (row.projectId === projectId ? row.traceKey : []))
    await enqueue(sql, 'normalize', [...new Set(traceKeys)], context.clock.now(), 'walk')
    return rows.at(ROWS_A_STEP - 1)?.traceKey ?? null
  })
}
