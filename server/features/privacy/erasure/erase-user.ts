import type { ErasureReply } from '../../../contract/privacy.js'
import { actorOf, recordAudit } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { ProjectCaller } from '../../../platform/http/route.js'
import { holdOffJobs } from '../../../platform/jobs/run-batch.js'
import { eraseVariantUser, updateMonitor } from '../../monitor/index.js'
import { eraseResults } from '../../runs/index.js'
import { userHashOf } from '../../traces/index.js'
import { countTraceRows, deleteTraceRows } from '../trace-tables.js'
import { findKeys } from './find-keys.js'

export function previewErasure(
  { db, secrets }: Context,
  projectId: number,
  userId: string,
): Promise<ErasureReply> {
  return inBatchTransaction(db.pool, async (sql) => {
    const keys = await findKeys(sql, projectId, userHashOf(secrets, projectId, userId))
    return { counts: await countTraceRows(sql, keys) }
  })
}

export async function eraseUser(
  { db, secrets, clock, realtime }: Context,
  caller: ProjectCaller,
  userId: string,
): Promise<ErasureReply> {
  const { projectId } = caller
  const userHash = userHashOf(secrets, projectId, userId)
  const counts = await inBatchTransaction(db.pool, async (sql) => {
    await holdOffJobs(sql, 'derive')
    await holdOffJobs(sql, 'rollup')
    // Every store reads this table, so each write is either erased here or sees the tombstones.
    await sql.query('LOCK TABLE "Tombstone"')
    const keys = await findKeys(sql, projectId, userHash)
    await sql.query('INSERT INTO "Tombstone" SELECT unnest($1::uuid[]) ON CONFLICT DO NOTHING', [
      [userHash, ...keys],
    ])
    await eraseResults(sql, projectId, keys)
    const detail = await deleteTraceRows(sql, keys)
    await updateMonitor(sql, keys)
    await eraseVariantUser(sql, userHash)
    // The install check remembers the latest trace ids.
    await sql.query('DELETE FROM "WidgetNote" WHERE "projectId" = $1', [projectId])
    const deed = { action: 'user.erase', subject: userHash, detail }
    await recordAudit(sql, { ...deed, projectId, actor: actorOf(caller), at: clock.now() })
    return detail
  })
  realtime.changed(projectId, 'queue')
  realtime.changed(projectId, 'labels')
  realtime.changed(projectId, 'runs')
  return { counts }
}
