import {
  canarySeries,
  canarySeriesQuery,
  explainQuery,
  explanation,
  monitoredSegments,
  overview,
  overviewQuery,
  scope,
  scoresQuery,
  scoreSummaries,
  series,
  seriesQuery,
} from '../../../contract/monitor.js'
import type { Context } from '../../../platform/context.js'
import { OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { readCanaryChange } from '../canary/read-change.js'
import { readCanarySeries } from '../canary/read-series.js'
import { explainChange } from '../explain/explain-change.js'
import { describeSegments } from '../rollups/segment-values.js'
import { refuseUnknownRate } from './metrics.js'
import { readOverview } from './read-overview.js'
import { readScores } from './read-scores.js'
import { readSeries } from './read-series.js'

export function rateRoutes({ db }: Context): Route[] {
  return [
    route({
      method: 'get',
      path: '/api/v1/monitor/overview',
      summary: 'Read every rate over a period, explained against the period before',
      rule: OVERSEE,
      query: overviewQuery,
      reply: overview,
      handle: ({ caller, query }) => readOverview(db.pool, caller.projectId, query),
    }),
    route({
      method: 'get',
      path: '/api/v1/monitor/series',
      summary: 'Chart a rate, a score, latency, tokens or cost over time',
      rule: OVERSEE,
      query: seriesQuery,
      reply: series,
      handle: ({ caller, query }) => readSeries(db.pool, caller.projectId, query),
    }),
    route({
      method: 'get',
      path: '/api/v1/monitor/explain',
      summary: "Split a rate's change into traffic mix and change within segments",
      rule: OVERSEE,
      query: explainQuery,
      reply: explanation,
      async handle({ caller, query }) {
        await refuseUnknownRate(db.pool, caller.projectId, query.signal)
        const canary = await readCanaryChange(db.pool, caller.projectId, query)
        return explainChange(db.pool, caller.projectId, { ...query, canary })
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/monitor/canary',
      summary: "Chart the canary's pass rate over time",
      rule: OVERSEE,
      query: canarySeriesQuery,
      reply: canarySeries,
      handle: ({ caller, query }) => readCanarySeries(db.pool, caller.projectId, query),
    }),
    route({
      method: 'get',
      path: '/api/v1/monitor/scores',
      summary: "Read each score's distribution, mean and worst 5%",
      rule: OVERSEE,
      query: scoresQuery,
      reply: scoreSummaries,
      handle: ({ caller, query }) => readScores(db.pool, caller.projectId, query),
    }),
    route({
      method: 'get',
      path: '/api/v1/monitor/segments',
      summary: 'List what charts can be split and filtered by',
      rule: OVERSEE,
      query: scope.pick({ environment: true }),
      reply: monitoredSegments,
      handle: ({ caller: { projectId }, query }) =>
        describeSegments(db.pool, { projectId, ...query }),
    }),
  ]
}
