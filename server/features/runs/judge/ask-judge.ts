import * as z from 'zod'
import type { JudgeVersion } from '../../../generated/prisma/client.js'
import { HOUR_MS, MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { askModel } from '../../../platform/model/ask-model.js'
import { ModelBusy } from '../../../platform/model/ask.js'
import { TryLater, type Entry, type Outcome } from '../../../platform/outbox/index.js'
import type { PinnedTrace } from '../../traces/index.js'
import { noteFailure, spend, untilTomorrow } from './budget.js'
import { clip } from '../../../platform/text/clip.js'
import { systemMessage } from './instructions.js'
import { standingExamples, withPins } from './labelled.js'
import { traceData } from './trace-data.js'

const TRACE_ROOM = 40_000
const EXAMPLE_ROOM = 3000
const MOST_TRIES = 3
const MOST_TURNED_AWAY = 20
const RETRY_MS = MINUTE_MS
const LONGEST_PAUSE_MS = HOUR_MS

const judgement = z.object({ reason: z.string(), score: z.number().min(0).max(1) })
type Judgement = z.infer<typeof judgement>

interface Request {
  version: JudgeVersion
  model: string
  trace: PinnedTrace
  dailyBudget: number
  /** Gets null when the model gave no usable reply, and will not be asked again. */
  settle: (result: Judgement | null) => Promise<unknown>
}

async function messagesFor({ db }: Context, { version, trace }: Request) {
  const { prisma } = db
  const standing = await standingExamples(db, version)
  const examples = []
  for (const { fails, note, trace } of await withPins(prisma, standing)) {
    const shown = await traceData(prisma, trace, EXAMPLE_ROOM)
    examples.push({ trace: shown, fails, note: clip(note ?? '', 400) })
  }
  const data = { examples, trace: await traceData(prisma, trace, TRACE_ROOM) }
  return [
    { role: 'system' as const, content: systemMessage(version.instructions) },
    { role: 'user' as const, content: JSON.stringify(data) },
  ]
}

/** Makes one request for an outbox entry, within the day's budget. */
export async function askJudge(
  context: Context,
  { projectId, payload, attempts }: Entry<{ tries?: number }>,
  request: Request,
): Promise<Outcome> {
  const messages = await messagesFor(context, request)
  const at = context.clock.now()
  if (!(await spend(context, projectId, request.dailyBudget, at))) {
    return { again: { afterMs: untilTomorrow(at) } }
  }
  let result: Judgement | null = null
  try {
    const reply = await askModel(context, projectId, { messages, schema: judgement }, request.model)
    const reason = clip(reply.reason, 1000).replaceAll('\0', '').toWellFormed()
    result = { ...reply, reason }
  } catch (error) {
    if (!(error instanceof HttpProblem)) throw error
    const isBusy = error instanceof ModelBusy
    await noteFailure(context, projectId, { at, message: error.message, isFree: isBusy })
    if (isBusy && attempts < MOST_TURNED_AWAY) {
      throw new TryLater(error.message, Math.min(error.waitMs ?? RETRY_MS, LONGEST_PAUSE_MS))
    }
    const tries = (payload.tries ?? 0) + 1
    if (!isBusy && tries < MOST_TRIES) {
      return { again: { payload: { ...payload, tries }, afterMs: RETRY_MS * tries ** 2 } }
    }
  }
  await request.settle(result)
  context.realtime.changed(projectId, 'runs')
}
