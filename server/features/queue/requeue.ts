import type { Context } from '../../platform/context.js'
import type { Sql } from '../../platform/database/types.js'
import { enqueue } from '../../platform/jobs/enqueue.js'
import { holdOffJobs } from '../../platform/jobs/run-batch.js'
import { startWalk, walkJob } from '../../platform/jobs/walk.js'
import { rankCandidates } from './rank-traces.js'
import { nextPage, type Place } from './ranked-pages.js'
import { readCandidates } from './stored-features.js'

/** Derives the latest traces and all open items again, in the background. */
export const requeueProject = (sql: Sql, projectId: number, now: Date) =>
  startWalk(sql, 'requeue', projectId, now)

/** Ranks the same traces from their stored features, for a change that leaves those as they are. */
export const rescoreProject = (sql: Sql, projectId: number, now: Date) =>
  startWalk(sql, 'rescore', projectId, now)

export function requeueJob(context: Context) {
  const walk = { kind: 'requeue', feeds: 'derive' } as const
  return walkJob<Place>(context, walk, async (sql, projectId, place) => {
    const { keys, next } = await nextPage(sql, projectId, place)
    await enqueue(sql, 'derive', keys, context.clock.now(), 'walk')
    return next
  })
}

export function rescoreJob(context: Context) {
  const walk = { kind: 'rescore', feeds: 'derive' } as const
  return walkJob<Place>(context, walk, async (sql, projectId, place) => {
    // A derivation that read the old model must not write after this.
    await holdOffJobs(sql, 'derive')
    const { keys, next } = await nextPage(sql, projectId, place)
    const candidates = await readCandidates(sql, keys)
    await rankCandidates(sql, [...candidates.values()])
    const withoutFeatures = keys.filter((key) => !candidates.has(key))
    await enqueue(sql, 'derive', withoutFeatures, context.clock.now(), 'walk')
    // The newest traces are the ones on people's screens.
    if (!place || !next) context.realtime.changed(projectId, 'queue')
    return next
  })
}
