import * as z from 'zod'
import type { Message } from '../../contract/messages.js'
import type { HistoryPage } from '../../contract/traces.js'
import type { Trace } from '../../generated/prisma/client.js'
import type { Models } from '../../platform/database/types.js'
import { readCursor, writeCursor } from '../../platform/http/cursor.js'
import { MEBIBYTE } from '../../platform/http/json-body.js'
import { earlierTurns, type HistoryPart, type Stretch } from './earlier-turns.js'

const PAGE_BYTES = MEBIBYTE

/** The messages nearest to the question or, with a cursor, those before an earlier page. */
export async function readHistoryPage(
  models: Models,
  trace: Trace,
  cursor?: string,
): Promise<HistoryPage> {
  const skip = readCursor(z.int32().nonnegative(), cursor)
  const stretch = { skip: skip ?? 0, bytes: PAGE_BYTES, atLeastOne: skip !== undefined }
  const part = trace.historyKey
    ? await readChain(models, trace.historyKey, stretch)
    : (await earlierTurns(models, [trace], stretch)).get(trace.key)
  const { messages = [], nextSkip = null } = part ?? {}
  return { items: messages, nextCursor: nextSkip === null ? null : writeCursor(nextSkip) }
}

async function readChain(
  models: Models,
  endKey: string,
  { skip, bytes, atLeastOne = false }: Stretch,
): Promise<HistoryPart> {
  // The walk stops at the first link that does not fit, which comes back without its body.
  const links = await models.$queryRaw<{ body: Message | Message[] | null }[]>`
    WITH RECURSIVE chain(next, place, total, body) AS (
      SELECT ${endKey}::uuid, -${skip}::int, 0, NULL::jsonb
      UNION ALL
      SELECT link."parentKey", place + 1,
        total + CASE WHEN place >= 0 THEN octet_length(link.body::text) ELSE 0 END, link.body
      FROM chain, LATERAL (SELECT "parentKey", body FROM "Message" WHERE key = chain.next LIMIT 1) link
      WHERE total <= ${bytes}::int OR place = 1 AND ${atLeastOne}::boolean
    )
    SELECT CASE WHEN total <= ${bytes}::int OR place = 1 AND ${atLeastOne}::boolean THEN body END AS body
    FROM chain WHERE place > 0 ORDER BY place DESC`
  const bodies = links.map(({ body }) => body).filter((body) => body !== null)
  const nextSkip = bodies.length < links.length ? skip + bodies.length : null
  return { messages: bodies.flat(), nextSkip }
}
