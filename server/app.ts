import { createServer } from 'node:http'
import { createAccess } from './features/access/index.js'
import {
  applyRules,
  offerArrivedTraces,
  datasetRoutes,
  formatRoutes,
  scheduleFreezes,
  versionRoutes,
} from './features/datasets/index.js'
import { browserEndpoint, eventRoutes, eventStore, widgetNotes } from './features/events/index.js'
import { agreementRoutes, failureRateRoutes, labelRoutes } from './features/labels/index.js'
import {
  fetchNamedTraces,
  handlePulls,
  pullRoutes,
  LANGFUSE,
  LANGFUSE_SETTINGS,
  handleLangfuseWrites,
  langfusePushRoutes,
  planScores,
  langfuseRoutes,
} from './features/langfuse/index.js'
import {
  maskingRoutes,
  noteStragglers,
  privacyRoutes,
  screenProvider,
  sweep,
  SWEEP_INTERVAL_MS,
} from './features/privacy/index.js'
import {
  forgetOldGroups,
  leaseKeeper,
  requeueJob,
  requeueProject,
  queueRoutes,
  rankTraces,
  savedQueueRoutes,
  rankingRoutes,
  refitJob,
} from './features/queue/index.js'
import {
  alertRoutes,
  watchRates,
  costRoutes,
  experimentRoutes,
  rateRoutes,
  updateMonitor,
  topicRoutes,
} from './features/monitor/index.js'
import {
  checkRules,
  ruleRoutes,
  handleJudging,
  judgeRoutes,
  storedRunRoutes,
  canaryRoutes,
  scheduleCanaries,
  setAsideCanaryTraces,
} from './features/runs/index.js'
import { deriveSignals, signalRoutes } from './features/signals/index.js'
import {
  suggestionRoutes,
  insightRoutes,
  modelSuggestionRoutes,
  taxonomyRoutes,
} from './features/taxonomy/index.js'
import {
  browseRoutes,
  importRoutes,
  normalizeJob,
  otlpRoutes,
  renormalizeJob,
  traceRoutes,
  traceStore,
} from './features/traces/index.js'
import { auditor } from './platform/audit.js'
import { backupEndpoint } from './platform/backup/routes.js'
import { systemClock, type Clock } from './platform/clock.js'
import type { Config } from './platform/config.js'
import type { Context } from './platform/context.js'
import { openDatabase } from './platform/database/open.js'
import { healthRoutes } from './platform/health.js'
import { drainer, listen } from './platform/http/listen.js'
import type { Route } from './platform/http/route.js'
import { webApp } from './platform/http/web-app.js'
import { enqueue } from './platform/jobs/enqueue.js'
import { createJobs } from './platform/jobs/jobs.js'
import { createLog } from './platform/log.js'
import { createMetrics, metricsRoutes } from './platform/metrics.js'
import { modelRoutes } from './platform/model/routes.js'
import { referenceRoutes } from './platform/openapi/routes.js'
import { createOutbound } from './platform/outbound/outbound.js'
import { createOutbox } from './platform/outbox/outbox.js'
import { outboxRoutes } from './platform/outbox/routes.js'
import { createRealtime } from './platform/realtime.js'
import { bindSecret } from './platform/secret-fingerprint.js'
import { openSecrets } from './platform/secrets.js'
import { createSettings } from './platform/settings.js'

export type RunningServer = Awaited<ReturnType<typeof startServer>>

export async function startServer({
  config,
  clock = systemClock,
}: {
  config: Config
  clock?: Clock
}) {
  const log = createLog(config)
  const db = await openDatabase(config, log)
  const jobs = createJobs(db, clock, log)
  const realtime = createRealtime(db, log)
  const secrets = openSecrets(config)
  const settings = createSettings(db.pool, clock)
  const outbound = createOutbound({ allowPrivateHosts: config.allowPrivateHosts })
  const outbox = createOutbox(db, clock, log)
  const metrics = createMetrics()
  const context: Context = {
    metrics,
    outbox,
    config,
    clock,
    log,
    db,
    jobs,
    realtime,
    secrets,
    settings,
    outbound,
  }

  const access = createAccess(context)
  const screenFor = screenProvider(context)
  const storeTraces = traceStore(context, screenFor)
  const notes = widgetNotes(context)
  const ingest = { access, storeTraces, notes, storeEvents: eventStore(context, screenFor) }
  const feedback = browserEndpoint(context, ingest)
  const backup = backupEndpoint(context)
  const canaries = scheduleCanaries(context, screenFor)
  const routes: Route[] = [
    ...eventRoutes(context, ingest),
    ...traceRoutes(context, storeTraces, screenFor),
    ...otlpRoutes(context, screenFor),
    ...importRoutes(context, { ...ingest, screenFor }),
    ...browseRoutes(context, screenFor),
    ...healthRoutes(context),
    ...signalRoutes(context, (projectId) => requeueProject(db.pool, projectId, clock.now())),
    ...queueRoutes(context),
    ...rankingRoutes(context),
    ...savedQueueRoutes(context),
    ...labelRoutes(context),
    ...failureRateRoutes(context),
    ...agreementRoutes(context),
    ...taxonomyRoutes(context),
    ...suggestionRoutes(context),
    ...insightRoutes(context),
    ...modelRoutes(context),
    ...modelSuggestionRoutes(context),
    ...datasetRoutes(context),
    ...formatRoutes(context),
    ...versionRoutes(context),
    ...storedRunRoutes(context, screenFor),
    ...judgeRoutes(context),
    ...ruleRoutes(context, screenFor, (projectId) =>
      requeueProject(db.pool, projectId, clock.now()),
    ),
    ...canaryRoutes(context, canaries),
    ...rateRoutes(context),
    ...costRoutes(context),
    ...topicRoutes(context),
    ...experimentRoutes(context),
    ...alertRoutes(context),
    ...maskingRoutes(context),
    ...privacyRoutes(context, notes),
    ...langfuseRoutes(context),
    ...langfusePushRoutes(context),
    ...pullRoutes(context),
    ...outboxRoutes(context),
    ...metricsRoutes(context),
    ...referenceRoutes(() => routes),
    backup.route,
    ...access.routes,
  ]

  jobs.handle('normalize', normalizeJob(context))
  jobs.handle('renormalize', renormalizeJob(context))
  jobs.handle('derive', async (sql, traceKeys) => {
    await setAsideCanaryTraces(sql, traceKeys)
    const traces = await deriveSignals(context, sql, traceKeys, checkRules)
    await rankTraces(sql, traces)
    const held = traces.flatMap(({ turn }) => turn.trace?.key ?? [])
    await enqueue(sql, 'rollup', held, clock.now())
    await offerArrivedTraces(sql, traceKeys, clock.now())
    await fetchNamedTraces(sql, traceKeys, clock.now())
    await noteStragglers(sql, traceKeys, traces, clock.now())
    await planScores(
      sql,
      traces.map(({ traceKey }) => traceKey),
      clock.now(),
    )
    const projectIds = new Set(traces.map(({ projectId }) => projectId))
    return () => projectIds.forEach((projectId) => realtime.changed(projectId, 'queue'))
  })
  jobs.handle('rollup', async (sql, traceKeys) => {
    const projectIds = await updateMonitor(sql, traceKeys)
    return () => projectIds.forEach((projectId) => realtime.changed(projectId, 'monitor'))
  })
  const rules = applyRules(context)
  jobs.handle('labels-changed', (sql, traceKeys) => planScores(sql, traceKeys, clock.now()))
  handleLangfuseWrites(context)
  handleJudging(context)
  jobs.handle('refit', refitJob(context))
  jobs.handle('requeue', requeueJob(clock))
  jobs.every('forget-groups', 86_400_000, (sql) => forgetOldGroups(sql, clock.now()))
  handlePulls(context, { screenFor, storeTraces, storeEvents: ingest.storeEvents })
  outbox.limit(
    LANGFUSE,
    async (projectId) => (await settings.get(LANGFUSE_SETTINGS, projectId)).requestsPerMinute,
  )
  const stopFreezes = scheduleFreezes(context)
  const stopAlerts = watchRates(context, canaries)
  jobs.every('sweep', SWEEP_INTERVAL_MS, (sql) => sweep(context, sql))

  const audit = auditor(context)
  const server = createServer(
    webApp({
      ...access,
      routes,
      audit,
      feedback,
      metrics,
      log,
      trustedProxies: config.trustedProxies,
    }),
  )
  const drain = drainer(server)
  realtime.attach(server, access.authorizeSocket, leaseKeeper(context))

  async function close(): Promise<void> {
    await drain(realtime.close())
    await notes.save()
    await outbox.stop()
    await jobs.stop()
    await rules.stop()
    await stopFreezes()
    await stopAlerts()
    await canaries.stop()
    await db.close()
  }

  try {
    await bindSecret(db.pool, config)
    // The first project exists before the port opens, so whoever sees it ready can use its keys.
    const { setupLink } = await access.bootstrap('')
    const url = await listen(server, config)
    backup.announce(url)
    jobs.wake()
    return { url, context, routes, close, setupLink: setupLink && new URL(setupLink, url).href }
  } catch (error) {
    await close()
    throw error
  }
}
