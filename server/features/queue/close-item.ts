import type { Lane } from '../../generated/prisma/enums.js'
import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { PRODUCTION } from '../traces/index.js'
import type { Worker } from './leases.js'

/** A second opinion is served about as soon as a thumbs-down is. */
const SECOND_PRIORITY = 3

interface NamedTrace {
  traceKey: string
  traceId: string
}

/**
 * Makes the labels of each trace take turns. A trace with no item gets one, so that a later signal
 * does not queue it. Gives the key of each trace's conversation.
 */
export async function lockForLabels(tx: Models, projectId: number, traces: NamedTrace[]) {
  const where = { key: { in: traces.map(({ traceKey }) => traceKey) } }
  // An erasure locks this table, so it begins wholly before the transaction or wholly after.
  const stone = await tx.tombstone.findFirst({ where })
  const erased = traces.find(({ traceKey }) => traceKey === stone?.key)
  if (erased) throw new HttpProblem(404, 'not_found', `The trace ${erased.traceId} was erased`)

  const rows = await tx.$queryRaw<{ traceKey: string; conversationKey: string | null }[]>`
    WITH named AS (
      SELECT * FROM json_to_recordset(${JSON.stringify(traces)}::text::json) AS given("traceKey" uuid, "traceId" text)
      LEFT JOIN LATERAL (
        SELECT environment, "conversationKey" FROM "Trace" WHERE key = given."traceKey" LIMIT 1) trace ON true
    ), locked AS (
      INSERT INTO "Item" AS item ("traceKey", "projectId", "traceId", environment, status, priority, reasons)
      SELECT "traceKey", ${projectId}::int, "traceId", coalesce(environment, ${PRODUCTION}), 'labelled', 0, '{}'
      FROM named ORDER BY "traceKey"
      ON CONFLICT ("traceKey") DO UPDATE SET status = item.status WHERE false
    )
    SELECT "traceKey", "conversationKey" FROM named`
  return new Map(rows.map(({ traceKey, conversationKey }) => [traceKey, conversationKey]))
}

export async function lockItem(tx: Models, projectId: number, { traceKey, traceId }: NamedTrace) {
  await lockForLabels(tx, projectId, [{ traceKey, traceId }])
}

/** Ends an annotator's work on these traces. Says which lane served each, if any. */
export async function finishAssignments(tx: Models, worker: Worker, traceKeys: string[]) {
  const rows = await tx.$queryRaw<{ traceKey: string; lane: Lane | null }[]>`
    WITH done AS (
      INSERT INTO "Assignment" ("traceKey", "projectId", annotator, state, "leasedUntil")
      SELECT unnest(${traceKeys}::uuid[]), ${worker.projectId}::int, ${worker.annotator}, 'done', 'epoch'
      ON CONFLICT ("traceKey", annotator) DO UPDATE SET state = 'done'
      RETURNING "traceKey", lane, "leasedUntil"
    ), freed AS (
      -- A second annotator who holds it now keeps their lease.
      UPDATE "Item" item SET "leasedUntil" = NULL FROM done
      WHERE item."traceKey" = ANY(${traceKeys}::uuid[])
        AND item."traceKey" = done."traceKey" AND item."leasedUntil" = done."leasedUntil"
    )
    SELECT "traceKey", lane::text FROM done`
  return new Map(rows.map(({ traceKey, lane }) => [traceKey, lane]))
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
