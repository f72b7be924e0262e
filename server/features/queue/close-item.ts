import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { PRODUCTION } from '../traces/index.js'
import type { Worker } from './leases.js'

/** A second opinion is served about as soon as a thumbs-down is. */
const SECOND_PRIORITY = 3

/**
 * Makes the labels of one trace take turns. A trace with no item gets one, so that a later signal
 * does not queue it.
 */
export async function lockItem(
  tx: Models,
  projectId: number,
  { traceKey, traceId }: { traceKey: string; traceId: string },
) {
  // An erasure locks this table, so it comes wholly before the transaction or wholly after.
  if (await tx.tombstone.findUnique({ where: { key: traceKey } })) {
    throw new HttpProblem(404, 'not_found', `The trace ${traceId} was erased`)
  }
  const select = { environment: true, conversationKey: true }
  const trace = await tx.trace.findUnique({ where: { key: traceKey }, select })
  await tx.$executeRaw`
    INSERT INTO "Item" AS item ("traceKey", "projectId", "traceId", environment, status, priority, reasons)
    VALUES (${traceKey}::uuid, ${projectId}, ${traceId}, ${trace?.environment ?? PRODUCTION}, 'labelled', 0, '{}')
    ON CONFLICT ("traceKey") DO UPDATE SET status = item.status WHERE false`
  return { conversationKey: trace?.conversationKey ?? null }
}

/** Ends an annotator's work on a trace. Says which lane served it, if any. */
export async function finishAssignment(tx: Models, worker: Worker, traceKey: string) {
  const { lane, leasedUntil } = await tx.assignment.upsert({
    where: { traceKey_annotator: { traceKey, annotator: worker.annotator } },
    create: { ...worker, traceKey, state: 'done', leasedUntil: new Date(0) },
    update: { state: 'done' },
  })
  // A second annotator who holds it now keeps their lease.
  await tx.item.updateMany({ where: { traceKey, leasedUntil }, data: { leasedUntil: null } })
  return lane
}

export interface ItemMove {
  traceKey: string
  /** Whether its trace has the labels that it needs, wants a second one, or has lost its last. */
  to: 'labelled' | 'second' | 'unlabelled'
}

/** Makes items match their traces' labels. One that already does is neither locked nor changed. */
export async function moveItems(tx: Models, moves: ItemMove[]): Promise<void> {
  await tx.$executeRaw`
    WITH moved AS (
      UPDATE "Item" item SET "wantsSecond" = move."to" = 'second',
        status = (CASE WHEN move."to" = 'labelled' THEN 'labelled'
                       WHEN move."to" = 'second' THEN 'open'
                       -- A colleague's dismissal outlasts a label that came after it.
                       WHEN status <> 'dismissed' AND EXISTS (
                         SELECT FROM "Assignment" done WHERE "traceKey" = item."traceKey" AND state = 'done'
                           AND annotator NOT IN (SELECT annotator FROM "Label" WHERE "traceKey" = done."traceKey"))
                         THEN 'dismissed'
                       WHEN EXISTS (SELECT FROM "Question" WHERE "traceKey" = item."traceKey") THEN 'asked'
                       WHEN reasons <> '{}' THEN 'open'
                       ELSE 'drawn' END)::"ItemStatus",
        "servePriority" = CASE WHEN move."to" = 'second' THEN greatest("servePriority", ${SECOND_PRIORITY}::float8)
                               ELSE "servePriority" END
      FROM json_to_recordset(${JSON.stringify(moves)}::text::json) AS move("traceKey" uuid, "to" text)
      WHERE item."traceKey" = move."traceKey" AND CASE move."to"
        WHEN 'labelled' THEN status <> 'labelled'
        WHEN 'second' THEN NOT "wantsSecond"
        ELSE status = 'labelled' OR "wantsSecond" END
      RETURNING item."traceKey", move."to"
    )
    UPDATE "Question" asked SET answered = moved."to" <> 'unlabelled'
    FROM moved WHERE asked."traceKey" = moved."traceKey"`
}

/** Dismisses a conversation's other open items, except those that somebody else is reading. */
export async function closeConversation(
  tx: Models,
  { annotator }: Worker,
  { traceKey, conversationKey }: { traceKey: string; conversationKey: string },
  now: Date,
) {
  await tx.$executeRaw`
    UPDATE "Item" item SET status = 'dismissed', "closedWith" = ${traceKey}::uuid
    WHERE "conversationKey" = ${conversationKey}::uuid AND status::text = 'open' AND NOT "wantsSecond"
      AND "traceKey" <> ${traceKey}::uuid
      AND NOT EXISTS (SELECT FROM "Assignment" WHERE "traceKey" = item."traceKey"
                        AND annotator <> ${annotator} AND state IN ('leased', 'released')
                        AND "leasedUntil" > ${now})`
}

/** After a label is withdrawn: its annotator may be served the trace again, and its chat reopens. */
export async function takeBackItem(tx: Models, { annotator }: Worker, traceKey: string) {
  // So may a colleague whose dismissal ended with the label.
  await tx.$executeRaw`
    UPDATE "Assignment" done SET state = 'released', "leasedUntil" = 'epoch'
    WHERE "traceKey" = ${traceKey}::uuid AND state = 'done' AND (annotator = ${annotator} OR NOT EXISTS (
      SELECT FROM "Label" WHERE "traceKey" = done."traceKey" AND annotator = done.annotator AND NOT withdrawn
      UNION ALL SELECT FROM "Item" WHERE "traceKey" = done."traceKey" AND status::text = 'dismissed'))`
  await tx.$executeRaw`
    UPDATE "Item" SET status = 'open', "closedWith" = NULL
    WHERE "conversationKey" = (SELECT "conversationKey" FROM "Trace" WHERE key = ${traceKey}::uuid)
      AND "closedWith" = ${traceKey}::uuid AND status::text = 'dismissed'`
}
