import * as z from 'zod'
import { traceId as validTraceId } from '../../../contract/common.js'
import { storableText } from '../../../platform/http/json-body.js'
import type { Langfuse } from '../connection.js'
import { OWN, type Window } from './entries.js'
import { nextPage } from './read-traces.js'

const text = z.string().transform(storableText)

const wireScore = z.object({
  id: text,
  name: text,
  source: z.string(),
  dataType: z.string(),
  value: z.union([z.number(), z.boolean(), text]).nullish(),
  stringValue: text.nullish(),
  comment: text.nullish(),
  authorUserId: text.nullish(),
  timestamp: z.string(),
  updatedAt: z.string().nullish(),
  traceId: z.string().nullish(),
  subject: z.object({ kind: z.string(), id: z.string(), traceId: z.string().nullish() }).nullish(),
})

export type TheirScore = ReturnType<typeof scoresOnTraces>[number]

/** Leaves out Tellback's own scores, and those on a session or a run. */
function scoresOnTraces(data: unknown[]) {
  return data.flatMap((given) => {
    const { subject, stringValue, timestamp, updatedAt, ...score } = wireScore.parse(given)
    const target = subject?.kind === 'trace' ? subject.id : (subject?.traceId ?? score.traceId)
    const traceId = validTraceId.safeParse(target).data
    if (!traceId || score.id.startsWith(OWN)) return []
    // Beside a label or a text, the number means nothing.
    const isNumber = score.dataType === 'NUMERIC' || score.dataType === 'BOOLEAN'
    const value = (isNumber ? score.value : (stringValue ?? score.value)) ?? null
    return { ...score, traceId, value, changedAt: Date.parse(updatedAt ?? timestamp) }
  })
}

/** One request. */
export async function readScorePage(
  { call, generation }: Langfuse,
  { from, to, cursor, traceId }: Window & { traceId?: string },
) {
  const filter = { fromTimestamp: from, toTimestamp: to, traceId, limit: 100 }
  if (generation === 'v4') {
    const { data, meta } = await call((api) =>
      api.scoresV3.getManyV3({ ...filter, cursor, fields: 'details,subject,annotation' }),
    )
    return { scores: scoresOnTraces(data), cursor: meta.cursor ?? undefined }
  }
  const { data, meta } = await call((api) =>
    api.scores.getMany({ ...filter, page: Number(cursor ?? 1) }),
  )
  return { scores: scoresOnTraces(data), cursor: nextPage(meta) }
}
