import { jobTroubles } from '../../contract/jobs.js'
import type { Context } from '../context.js'
import { route, type Route } from '../http/route.js'

/** Background work belongs to no one project, so it is the owner's. */
export function jobRoutes({ db: { prisma }, clock, jobs }: Context): Route[] {
  return [
    route({
      method: 'get',
      path: '/api/v1/jobs',
      summary: 'Count the background work that is waiting, and that was set aside after failing',
      rule: 'owner',
      reply: jobTroubles,
      async handle() {
        const kinds = await prisma.job.groupBy({
          by: ['kind'],
          where: { setAside: true },
          _sum: { size: true },
          orderBy: { kind: 'asc' },
        })
        // An error's own words may quote a trace, so they stay in the log.
        const setAside = kinds.map(({ kind, _sum: sum }) => ({ kind, entries: sum.size ?? 0 }))
        return { backlog: await jobs.backlog(), setAside }
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/jobs/retry',
      summary: 'Try again the background work that was set aside',
      rule: 'owner',
      async handle() {
        await prisma.job.updateMany({
          where: { setAside: true },
          // One attempt stays counted, so that each runs alone.
          data: { setAside: false, attempts: 1, lastError: null, runAt: clock.now() },
        })
        jobs.wake()
      },
    }),
  ]
}
