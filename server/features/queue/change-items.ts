import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'

/** Derives the judgments of traces again. Their items must be locked. */
export type Rejudge = (tx: Models, projectId: number, traceKeys: string[]) => Promise<void>

/** Runs a change that locks items. Where one waits for a second opinion, its judgment follows. */
export async function changeItems<Result>(
  { db, jobs, realtime }: Context,
  rejudge: Rejudge,
  projectId: number,
  traceKeys: string[],
  change: (tx: Models) => Promise<Result>,
): Promise<Result> {
  const { result, judged } = await db.prisma.$transaction(async (tx) => {
    const changed = await change(tx)
    const waiting = await tx.item.findMany({
      where: { traceKey: { in: traceKeys }, wantsSecond: true },
      select: { traceKey: true },
    })
    const keys = waiting.map(({ traceKey }) => traceKey)
    await rejudge(tx, projectId, keys)
    return { result: changed, judged: keys.length > 0 }
  })
  realtime.changed(projectId, 'queue')
  if (judged) {
    jobs.wake()
    realtime.changed(projectId, 'labels')
  }
  return result
}
