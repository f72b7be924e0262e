import { DAY_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Database } from '../../../platform/database/types.js'

const ROWS_AT_ONCE = 2000
const CANARY_DAYS = 30
const PRUNED_AT_ONCE = 20

/** Hides the run first, so that nobody reads a part of it. */
export async function discardRun({ pool, prisma }: Database, id: number): Promise<void> {
  await prisma.run.updateMany({ where: { id }, data: { fingerprint: null } })
  const { _max } = await prisma.runResult.aggregate({
    where: { runId: id },
    _max: { position: true },
  })
  for (let after = 0; after < (_max.position ?? 0); after += ROWS_AT_ONCE) {
    await pool.query(
      'DELETE FROM "RunResult" WHERE "runId" = $1 AND position > $2 AND position <= $3',
      [id, after, after + ROWS_AT_ONCE],
    )
  }
  await prisma.run.deleteMany({ where: { id } })
}

/** Old canary runs, and what a server that stopped halfway left behind. */
export async function pruneRuns({ db, clock }: Context, projectId: number): Promise<void> {
  const olderThan = (days: number) => ({ lt: new Date(+clock.now() - days * DAY_MS) })
  const runs = await db.prisma.run.findMany({
    where: {
      projectId,
      OR: [
        { kind: 'canary', createdAt: olderThan(CANARY_DAYS) },
        { fingerprint: null, createdAt: olderThan(1) },
      ],
    },
    select: { id: true },
    take: PRUNED_AT_ONCE,
  })
  for (const { id } of runs) await discardRun(db, id)
}
