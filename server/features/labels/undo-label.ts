import type { Label } from '../../contract/labels.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { lockItem, reserveItem, takeBackItem, type Worker } from '../queue/index.js'
import { traceKeyOf } from '../traces/index.js'
import { announceLabels, rejudge } from './judgment/rejudge.js'
import { findOwnLabel, readLabel } from './list-labels.js'
import { storedContent, writeRevisions } from './write-revision.js'

/** Goes back one revision, by adding one. Null when that withdraws the label. */
export async function undoLabel(
  context: Context,
  worker: Worker,
  traceId: string,
): Promise<Label | null> {
  const traceKey = traceKeyOf(worker.projectId, traceId)
  const label = await context.db.prisma.$transaction(async (tx) => {
    await lockItem(tx, worker.projectId, { traceKey, traceId })
    const own = await findOwnLabel(tx, traceKey, worker.annotator)
    if (!own || own.withdrawn) {
      throw new HttpProblem(404, 'not_found', `You have no label on ${traceId} to undo`)
    }
    const { source, restores } = await revisionBefore(tx, own.id, own.revision)
    await writeRevisions(tx, [
      {
        worker,
        traceKey,
        traceId: own.traceId,
        lane: own.lane,
        own,
        restores,
        content: storedContent.parse(source),
        judged: { pinned: source.pinned ?? undefined, conversationKey: source.conversationKey },
        now: context.clock.now(),
      },
    ])
    await rejudge(tx, worker.projectId, [traceKey])
    if (restores > 0) return readLabel(tx, own.id)
    await takeBackItem(tx, worker, traceKey)
    if (own.lane) await reserveItem(tx, worker, traceId, context.clock.now())
    return null
  })
  announceLabels(context, worker.projectId)
  return label
}

// Undoing an undo goes further back, not forward again.
async function revisionBefore(tx: Models, labelId: number, revision: number) {
  const read = (wanted: number) =>
    tx.labelRevision.findUniqueOrThrow({
      where: { labelId_revision: { labelId, revision: wanted } },
    })
  const current = await read(revision)
  const earlier = (current.restores ?? revision) - 1
  if (earlier === 0) return { source: current, restores: 0 }
  const source = await read(earlier)
  return { source, restores: source.restores ?? earlier }
}
