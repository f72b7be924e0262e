import type { ErasureReply } from '../../../contract/privacy.js'
import { actorOf, recordAudit } from '../../../platform/audit.js'
import { MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { shortStep, slicesOf } from '../../../platform/database/short-step.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Database, Sql } from '../../../platform/database/types.js'
import type { ProjectCaller } from '../../../platform/http/route.js'
import { enqueueLater } from '../../../platform/jobs/enqueue.js'
import { eraseIncidentsAbout, eraseVariantUser } from '../../monitor/index.js'
import { userHashOf } from '../../traces/index.js'
import { countTraceRows } from '../trace-tables.js'
import { addTombstones, announceErasure, eraseKeys, holdOffWriters } from './erase-keys.js'
import { findKeys, tracesWithUserSegment } from './find-keys.js'

export const KEYS_A_STEP = 50
/** By then the request has done the work, unless its server stopped. */
const FINISH_AFTER_MS = MINUTE_MS

type Counts = ErasureReply['counts']

function replyOf(counts: Counts): ErasureReply {
  return { found: Object.values(counts).some((count) => count > 0), counts }
}

/** Each step is a transaction of its own, so that others get their turn in between. */
async function countInSteps(
  { pool }: Database,
  keys: string[],
  step: (sql: Sql, keys: string[]) => Promise<Counts>,
): Promise<Counts> {
  const total = await countTraceRows(pool, [])
  for (const slice of slicesOf(keys, KEYS_A_STEP)) {
    const counts = await shortStep(pool, () => inBatchTransaction(pool, (sql) => step(sql, slice)))
    for (const [name, count] of Object.entries(counts)) total[name] = (total[name] ?? 0) + count
  }
  return total
}

export async function previewErasure(
  { db, secrets }: Context,
  projectId: number,
  userId: string,
): Promise<ErasureReply> {
  const userHash = userHashOf(secrets, projectId, userId)
  const segmented = await tracesWithUserSegment(db.pool, projectId, userId)
  const keys = await inBatchTransaction(db.pool, (sql) =>
    findKeys(sql, projectId, { userId, userHash }, segmented),
  )
  return replyOf(await countInSteps(db, keys, countTraceRows))
}

export async function eraseUser(
  context: Context,
  caller: ProjectCaller,
  userId: string,
): Promise<ErasureReply> {
  const { db, secrets, clock } = context
  const { projectId } = caller
  const userHash = userHashOf(secrets, projectId, userId)
  const deed = { projectId, action: 'user.erase', subject: userHash, at: clock.now() }
  // This search has no index, so ingest does not wait for it.
  const segmented = await tracesWithUserSegment(db.pool, projectId, userId)

  // Once this commits, nothing more of the user's is stored, and the rest is sure to follow.
  const keys = await inBatchTransaction(db.pool, async (sql) => {
    await holdOffWriters(sql)
    const found = await findKeys(sql, projectId, { userId, userHash }, segmented)
    await addTombstones(sql, [userHash, ...found])
    await eraseIncidentsAbout(sql, projectId, found, userId)
    // The install check remembers the latest trace ids.
    await sql.query('DELETE FROM "WidgetNote" WHERE "projectId" = $1', [projectId])
    await recordAudit(sql, { ...deed, actor: actorOf(caller), detail: {} })
    const at = clock.now().getTime() + FINISH_AFTER_MS
    const work = [...found, userHash].map((key) => ({
      entry: { projectId, key, isUser: key === userHash },
      at,
    }))
    await enqueueLater(sql, 'erase', work)
    return found
  })

  const counts = await countInSteps(db, keys, async (sql, slice) => {
    await holdOffWriters(sql)
    return eraseKeys(sql, projectId, slice, clock.now())
  })
  await inBatchTransaction(db.pool, async (sql) => {
    await holdOffWriters(sql)
    await eraseVariantUser(sql, userHash)
  })
  await db.prisma.auditEntry.updateMany({
    where: { ...deed, detail: { equals: {} } },
    data: { detail: counts },
  })
  announceErasure(context, projectId)
  return replyOf(counts)
}
