import { topicReport, topicsQuery } from '../../../contract/topics.js'
import type { Context } from '../../../platform/context.js'
import { OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { topicReader } from './read-topics.js'

export function topicRoutes(context: Context): Route[] {
  const readTopics = topicReader(context)
  return [
    route({
      method: 'get',
      path: '/api/v1/monitor/topics',
      summary: 'List the topics that are new or growing among the questions',
      rule: OVERSEE,
      query: topicsQuery,
      reply: topicReport,
      handle: ({ caller, query }) => readTopics(caller.projectId, query),
    }),
  ]
}
