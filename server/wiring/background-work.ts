import {
  handleCaseJobs,
  offerArrivedTraces,
  queueFollowers,
  scheduleFreezes,
} from '../features/datasets/index.js'
import {
  handleLangfuseWrites,
  handlePulls,
  limitLangfuseCalls,
  planScores,
} from '../features/langfuse/index.js'
import { rollupJob, watchRates } from '../features/monitor/index.js'
import {
  eraseDroppedJob,
  eraseJob,
  reconsiderSpared,
  sweep,
  SWEEP_INTERVAL_MS,
} from '../features/privacy/index.js'
import { forgetOldGroups, handleRefits, requeueJob, rescoreJob } from '../features/queue/index.js'
import { handleJudging } from '../features/runs/index.js'
import { countFitting, normalizeJob, renormalizeJob } from '../features/traces/index.js'
import { DAY_MS } from '../platform/clock.js'
import type { Context } from '../platform/context.js'
import { deriveJob } from './derive-job.js'
import { createTurnLocks, fitTurns } from './derive-reach.js'
import { rewindSchedules } from './rewind-schedules.js'
import type { Services } from './services.js'

/** Gives each kind of job and outbox entry its handler. Returns the way to stop them all. */
export function registerBackgroundWork(context: Context, services: Services): () => Promise<void> {
  const { clock, jobs, outbox, tasks } = context
  const { screenFor, storeTraces, storeEvents, canaries } = services

  jobs.handle('normalize', normalizeJob(context))
  jobs.handle('renormalize', renormalizeJob(context))
  jobs.handle('erase', eraseJob(context))
  const turnLocks = createTurnLocks()
  jobs.handle('derive', deriveJob(context, turnLocks), { fit: fitTurns, lock: turnLocks.lock })
  jobs.handle('rollup', rollupJob(context), { fit: countFitting })
  jobs.handle('erase-dropped', eraseDroppedJob(context))
  jobs.handle('labels-changed', async (sql, traceKeys) => {
    await planScores(sql, traceKeys, clock.now())
    await reconsiderSpared(sql, traceKeys, clock.now())
    await queueFollowers(sql, traceKeys, clock.now())
    await offerArrivedTraces(sql, traceKeys, clock.now())
  })
  jobs.handle('requeue', requeueJob(context))
  jobs.handle('rescore', rescoreJob(context))
  jobs.every('forget-groups', DAY_MS, (sql) => forgetOldGroups(sql, clock.now()))
  jobs.every('sweep', SWEEP_INTERVAL_MS, (sql) => sweep(context, sql))
  jobs.onClockBack(rewindSchedules)

  handleRefits(context)
  handleCaseJobs(context)
  handleJudging(context)
  handleLangfuseWrites(context)
  handlePulls(context, { screenFor, storeTraces, storeEvents })
  limitLangfuseCalls(context)

  scheduleFreezes(context)
  watchRates(context, canaries)

  return async () => {
    await outbox.stop()
    await jobs.stop()
    await tasks.stop()
  }
}
