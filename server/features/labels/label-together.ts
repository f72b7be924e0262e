import type * as z from 'zod'
import type { labelsTogether, TogetherReply } from '../../contract/labels.js'
import type { Context } from '../../platform/context.js'
import { holdServable, releaseItems, type Worker } from '../queue/index.js'
import { saveLabel } from './save-label.js'

/** Labels those of the traces that the annotator could be served, so no label is overwritten. */
export async function labelTogether(
  context: Context,
  worker: Worker,
  { traceIds, queue, ...words }: z.output<typeof labelsTogether>,
): Promise<TogetherReply> {
  const { servable, leftOut } = await holdServable(context, worker, traceIds, queue)
  try {
    for (const traceId of servable) await saveLabel(context, worker, { traceId, ...words })
  } catch (error) {
    await releaseItems(context, worker, servable)
    throw error
  }
  return { labelled: servable.length, leftOut }
}
