import { catchUp, datasetRoutes, formatRoutes, versionRoutes } from '../features/datasets/index.js'
import { eventRoutes } from '../features/events/index.js'
import {
  agreementRoutes,
  failureRateRoutes,
  labelRoutes,
  rejudge,
} from '../features/labels/index.js'
import { langfusePushRoutes, langfuseRoutes, pullRoutes } from '../features/langfuse/index.js'
import {
  alertRoutes,
  costRoutes,
  experimentRoutes,
  rateRoutes,
  topicRoutes,
} from '../features/monitor/index.js'
import { dropTraces, maskingRoutes, privacyRoutes } from '../features/privacy/index.js'
import {
  queueRoutes,
  rankingRoutes,
  requeueProject,
  savedQueueRoutes,
} from '../features/queue/index.js'
import {
  blindRoutes,
  canaryRoutes,
  judgeRoutes,
  ruleRoutes,
  storedRunRoutes,
} from '../features/runs/index.js'
import { signalRoutes } from '../features/signals/index.js'
import {
  insightRoutes,
  modelSuggestionRoutes,
  suggestionRoutes,
  taxonomyRoutes,
} from '../features/taxonomy/index.js'
import { browseRoutes, importRoutes, otlpRoutes, traceRoutes } from '../features/traces/index.js'
import type { Context } from '../platform/context.js'
import { healthRoutes } from '../platform/health.js'
import { jobRoutes } from '../platform/jobs/routes.js'
import type { Route } from '../platform/http/route.js'
import { metricsRoutes } from '../platform/metrics.js'
import { modelRoutes } from '../platform/model/routes.js'
import { referenceRoutes } from '../platform/openapi/routes.js'
import { outboxRoutes } from '../platform/outbox/routes.js'
import type { Services } from './services.js'

/** Every route, in the order of matching, under its heading in the API reference. */
export function routeTable(context: Context, services: Services): Route[] {
  const { access, backup, canaries, notes, screenFor, storeTraces } = services
  const requeue = (projectId: number) =>
    requeueProject(context.db.pool, projectId, context.clock.now())

  const groups: Record<string, Route[]> = {
    Events: eventRoutes(context, services),
    Traces: [
      ...traceRoutes(context, storeTraces, screenFor),
      ...otlpRoutes(context, screenFor),
      ...importRoutes(context, {
        ...services,
        dropTraces: (sql, keys) => dropTraces(sql, keys, context.clock.now()),
      }),
      ...browseRoutes(context, screenFor),
    ],
    Signals: signalRoutes(context, requeue),
    Queue: [
      ...queueRoutes(context, rejudge),
      ...rankingRoutes(context),
      ...savedQueueRoutes(context),
    ],
    Labels: [...labelRoutes(context), ...failureRateRoutes(context), ...agreementRoutes(context)],
    Taxonomy: [
      ...taxonomyRoutes(context),
      ...suggestionRoutes(context),
      ...insightRoutes(context, (projectId) => catchUp(context, { projectId })),
      ...modelRoutes(context),
      ...modelSuggestionRoutes(context),
    ],
    Datasets: [
      ...datasetRoutes(context, screenFor),
      ...formatRoutes(context),
      ...versionRoutes(context),
    ],
    Runs: [
      ...storedRunRoutes(context, screenFor),
      ...blindRoutes(context),
      ...judgeRoutes(context),
      ...ruleRoutes(context, screenFor, requeue),
      ...canaryRoutes(context, canaries),
    ],
    Monitor: [
      ...rateRoutes(context),
      ...costRoutes(context),
      ...topicRoutes(context),
      ...experimentRoutes(context),
      ...alertRoutes(context),
    ],
    Privacy: [...maskingRoutes(context), ...privacyRoutes(context, notes)],
    Langfuse: [...langfuseRoutes(context), ...langfusePushRoutes(context), ...pullRoutes(context)],
    Operating: [
      ...healthRoutes(context),
      ...jobRoutes(context),
      ...outboxRoutes(context),
      ...metricsRoutes(context),
      ...referenceRoutes(() => groups),
      backup.route,
    ],
    Access: access.routes,
  }
  return Object.values(groups).flat()
}
