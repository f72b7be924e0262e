import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import type { JobEntries } from '../../../platform/jobs/enqueue.js'
import { holdOffJobs, type JobHandler } from '../../../platform/jobs/run-batch.js'
import { eraseSentScores } from '../../langfuse/index.js'
import { eraseFromMonitor, eraseVariantUser } from '../../monitor/index.js'
import { eraseResults } from '../../runs/index.js'
import { deleteTraceRows } from '../trace-tables.js'

/** Call it before finding what to erase. */
export async function holdOffWriters(sql: Sql): Promise<void> {
  await holdOffJobs(sql, 'derive')
  await holdOffJobs(sql, 'rollup')
  // Every store reads this table, so each write is either erased or sees the tombstones.
  await sql.query('LOCK TABLE "Tombstone"')
}

export async function addTombstones(sql: Sql, keys: string[]): Promise<void> {
  await sql.query('INSERT INTO "Tombstone" SELECT unnest($1::uuid[]) ON CONFLICT DO NOTHING', [
    keys,
  ])
}

/** Deletes all that belongs to these keys, which have their tombstones, and counts the rows. */
export async function eraseKeys(sql: Sql, projectId: number, keys: string[], now: Date) {
  await eraseResults(sql, projectId, keys)
  await eraseSentScores(sql, projectId, keys, now)
  const counts = await deleteTraceRows(sql, keys)
  await eraseFromMonitor(sql, keys)
  return counts
}

/** Erases what no request waits for, and what a request left when its server stopped. */
export function eraseJob(context: Context): JobHandler<JobEntries['erase']> {
  return async (sql, entries) => {
    await holdOffWriters(sql)
    const projectIds = new Set(entries.map(({ projectId }) => projectId))
    for (const projectId of projectIds) {
      const keys = entries.filter((entry) => entry.projectId === projectId).map(({ key }) => key)
      await eraseKeys(sql, projectId, keys, context.clock.now())
    }
    for (const { key, isUser } of entries) if (isUser) await eraseVariantUser(sql, key)
    return () => projectIds.forEach((projectId) => announceErasure(context, projectId))
  }
}

export function announceErasure({ realtime }: Context, projectId: number): void {
  for (const topic of ['queue', 'labels', 'runs', 'monitor'] as const) {
    realtime.changed(projectId, topic)
  }
}
