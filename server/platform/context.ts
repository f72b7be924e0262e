import type { Logger } from 'pino'
import type { Clock } from './clock.js'
import type { Config } from './config.js'
import type { Database } from './database/types.js'
import type { Jobs } from './jobs/jobs.js'
import type { Outbound } from './outbound/outbound.js'
import type { Metrics } from './metrics.js'
import type { Outbox } from './outbox/outbox.js'
import type { Realtime } from './realtime.js'
import type { Secrets } from './secrets.js'
import type { Settings } from './settings.js'
import type { Tasks } from './tasks/tasks.js'

/** What every feature is given. */
export interface Context {
  config: Config
  clock: Clock
  log: Logger
  db: Database
  secrets: Secrets
  settings: Settings
  outbox: Outbox
  metrics: Metrics
  jobs: Jobs
  tasks: Tasks
  realtime: Realtime
  /** The only way to call another server. */
  outbound: Outbound
}
