import { MINUTE_MS, HOUR_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Canaries } from '../../runs/index.js'
import { checkAlerts } from './check-alerts.js'
import { ANNOUNCE_INCIDENT, announceIncident } from './webhook/deliver.js'

const CHECK_INTERVAL_MS = 5 * MINUTE_MS
/** Lets an hour's last traces arrive and be rolled up. */
const SETTLING_MS = 5 * MINUTE_MS

/**
 * The job only starts the checks, because its transaction would hold the embedded engine's
 * connection for all their queries. Returns the function that stops them.
 */
export function watchRates(context: Context, canaries: Canaries): () => Promise<void> {
  const { db, clock, jobs, log, outbox } = context
  const stopping = new AbortController()
  const { signal } = stopping
  let running: Promise<void> | undefined

  function report(error: unknown): void {
    if (!signal.aborted) log.error({ err: error }, 'alerts were not checked')
  }

  async function checkProjects(): Promise<void> {
    const hour = Math.floor((clock.now().getTime() - SETTLING_MS) / HOUR_MS)
    for (const { id } of await db.prisma.project.findMany({ select: { id: true } })) {
      if (signal.aborted) return
      await checkAlerts(context, { projectId: id, hour, signal, canaries }).catch(report)
    }
  }

  jobs.every('check-alerts', CHECK_INTERVAL_MS, async () => {
    running ??= checkProjects()
      .catch(report)
      .finally(() => (running = undefined))
  })
  outbox.handle(ANNOUNCE_INCIDENT, announceIncident.bind(null, context))

  return async () => {
    stopping.abort()
    await running
  }
}
