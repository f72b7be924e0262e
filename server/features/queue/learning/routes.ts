import { rankingView } from '../../../contract/ranking.js'
import type { Context } from '../../../platform/context.js'
import { CURATE, OVERSEE, READ, route, type Route } from '../../../platform/http/route.js'
import { settingsRoutes } from '../../../platform/settings.js'
import { rescoreProject } from '../requeue.js'
import { readRanking } from './read-ranking.js'
import { RANKING_SETTINGS } from './settings.js'

export function rankingRoutes(context: Context): Route[] {
  const { settings, db, clock, jobs } = context
  return [
    ...settingsRoutes(settings, RANKING_SETTINGS, {
      read: OVERSEE,
      change: CURATE,
      async onChange({ projectId }) {
        await rescoreProject(db.pool, projectId, clock.now())
        jobs.wake()
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/queue/ranking',
      summary: "Read each signal's weight and confirmed failures, and the learned model's state",
      rule: READ,
      reply: rankingView,
      handle: ({ caller }) => readRanking(context, caller.projectId),
    }),
  ]
}
