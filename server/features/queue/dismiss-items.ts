import type { DismissReply } from '../../contract/queue.js'
import type { Context } from '../../platform/context.js'
import { traceKeyOf } from '../traces/index.js'
import { changeItems, type Rejudge } from './change-items.js'
import { isColleagues, lockItems, setAssignments, type Standing } from './holds.js'
import type { Viewer } from './leases.js'

/** Stands for a secret key that names no annotator. */
const PROGRAM = 'api'

/**
 * Closes items with no verdict, but for those that a colleague holds. A caller with no name acts for
 * whoever holds them. The question on a dismissed item is kept out of sight, for an undo.
 */
export function dismissItems(
  context: Context,
  rejudge: Rejudge,
  { projectId, annotator }: Viewer,
  traceIds: string[],
): Promise<DismissReply> {
  const worker = { projectId, annotator: annotator ?? PROGRAM }
  const traceKeys = traceIds.map((id) => traceKeyOf(projectId, id))
  const now = context.clock.now()

  return changeItems(context, rejudge, projectId, traceKeys, async (tx) => {
    const standings = [...(await lockItems(tx, worker, traceKeys, now)).values()]
    const unlabelled = standings.filter(({ item }) => item.status !== 'labelled')
    const held = unlabelled.filter((one) => annotator && isColleagues(one, worker))
    const closing = unlabelled.filter((one) => !held.includes(one))
    const keys = closing.map(({ item }) => item.traceKey)

    await tx.item.updateMany({
      where: { traceKey: { in: keys } },
      data: { status: 'dismissed', leasedUntil: null },
    })
    const dismisserOf = ({ holder }: Standing) => holder ?? worker.annotator
    for (const name of new Set(closing.map(dismisserOf))) {
      const own = closing.filter((one) => dismisserOf(one) === name)
      const ownKeys = own.map(({ item }) => item.traceKey)
      const done = { state: 'done', leasedUntil: now } as const
      await setAssignments(tx, { projectId, annotator: name }, ownKeys, done)
    }
    // Whoever asked about a random draw has had their answer, so it is not drawn again.
    await tx.$executeRaw`
      UPDATE "Assignment" assigned SET state = 'done' FROM "Question" asked
      WHERE asked."traceKey" = ANY(${keys}::uuid[]) AND NOT asked.answered
        AND (assigned."traceKey", assigned.annotator) = (asked."traceKey", asked.annotator)`
    const kept = unlabelled.map(({ item }) => item.traceKey)
    await tx.question.deleteMany({
      where: { traceKey: { in: traceKeys, notIn: kept }, answered: false },
    })
    return { dismissed: keys.length, held: held.map(({ item }) => item.traceId) }
  })
}
