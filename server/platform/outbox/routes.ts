import * as z from 'zod'
import { outboxStatus } from '../../contract/outbox.js'
import type { Context } from '../context.js'
import { ADMINISTER, route, type Route } from '../http/route.js'

const MOST_COUNTED = 10_000

/** By default, every service. */
const query = z.object({ destination: z.string().max(64).optional() })

export function outboxRoutes({ db: { prisma }, clock }: Context): Route[] {
  return [
    route({
      method: 'get',
      path: '/api/v1/outbox',
      summary: 'Count the calls to other services that are waiting or have failed',
      rule: ADMINISTER,
      query,
      reply: outboxStatus,
      async handle({ caller: { projectId }, query: chosen }) {
        const count = (failed: boolean) =>
          prisma.outbox.count({ where: { projectId, ...chosen, failed }, take: MOST_COUNTED })
        const troubled = await prisma.outbox.findMany({
          where: { projectId, ...chosen, lastError: { not: null } },
          orderBy: { id: 'desc' },
          take: 20,
        })
        const troubles = troubled.map(({ destination, kind, lastError, attempts, failed }) => {
          return { destination, kind, error: lastError ?? '', attempts, failed }
        })
        return { waiting: await count(false), failed: await count(true), troubles }
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/outbox/retry',
      summary: 'Try again now all that has failed',
      rule: ADMINISTER,
      query,
      async handle({ caller: { projectId }, query: chosen }) {
        await prisma.outbox.updateMany({
          where: { projectId, ...chosen, lastError: { not: null } },
          data: { failed: false, attempts: 0, lastError: null, runAt: clock.now() },
        })
      },
    }),
  ]
}
