import type * as z from 'zod'
import { HOUR_MS, MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { askModel } from '../../../platform/model/ask-model.js'
import { ModelBusy, type Question } from '../../../platform/model/ask.js'
import { TryLater, type Entry, type Outcome } from '../../../platform/outbox/index.js'
import { noteFailure, spend, untilTomorrow } from './budget.js'

const MOST_TRIES = 3
const MOST_TURNED_AWAY = 20
const RETRY_MS = MINUTE_MS
const LONGEST_PAUSE_MS = HOUR_MS

interface Request<Schema extends z.ZodType> {
  question: Question<Schema>
  model: string
  dailyBudget: number
  /** Hears of every try that fails. */
  onFailure?: (message: string) => Promise<unknown>
  /** Gets null when the model gave no usable reply, and will not be asked again. */
  settle: (reply: z.output<Schema> | null) => Promise<unknown>
}

/** Makes one request for an outbox entry, within the day's budget. */
export async function askWithinBudget<Schema extends z.ZodType>(
  context: Context,
  { projectId, payload, attempts }: Entry<{ tries?: number }>,
  request: Request<Schema>,
): Promise<Outcome> {
  const at = context.clock.now()
  if (!(await spend(context, projectId, request.dailyBudget, at))) {
    return { again: { afterMs: untilTomorrow(at) } }
  }
  let reply: z.output<Schema> | null = null
  try {
    reply = await askModel(context, projectId, request.question, request.model)
  } catch (error) {
    if (!(error instanceof HttpProblem)) throw error
    const isBusy = error instanceof ModelBusy
    await noteFailure(context, projectId, { at, message: error.message, isFree: isBusy })
    await request.onFailure?.(error.message)
    if (isBusy && attempts < MOST_TURNED_AWAY) {
      throw new TryLater(error.message, Math.min(error.waitMs ?? RETRY_MS, LONGEST_PAUSE_MS))
    }
    const tries = (payload.tries ?? 0) + 1
    if (!isBusy && tries < MOST_TRIES) {
      return { again: { payload: { ...payload, tries }, afterMs: RETRY_MS * tries ** 2 } }
    }
  }
  await request.settle(reply)
  context.realtime.changed(projectId, 'runs')
}
