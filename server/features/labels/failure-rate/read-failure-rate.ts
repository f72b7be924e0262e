import type { FailureRate } from '../../../contract/failure-rate.js'
import type { Context } from '../../../platform/context.js'
import { latestPeriods } from '../../queue/index.js'
import { failureRateOf } from './failure-rate-of.js'
import { readSample } from './read-sample.js'

export async function readFailureRate({ db }: Context, projectId: number): Promise<FailureRate> {
  const periods = await latestPeriods(db.pool, projectId)
  const samples = await Promise.all(periods.map((period) => readSample(db.pool, projectId, period)))
  const categories = await db.prisma.category.findMany({
    where: { projectId, mergedInto: null, archived: false },
    select: { id: true, name: true },
    orderBy: { position: 'asc' },
  })
  const rate = failureRateOf(samples, categories)
  if (rate.status !== 'known') return rate

  // A project's first period began before the project did.
  const first = await db.prisma.trace.findFirst({
    where: { projectId, occurredAt: { gte: rate.shareOf.start } },
    select: { occurredAt: true },
    orderBy: { occurredAt: 'asc' },
  })
  const start = first?.occurredAt.toISOString() ?? rate.shareOf.start
  return { ...rate, shareOf: { ...rate.shareOf, start } }
}
