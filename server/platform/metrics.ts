import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client'
import type { Context } from './context.js'
import { hasBearerToken } from './http/bearer.js'
import { HttpProblem } from './http/problem.js'
import { route, type Route } from './http/route.js'

export type Metrics = ReturnType<typeof createMetrics>

/** No label holds a project, an id or any text of a user's. */
export function createMetrics() {
  const registry = new Registry()
  const registers = [registry]
  return {
    registry,
    requests: new Histogram({
      name: 'tellback_request_seconds',
      help: 'Time to answer a request',
      labelNames: ['method', 'route', 'status'],
      buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
      registers,
    }),
    stored: new Counter({
      name: 'tellback_stored_total',
      help: 'Events and traces that were acknowledged',
      labelNames: ['kind'],
      registers,
    }),
    rejections: new Counter({
      name: 'tellback_rejections_total',
      help: 'Refused requests, and events that were rejected within a batch',
      labelNames: ['reason'],
      registers,
    }),
  }
}

export function metricsRoutes({ config, db, jobs, metrics: { registry } }: Context): Route[] {
  const registers = [registry]
  const backlog = new Gauge({
    name: 'tellback_backlog',
    help: 'Waiting background work',
    registers,
  })
  const setAside = new Gauge({
    name: 'tellback_set_aside',
    help: 'Background work that failed too often, and waits to be retried',
    registers,
  })
  const outbox = new Gauge({
    name: 'tellback_outbox',
    help: 'Calls to other services that are waiting or have failed',
    labelNames: ['state'],
    registers,
  })
  const storageUp = new Gauge({
    name: 'tellback_storage_up',
    help: 'Whether the database answers',
    registers,
  })
  if (config.metricsToken) collectDefaultMetrics({ register: registry })

  async function readStorage(): Promise<void> {
    const count = (failed: boolean) => db.prisma.outbox.count({ where: { failed }, take: 100_000 })
    const status = await jobs.status()
    backlog.set(status.backlog)
    setAside.set(status.setAside)
    outbox.set({ state: 'waiting' }, await count(false))
    outbox.set({ state: 'failed' }, await count(true))
  }

  return [
    route({
      method: 'get',
      path: '/metrics',
      summary: 'Prometheus metrics, with TELLBACK_METRICS_TOKEN as the bearer token',
      rule: 'open',
      async handle({ request, response }) {
        if (!config.metricsToken || !hasBearerToken(request, config.metricsToken)) {
          throw new HttpProblem(
            401,
            'metrics_token',
            'Set TELLBACK_METRICS_TOKEN, and send it as the bearer token.',
          )
        }
        storageUp.set(
          await readStorage().then(
            () => 1,
            () => 0,
          ),
        )
        response.type(registry.contentType).send(await registry.metrics())
      },
    }),
  ]
}
