import type { Sql } from '../../../platform/database/types.js'
import { MEBIBYTE } from '../../../platform/http/json-body.js'
import { enqueue, enqueueSelected } from '../../../platform/jobs/enqueue.js'
import { partsWithoutText } from './batch.js'
import type { Reject } from './split-by-trace.js'

const MOST_RECORDS = 10_000
const MOST_MIB = 64
const TOO_LARGE = `A trace holds at most ${MOST_RECORDS} spans and log records, and ${MOST_MIB} MiB.`

/** A row of `SpanBatch`. */
export interface Batch {
  traceKey: string
  digest: string
  projectId: number
  traceId: string
  conversationKey: string | undefined
  /** Not a column. */
  conversationId?: string
  userHash: string | undefined
  size: number
  withheld: boolean
  parts: string
}

export interface Delivery {
  batches: Batch[]
  reject: Reject
}

interface Held {
  traceKey: string
  size: number
  bytes: number
  digests: string[]
  withoutText: boolean
  erased: boolean
}

const HELD = `
  SELECT sent.key AS "traceKey", held.size, held.bytes, held.digests,
    held.withheld OR coalesce((SELECT text <> 'kept' FROM "Trace" WHERE key = sent.key), false)
      AS "withoutText",
    EXISTS (SELECT FROM "Tombstone" WHERE key IN (sent.key, sent.conversation, sent.person) OFFSET 0)
      AS erased
  FROM unnest($1::uuid[], $2::uuid[], $3::uuid[]) sent(key, conversation, person), LATERAL (
    SELECT coalesce(sum(size), 0)::int AS size, coalesce(sum(octet_length(parts)), 0)::int AS bytes,
      coalesce(jsonb_agg(digest), '[]') AS digests, coalesce(bool_or(withheld), false) AS withheld
    FROM "SpanBatch" WHERE "traceKey" = sent.key
  ) held`

const COLUMNS =
  '"traceKey", digest, "projectId", "traceId", "conversationKey", "userHash", size, withheld, parts'

const STORE = `
  WITH stored AS (
    INSERT INTO "SpanBatch" (${COLUMNS}, "receivedAt")
    SELECT ${COLUMNS}, $2::timestamptz FROM json_populate_recordset(NULL::"SpanBatch", $1::json)
    ON CONFLICT DO NOTHING
    RETURNING "traceKey"
  )
  ${enqueueSelected('normalize', 'SELECT DISTINCT "traceKey" FROM stored', '$2')}`

export async function storeBatches(sql: Sql, deliveries: Delivery[], now: Date): Promise<void> {
  const traces = await readHeld(
    sql,
    deliveries.flatMap(({ batches }) => batches),
  )
  const rows: Batch[] = []
  const refused: [Reject, number][] = []
  for (const { batches, reject } of deliveries) {
    for (const batch of batches) {
      const held = traces.get(batch.traceKey)
      if (!held || held.erased || held.digests.includes(batch.digest)) continue
      const [size, bytes] = [held.size + batch.size, held.bytes + batch.parts.length]
      if (size > MOST_RECORDS || bytes > MOST_MIB * MEBIBYTE) {
        refused.push([reject, batch.size])
        continue
      }
      Object.assign(held, { size, bytes })
      rows.push(
        held.withoutText
          ? { ...batch, withheld: true, parts: partsWithoutText(batch.parts) }
          : batch,
      )
    }
  }
  const dropped = deliveries
    .flatMap(({ batches }) => batches)
    .filter(({ traceKey }) => traces.get(traceKey)?.erased)
    .map(({ projectId, traceKey, conversationId }) => ({ projectId, traceKey, conversationId }))
  await enqueue(sql, 'erase-dropped', dropped, now)
  await sql.query(STORE, [JSON.stringify(rows), now])
  for (const [reject, count] of refused) reject(TOO_LARGE, count)
}

/** What is known of each trace already. One part can name the tenant or the user for them all. */
async function readHeld(sql: Sql, batches: Batch[]): Promise<Map<string, Held>> {
  const { rows } = await sql.query<Held>(HELD, [
    batches.map(({ traceKey }) => traceKey),
    batches.map(({ conversationKey }) => conversationKey),
    batches.map(({ userHash }) => userHash),
  ])
  const withheld = new Set(batches.flatMap((batch) => (batch.withheld ? batch.traceKey : [])))
  const traces = new Map<string, Held>()
  for (const row of rows) {
    if (traces.get(row.traceKey)?.erased) continue
    traces.set(row.traceKey, { ...row, withoutText: row.withoutText || withheld.has(row.traceKey) })
  }
  return traces
}
