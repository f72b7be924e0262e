import type { Clock } from '../platform/clock.js'
import type { Config } from '../platform/config.js'
import type { Context } from '../platform/context.js'
import { openDatabase } from '../platform/database/open.js'
import { createJobs } from '../platform/jobs/jobs.js'
import { createLog } from '../platform/log.js'
import { createMetrics } from '../platform/metrics.js'
import { createOutbound } from '../platform/outbound/outbound.js'
import { createOutbox } from '../platform/outbox/outbox.js'
import { createRealtime } from '../platform/realtime.js'
import { openSecrets } from '../platform/secrets.js'
import { createSettings } from '../platform/settings.js'
import { createTasks } from '../platform/tasks/tasks.js'

export async function openContext(config: Config, clock: Clock): Promise<Context> {
  const log = createLog(config)
  const db = await openDatabase(config, log)
  const jobs = createJobs(db, clock, log)
  return {
    config,
    clock,
    log,
    db,
    jobs,
    tasks: createTasks(db, clock, jobs, log),
    realtime: createRealtime(db, log),
    secrets: openSecrets(config),
    settings: createSettings(db.pool, clock),
    outbound: createOutbound({ allowPrivateHosts: config.allowPrivateHosts }),
    outbox: createOutbox(db, clock, log),
    metrics: createMetrics(),
  }
}
