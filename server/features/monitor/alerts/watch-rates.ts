import { MINUTE_MS, HOUR_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Canaries } from '../../runs/index.js'
import { checkAlerts } from './check-alerts.js'
import { ANNOUNCE_INCIDENT, announceIncident } from './webhook/deliver.js'

const CHECK_INTERVAL_MS = 5 * MINUTE_MS
/** Lets an hour's last traces arrive and be rolled up. */
const SETTLING_MS = 5 * MINUTE_MS

export function watchRates(context: Context, canaries: Canaries): void {
  const { db, clock, tasks, log, outbox } = context

  tasks.every('check-alerts', CHECK_INTERVAL_MS, async ({ signal }) => {
    const hour = Math.floor((clock.now().getTime() - SETTLING_MS) / HOUR_MS)
    // An hour that is still to come was looked at while the clock was wrong.
    await db.prisma.alertCheck.deleteMany({ where: { hour: { gt: hour + 1 } } })
    for (const { id } of await db.prisma.project.findMany({ select: { id: true } })) {
      if (signal.aborted) return
      await checkAlerts(context, { projectId: id, hour, signal, canaries }).catch(
        (err: unknown) => {
          if (!signal.aborted) log.error({ err }, 'alerts were not checked')
        },
      )
    }
  })
  outbox.handle(ANNOUNCE_INCIDENT, announceIncident.bind(null, context))
}
