import { insights } from '../../../contract/insights.js'
import { retiredCategories } from '../../../contract/retired-categories.js'
import type { Context } from '../../../platform/context.js'
import { OVERSEE, READ, route, type Route } from '../../../platform/http/route.js'
import { readInsights } from './read-insights.js'
import { listRetired } from './retired-categories.js'

export function insightRoutes(
  { db }: Context,
  catchUpCases: (projectId: number) => Promise<void>,
): Route[] {
  return [
    route({
      method: 'get',
      path: '/api/v1/taxonomy/insights',
      summary: 'Count the latest labelled failures by category, time, segment and failing step',
      rule: OVERSEE,
      reply: insights,
      async handle({ caller: { projectId } }) {
        await catchUpCases(projectId)
        return readInsights(db.prisma, projectId)
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/taxonomy/retired',
      summary: 'List the archived and merged categories, which a draft may still name',
      rule: READ,
      reply: retiredCategories,
      handle: ({ caller }) => listRetired(db.prisma, caller.projectId),
    }),
  ]
}
