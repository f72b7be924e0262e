import type { ReviewRequestReply } from '../../contract/browse.js'
import type { Context } from '../../platform/context.js'
import { enqueueSelected } from '../../platform/jobs/enqueue.js'
import { traceKeyOf } from '../traces/index.js'
import { REQUESTED, requestedPriority } from './priority.js'

/**
 * Puts traces at the top of the queue. A labelled one stays closed, as does one whose second opinion
 * was dismissed.
 */
export async function requestReview(
  { db, clock, jobs, realtime }: Context,
  projectId: number,
  traceIds: string[],
): Promise<ReviewRequestReply> {
  const idsByKey = new Map(traceIds.map((id) => [traceKeyOf(projectId, id), id]))
  const { rows } = await db.pool.query<{ key: string; outcome: keyof ReviewRequestReply }>(
    `WITH trace AS (
       SELECT key, "projectId", id, environment, text FROM "Trace" WHERE key = ANY($1::uuid[])
     ), queued AS (
       INSERT INTO "Item" AS item ("traceKey", "projectId", "traceId", environment, priority,
                                   "servePriority", reasons)
       SELECT key, "projectId", id, environment, $2, $2, ARRAY[$3::text]
       FROM trace WHERE text = 'kept' ORDER BY key
       ON CONFLICT ("traceKey") DO UPDATE
         SET status = 'open', priority = $2, "servePriority" = $2, "closedWith" = NULL,
             reasons = EXCLUDED.reasons || array_remove(item.reasons, $3)
         WHERE item.status <> 'labelled' AND NOT (item.status = 'dismissed' AND item."wantsSecond")
       RETURNING "traceKey"
     ), answered AS (
       DELETE FROM "Question" WHERE "traceKey" IN (SELECT "traceKey" FROM queued)
     ), undismissed AS (
       UPDATE "Assignment" done SET state = 'released', "leasedUntil" = 'epoch'
       WHERE "traceKey" IN (SELECT "traceKey" FROM queued) AND state = 'done' AND NOT EXISTS (
         SELECT FROM "Label" WHERE "traceKey" = done."traceKey" AND annotator = done.annotator
           AND NOT withdrawn)
     ), sorted AS (
       -- Ranking sorts them into the saved queues.
       ${enqueueSelected('derive', 'SELECT "traceKey" FROM queued', '$4', 'urgent')}
     )
     SELECT key, CASE WHEN key IN (SELECT "traceKey" FROM queued) THEN 'queued'
                      WHEN text = 'kept' THEN 'labelled' ELSE 'withoutText' END AS outcome
     FROM trace`,
    [[...idsByKey.keys()], requestedPriority(clock.now().getTime()), REQUESTED, clock.now()],
  )
  jobs.wake()
  realtime.changed(projectId, 'queue')

  const outcomes = new Map(rows.map(({ key, outcome }) => [key, outcome]))
  const reply: ReviewRequestReply = { queued: [], labelled: [], withoutText: [], notFound: [] }
  for (const [key, id] of idsByKey) reply[outcomes.get(key) ?? 'notFound'].push(id)
  return reply
}
