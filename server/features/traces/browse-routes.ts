import * as z from 'zod'
import { adjacentTurns, filterOptions, traceListQuery, tracePage } from '../../contract/browse.js'
import { pageQuery, traceId } from '../../contract/common.js'
import { historyPage } from '../../contract/traces.js'
import { traceOpened } from '../../platform/audit.js'
import type { Context } from '../../platform/context.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { READ, route, type Route } from '../../platform/http/route.js'
import { readFilterOptions } from './filter-options.js'
import { traceKeyOf } from './keys.js'
import { listTraces } from './list-traces.js'
import { findNeighbours } from './neighbours.js'
import { readHistoryPage } from './read-history-page.js'
import type { ScreenFor } from './screen.js'

export function browseRoutes({ db }: Context, screenFor: ScreenFor): Route[] {
  async function idOf(key: string | undefined): Promise<string | null> {
    if (!key) return null
    const trace = await db.prisma.trace.findUnique({ where: { key }, select: { id: true } })
    return trace?.id ?? null
  }

  return [
    route({
      method: 'get',
      path: '/api/v1/traces',
      summary: 'List and search traces, newest first',
      rule: READ,
      query: traceListQuery,
      reply: tracePage,
      async handle({ caller: { projectId }, query }) {
        // Stored text is masked, so an email address is found by its placeholder.
        const search = query.search && (await screenFor(projectId)).mask(query.search)
        return listTraces(db.pool, projectId, { ...query, search })
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/trace-filters',
      summary: 'List the segments, models, environments and signals to filter by',
      rule: READ,
      reply: filterOptions,
      handle: ({ caller }) => readFilterOptions(db.pool, caller.projectId),
    }),
    route({
      method: 'get',
      path: '/api/v1/traces/:id/history',
      summary: "Read a long history in parts, going back from the trace's `historyCursor`",
      rule: READ,
      params: z.object({ id: traceId }),
      query: pageQuery.pick({ cursor: true }),
      reply: historyPage,
      audit: traceOpened,
      async handle({ caller, params, query }) {
        const key = traceKeyOf(caller.projectId, params.id)
        const trace = await db.prisma.trace.findUnique({ where: { key } })
        if (!trace) throw new HttpProblem(404, 'not_found', `No trace has the id ${params.id}`)
        return readHistoryPage(db.prisma, trace, query.cursor)
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/traces/:id/turns',
      summary: 'Name the turns before and after a trace',
      rule: READ,
      params: z.object({ id: traceId }),
      reply: adjacentTurns,
      async handle({ caller, params }) {
        const [turns] = await findNeighbours(db.pool, [traceKeyOf(caller.projectId, params.id)], 1)
        if (!turns) throw new HttpProblem(404, 'not_found', `No trace has the id ${params.id}`)
        return { previous: await idOf(turns.before[0]), next: await idOf(turns.after[0]) }
      },
    }),
  ]
}
