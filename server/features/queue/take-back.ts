import type { Hold, TakeBackRequest } from '../../contract/queue.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { traceKeyOf } from '../traces/index.js'
import { changeItems, type Rejudge } from './change-items.js'
import { holdItems, lockItems, type Standing } from './holds.js'
import type { Worker } from './leases.js'

/** Gives an item the status that it would have if this annotator had left it alone. */
async function restoreStatus(tx: Models, { annotator }: Worker, traceKey: string) {
  await tx.$executeRaw`
    UPDATE "Item" item SET status = (CASE
      WHEN "closedWith" IS NOT NULL OR EXISTS (
        SELECT FROM "Assignment" other
        WHERE "traceKey" = item."traceKey" AND state = 'done' AND annotator <> ${annotator}
          AND annotator NOT IN (
            SELECT annotator FROM "Label" WHERE "traceKey" = item."traceKey" AND NOT withdrawn
            UNION ALL SELECT annotator FROM "Question"
              WHERE "traceKey" = item."traceKey" AND NOT answered))
        THEN 'dismissed'
      WHEN EXISTS (SELECT FROM "Question" WHERE "traceKey" = item."traceKey" AND NOT answered) THEN 'asked'
      WHEN "wantsSecond" OR reasons <> '{}' THEN 'open'
      ELSE 'drawn' END)::"ItemStatus"
    WHERE "traceKey" = ${traceKey}::uuid`
}

async function makeServable(tx: Models, { annotator }: Worker, traceKey: string) {
  const data = { state: 'released', leasedUntil: new Date(0) } as const
  await tx.assignment.updateMany({ where: { traceKey, annotator }, data })
}

type Reversal = (tx: Models, worker: Worker, standing: Standing) => Promise<void>

// Each does nothing unless the step still stands, so that a repeat is harmless.
const REVERSALS: Record<TakeBackRequest['undo'], Reversal> = {
  async skip(tx, worker, { item, own }) {
    if (own?.state === 'skipped') await makeServable(tx, worker, item.traceKey)
  },
  async dismiss(tx, worker, { item, own, hasOwnLabel }) {
    if (item.status !== 'dismissed' || own?.state !== 'done') return
    await restoreStatus(tx, worker, item.traceKey)
    if (!hasOwnLabel) await makeServable(tx, worker, item.traceKey)
  },
  async ask(tx, worker, { item: { traceKey, status } }) {
    const { annotator } = worker
    const { count } = await tx.question.deleteMany({ where: { traceKey, annotator } })
    if (count === 0 || status !== 'asked') return
    await makeServable(tx, worker, traceKey)
    await restoreStatus(tx, worker, traceKey)
  },
}

/** Undoes the annotator's own skip, dismissal or question, and leases the item to them again. */
export function takeBack(
  context: Context,
  rejudge: Rejudge,
  worker: Worker,
  { traceId, undo }: TakeBackRequest,
): Promise<Hold[]> {
  const traceKey = traceKeyOf(worker.projectId, traceId)
  const now = context.clock.now()
  return changeItems(context, rejudge, worker.projectId, [traceKey], async (tx) => {
    const standing = (await lockItems(tx, worker, [traceKey], now)).get(traceKey)
    if (standing) await REVERSALS[undo](tx, worker, standing)
    return holdItems(tx, worker, [traceId], now)
  })
}
