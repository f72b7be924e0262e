import { reviewSettings } from '../../contract/labels.js'
import type { Context } from '../../platform/context.js'
import { lockItem } from '../queue/index.js'
import { announceLabels, rejudge } from './judgment/rejudge.js'

export const REVIEW_SETTINGS = { name: 'review', schema: reviewSettings }

/** By the trace's key, which is a hash, so that every save of one trace decides alike. */
export async function needsSecondAnnotator(
  { settings }: Context,
  projectId: number,
  traceKey: string,
) {
  const { secondShare } = await settings.get(REVIEW_SETTINGS, projectId)
  return Number.parseInt(traceKey.slice(0, 8), 16) / 2 ** 32 < secondShare
}

/** Labels that a lowered share no longer covers count alone, or they might wait for ever. */
export async function endNeedlessWaits(context: Context, projectId: number): Promise<void> {
  const { prisma } = context.db
  const waiting = await prisma.judgment.findMany({
    where: { projectId, state: 'waiting' },
    select: { traceKey: true, traceId: true },
  })
  for (const trace of waiting) {
    const { traceKey } = trace
    if (await needsSecondAnnotator(context, projectId, traceKey)) continue
    await prisma.$transaction(async (tx) => {
      await lockItem(tx, projectId, trace)
      await tx.label.updateMany({ where: { traceKey }, data: { needsSecond: false } })
      await rejudge(tx, projectId, [traceKey])
    })
  }
  announceLabels(context, projectId)
}
