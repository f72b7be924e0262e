import type { ErasureReply } from '../../../contract/privacy.js'
import { actorOf, recordAudit } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { ProjectCaller } from '../../../platform/http/route.js'
import { eraseIncidentsAbout, eraseVariantUser } from '../../monitor/index.js'
import { userHashOf } from '../../traces/index.js'
import { countTraceRows } from '../trace-tables.js'
import { addTombstones, announceErasure, eraseKeys, holdOffWriters } from './erase-keys.js'
import { findKeys, tracesWithUserSegment } from './find-keys.js'

function replyOf(counts: ErasureReply['counts']): ErasureReply {
  return { found: Object.values(counts).some((count) => count > 0), counts }
}

export async function previewErasure(
  { db, secrets }: Context,
  projectId: number,
  userId: string,
): Promise<ErasureReply> {
  const userHash = userHashOf(secrets, projectId, userId)
  const segmented = await tracesWithUserSegment(db.pool, projectId, userId)
  return inBatchTransaction(db.pool, async (sql) => {
    const keys = await findKeys(sql, projectId, { userId, userHash }, segmented)
    return replyOf(await countTraceRows(sql, keys))
  })
}

export async function eraseUser(
  context: Context,
  caller: ProjectCaller,
  userId: string,
): Promise<ErasureReply> {
  const { db, secrets, clock } = context
  const { projectId } = caller
  const userHash = userHashOf(secrets, projectId, userId)
  // This search has no index, so ingest does not wait for it.
  const segmented = await tracesWithUserSegment(db.pool, projectId, userId)
  const counts = await inBatchTransaction(db.pool, async (sql) => {
    await holdOffWriters(sql)
    const keys = await findKeys(sql, projectId, { userId, userHash }, segmented)
    await addTombstones(sql, [userHash])
    await eraseIncidentsAbout(sql, projectId, keys, userId)
    const detail = await eraseKeys(sql, projectId, keys, clock.now())
    await eraseVariantUser(sql, userHash)
    // The install check remembers the latest trace ids.
    await sql.query('DELETE FROM "WidgetNote" WHERE "projectId" = $1', [projectId])
    const deed = { action: 'user.erase', subject: userHash, detail }
    await recordAudit(sql, { ...deed, projectId, actor: actorOf(caller), at: clock.now() })
    return detail
  })
  announceErasure(context, projectId)
  return replyOf(counts)
}
