import type * as z from 'zod'
import type { labelsTogether, TogetherReply } from '../../contract/labels.js'
import type { Context } from '../../platform/context.js'
import { shortStep, slicesOf } from '../../platform/database/short-step.js'
import { holdServable, releaseItems, type Worker } from '../queue/index.js'
import { traceKeyOf } from '../traces/index.js'
import { announceLabels } from './judgment/rejudge.js'
import { saveLabels } from './save-label.js'

const TRACES_A_STEP = 50

/** Labels those of the traces that the annotator could be served, so no label is overwritten. */
export async function labelTogether(
  context: Context,
  worker: Worker,
  { traceIds, queue, ...words }: z.output<typeof labelsTogether>,
): Promise<TogetherReply> {
  const { pool } = context.db
  const idsByKey = new Map(traceIds.map((id) => [traceKeyOf(worker.projectId, id), id]))
  const reply: TogetherReply = { labelled: 0, leftOut: [] }
  for (const slice of slicesOf([...idsByKey.values()], TRACES_A_STEP)) {
    const { servable, leftOut } = await shortStep(pool, () =>
      holdServable(context, worker, slice, queue),
    )
    reply.leftOut.push(...leftOut)
    if (servable.length === 0) continue
    try {
      await shortStep(pool, () => saveLabels(context, worker, servable, words, async () => {}))
    } catch (error) {
      await releaseItems(context, worker, servable)
      throw error
    }
    reply.labelled += servable.length
    announceLabels(context, worker.projectId)
  }
  return reply
}
