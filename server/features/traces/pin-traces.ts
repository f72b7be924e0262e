import * as z from 'zod'
import { message } from '../../contract/messages.js'
import { traceView } from '../../contract/traces.js'
import type { Models } from '../../platform/database/types.js'
import { MEBIBYTE } from '../../platform/http/json-body.js'
import { earlierTurns } from './earlier-turns.js'
import { detailsWithTools, readHistories } from './read-histories.js'

/** Of earlier turns. It is more than a model's context holds. */
const MOST_PINNED_BYTES = 8 * MEBIBYTE

/** A copy that outlives replacement. Messages never change, so their keys are enough. */
export const pinnedTrace = traceView
  .pick({
    id: true,
    conversationId: true,
    question: true,
    answer: true,
    steps: true,
    model: true,
    segments: true,
    details: true,
  })
  .extend({
    systemKey: z.string().nullable(),
    historyKey: z.string().nullable(),
    /** Stands in for the history of a trace that was sent without one. */
    earlierTurns: z.array(message),
  })
export type PinnedTrace = z.infer<typeof pinnedTrace>

export async function pinTraces(models: Models, keys: string[]): Promise<Map<string, PinnedTrace>> {
  const traces = await models.trace.findMany({ where: { key: { in: keys } } })
  const chains = await readHistories(
    models,
    traces.map(({ toolsKey }) => toolsKey),
  )
  const earlier = await earlierTurns(models, traces, { skip: 0, bytes: MOST_PINNED_BYTES })
  const pins = new Map<string, PinnedTrace>()
  for (const trace of traces) {
    pins.set(
      trace.key,
      pinnedTrace.parse({
        ...trace,
        details: detailsWithTools(trace, chains),
        earlierTurns: earlier.get(trace.key)?.messages ?? [],
      }),
    )
  }
  return pins
}
