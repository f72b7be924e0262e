import type { Message } from '../../contract/messages.js'
import type { TraceDetails } from '../../contract/traces.js'
import type { Trace } from '../../generated/prisma/client.js'
import type { Models } from '../../platform/database/types.js'

const MOST_TURNS = 200

/** The history of a trace that was sent without one, from the turns before it. */
export async function earlierTurns(models: Models, trace: Trace): Promise<Message[]> {
  if (trace.historyKey || !trace.conversationKey) return []
  if ((trace.details as TraceDetails | null)?.opensChat) return []
  const turns = await models.$queryRaw<Pick<Trace, 'question' | 'answer'>[]>`
    SELECT question, answer FROM "Trace"
    WHERE "conversationKey" = ${trace.conversationKey}::uuid
      AND ("startedAt", "historyLength", arrival)
        < (${trace.startedAt}::timestamptz, ${trace.historyLength}::int, ${trace.arrival}::bigint)
    ORDER BY "startedAt" DESC, "historyLength" DESC, arrival DESC LIMIT ${MOST_TURNS}`
  return turns.toReversed().flatMap(({ question, answer }) => {
    const messages: Message[] = [
      { role: 'user', content: question ?? '' },
      { role: 'assistant', content: answer ?? '' },
    ]
    return messages.filter(({ content }) => content)
  })
}
