import { createServer } from 'node:http'
import { browserEndpoint } from './features/events/index.js'
import { rejudgeMissing } from './features/labels/index.js'
import { leaseKeeper } from './features/queue/index.js'
import { auditor } from './platform/audit.js'
import { systemClock, type Clock } from './platform/clock.js'
import type { Config } from './platform/config.js'
import { drainer, listen } from './platform/http/listen.js'
import { webApp } from './platform/http/web-app.js'
import { bindSecret } from './platform/secret-fingerprint.js'
import { registerBackgroundWork } from './wiring/background-work.js'
import { openContext } from './wiring/context.js'
import { routeTable } from './wiring/route-table.js'
import { createServices } from './wiring/services.js'

interface ServerOptions {
  config: Config
  clock?: Clock
}

export async function startServer({ config, clock = systemClock }: ServerOptions) {
  const context = await openContext(config, clock)
  const { db, jobs, log, metrics, realtime } = context
  const services = createServices(context)
  const { access, backup, notes } = services
  const routes = routeTable(context, services)
  const stopBackgroundWork = registerBackgroundWork(context, services)

  const server = createServer(
    webApp({
      ...access,
      routes,
      audit: auditor(context),
      personAsks: jobs.personAsks,
      feedback: browserEndpoint(context, services),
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
    await stopBackgroundWork()
    await db.close()
  }

  try {
    await bindSecret(db.pool, config)
    await rejudgeMissing(context)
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
