import * as z from 'zod'
import type { Context } from './context.js'
import { route, type Route } from './http/route.js'

export function healthRoutes({ jobs }: Context): Route[] {
  return [
    route({
      method: 'get',
      path: '/readyz',
      summary: 'Whether storage answers, and how much background work is waiting',
      rule: 'open',
      reply: z.object({
        ready: z.boolean(),
        backlog: z.int().nullable(),
        setAside: z.int().nullable(),
      }),
      async handle({ response }) {
        const { backlog, setAside } = await jobs
          .status()
          .catch(() => ({ backlog: null, setAside: null }))
        if (backlog === null) response.status(503).setHeader('Retry-After', '1')
        return { ready: backlog !== null, backlog, setAside }
      },
    }),
  ]
}
