import { MINUTE_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'

const LONGEST_CHANGE_MS = MINUTE_MS

/** Runs one change as a transaction. A project's changes take turns, also across replicas. */
export async function changeTaxonomy<Result>(
  context: Context,
  projectId: number,
  change: (tx: Models) => Promise<Result>,
): Promise<Result> {
  const result = await context.db.prisma.$transaction(
    async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('taxonomy'), ${projectId}::int)`
      return change(tx)
    },
    { timeout: LONGEST_CHANGE_MS },
  )
  context.jobs.wake()
  context.realtime.changed(projectId, 'categories')
  context.realtime.changed(projectId, 'labels')
  return result
}
