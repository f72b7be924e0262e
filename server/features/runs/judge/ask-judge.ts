import * as z from 'zod'
import type { JudgeVersion } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import type { Entry, Outcome } from '../../../platform/outbox/index.js'
import type { PinnedTrace } from '../../traces/index.js'
import { askWithinBudget } from './ask-within-budget.js'
import { clip } from '../../../platform/text/clip.js'
import { systemMessage } from './instructions.js'
import { standingExamples, withPins } from './labelled.js'
import { traceData } from './trace-data.js'

const TRACE_ROOM = 40_000
const EXAMPLE_ROOM = 3000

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

export async function askJudge(
  context: Context,
  entry: Entry<{ tries?: number }>,
  request: Request,
): Promise<Outcome> {
  const storable = (reason: string) => clip(reason, 1000).replaceAll('\0', '').toWellFormed()
  return askWithinBudget(context, entry, {
    question: { messages: await messagesFor(context, request), schema: judgement },
    model: request.model,
    dailyBudget: request.dailyBudget,
    settle: (reply) => request.settle(reply && { ...reply, reason: storable(reply.reason) }),
  })
}
