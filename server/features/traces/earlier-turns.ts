import type { Message } from '../../contract/messages.js'
import type { TraceDetails } from '../../contract/traces.js'
import type { Trace } from '../../generated/prisma/client.js'
import type { Models } from '../../platform/database/types.js'

const MOST_TURNS = 200

/** Which part of a history is wanted, counted back from the question. */
export interface Stretch {
  skip: number
  /** It ends before what would pass this size. */
  bytes: number
  /** Takes the nearest entry whatever its size, so that paging moves on. */
  atLeastOne?: boolean
}

export interface HistoryPart {
  /** Oldest first. */
  messages: Message[]
  /** The `skip` of the part before this one, if there is one. */
  nextSkip: number | null
}

interface Turn extends Pick<Trace, 'question' | 'answer'> {
  key: string
  fits: boolean
}

function borrowsHistory({ historyKey, conversationKey, details }: Trace): boolean {
  return !historyKey && Boolean(conversationKey) && !(details as TraceDetails | null)?.opensChat
}

/** For each trace that was sent without a history, the turns before it. */
export async function earlierTurns(
  models: Models,
  traces: Trace[],
  { skip, bytes, atLeastOne = false }: Stretch,
): Promise<Map<string, HistoryPart>> {
  const keys = traces.filter(borrowsHistory).map(({ key }) => key)
  if (keys.length === 0) return new Map()
  // The length of a text is known without reading it.
  const turns = await models.$queryRaw<Turn[]>`
    SELECT own.key, fits, CASE WHEN fits THEN turn.question END AS question,
      CASE WHEN fits THEN turn.answer END AS answer
    FROM "Trace" own, LATERAL (
      SELECT question, answer, row_number() OVER nearest AS place,
        sum(coalesce(octet_length(question), 0) + coalesce(octet_length(answer), 0)) OVER nearest AS total
      FROM (
        SELECT question, answer, "startedAt", "historyLength", arrival FROM "Trace"
        WHERE "conversationKey" = own."conversationKey"
          AND ("startedAt", "historyLength", arrival) < (own."startedAt", own."historyLength", own.arrival)
        ORDER BY "startedAt" DESC, "historyLength" DESC, arrival DESC
        OFFSET ${skip}::int LIMIT ${MOST_TURNS + 1}::int
      ) earlier
      WINDOW nearest AS (ORDER BY "startedAt" DESC, "historyLength" DESC, arrival DESC ROWS UNBOUNDED PRECEDING)
    ) turn, LATERAL (
      SELECT place <= ${MOST_TURNS}::int AND (total <= ${bytes}::int OR place = 1 AND ${atLeastOne}::boolean)
    ) chosen(fits)
    WHERE own.key = ANY(${keys}::uuid[]) ORDER BY place DESC`
  return new Map(
    keys.map((key) => {
      const own = turns.filter((turn) => turn.key === key)
      const taken = own.filter(({ fits }) => fits)
      const nextSkip = taken.length < own.length ? skip + taken.length : null
      return [key, { messages: taken.flatMap(messagesOf), nextSkip }]
    }),
  )
}

function messagesOf({ question, answer }: Turn): Message[] {
  const messages: Message[] = [
    { role: 'user', content: question ?? '' },
    { role: 'assistant', content: answer ?? '' },
  ]
  return messages.filter(({ content }) => content)
}
