import type { Context } from '../../../platform/context.js'
import type { Outcome } from '../../../platform/outbox/index.js'
import { URGENCIES } from '../../../platform/outbox/post.js'
import { langfuseOf } from '../connection.js'
import type { Pull, Stores } from './entries.js'
import { fetchDataset } from './fetch-dataset.js'
import { labelFetcher } from './fetch-labels.js'
import { fetchScores } from './fetch-scores.js'
import { fetchConversation, traceFetcher } from './fetch-trace.js'
import { SCHEDULE_INTERVAL_MS, schedulePulls } from './schedule.js'
import { sampleTraces, walkTraces } from './walk-traces.js'

/** Registers all that is read from Langfuse. */
export function handlePulls(context: Context, stores: Stores): void {
  function handle<Payload>(kind: string, run: (pull: Pull, payload: Payload) => Promise<Outcome>) {
    context.outbox.handle<Payload>(kind, async ({ id, projectId, urgency: rank, payload }) => {
      const langfuse = await langfuseOf(context, projectId)
      if (!langfuse) return undefined
      const urgency = URGENCIES[rank] ?? 'background'
      return run({ ...stores, context, langfuse, projectId, entryId: String(id), urgency }, payload)
    })
  }

  handle('fetch-trace', traceFetcher())
  handle('fetch-conversation', fetchConversation)
  handle('fetch-scores', fetchScores)
  handle('fetch-labels', labelFetcher())
  handle('fetch-dataset', fetchDataset)
  handle('follow-traces', walkTraces)
  handle('sample-traces', sampleTraces)
  context.jobs.every('schedule-pulls', SCHEDULE_INTERVAL_MS, (sql) =>
    schedulePulls(sql, context.clock.now()),
  )
}
