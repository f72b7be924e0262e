import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Database, Sql } from '../../../platform/database/types.js'
import { MEBIBYTE } from '../../../platform/http/json-body.js'
import { enqueue, enqueueSelected } from '../../../platform/jobs/enqueue.js'
import { compress, packBatch, unpackBatch, type BatchContent } from './batch.js'
import { LAST_KEPT, lastRecords } from './last-records.js'
import type { Piece } from './pack.js'
import { findPieces, keepPieces, rememberPieces } from './pieces.js'
import { partWithoutText } from './screen-part.js'
import type { Reject } from './split-by-trace.js'

const MOST_RECORDS = 10_000
const MOST_MIB = 64
const TOO_LARGE = `A trace holds at most ${MOST_RECORDS} spans and log records, and ${MOST_MIB} MiB apart from repeated history. Past that, only its last spans are kept.`
/** A trace that has grown this long is built again once a period, and not for each arrival. */
const LONG = { batches: 8, records: 200, bytes: MEBIBYTE }
const REBUILD_PERIOD_MS = 2000

/** A row of `SpanBatch`. */
export interface Batch extends BatchContent {
  traceKey: string
  projectId: number
  traceId: string
  conversationKey: string | undefined
  /** Not a column. */
  conversationId?: string
  userHash: string | undefined
  size: number
  withheld: boolean
}

export interface Delivery {
  batches: Batch[]
  reject: Reject
}

interface Held {
  traceKey: string
  size: number
  bytes: number
  /** Those of the batches now sent that it has already. */
  digests: string[]
  isLong: boolean
  withoutText: boolean
  erased: boolean
}

const HELD = `
  SELECT sent.key AS "traceKey", held.size, held.bytes + held.added AS bytes, held.digests,
    held.batches >= ${LONG.batches}
      AND (held.size > ${LONG.records} OR held.bytes + held.history > ${LONG.bytes}) AS "isLong",
    held.withheld OR coalesce((SELECT text <> 'kept' FROM "Trace" WHERE key = sent.key), false)
      AS "withoutText",
    EXISTS (SELECT FROM "Tombstone" WHERE key IN (sent.key, sent.conversation, sent.person) OFFSET 0)
      AS erased
  FROM (SELECT key, conversation, person, array_agg(digest) AS digests
    FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::uuid[]) one(key, conversation, person, digest)
    GROUP BY 1, 2, 3) sent, LATERAL (
    SELECT count(*) AS batches, coalesce(sum(size), 0)::int AS size,
      coalesce(sum(coalesce(bytes, octet_length(parts))), 0)::int AS bytes,
      coalesce(sum("addedBytes"), 0)::int AS added, sum("historyBytes") AS history,
      coalesce(json_agg(digest) FILTER (WHERE digest = ANY(sent.digests)), '[]') AS digests,
      coalesce(bool_or(withheld), false) AS withheld
    FROM "SpanBatch" WHERE "traceKey" = sent.key
  ) held`

const COLUMNS = `"traceKey", digest, "projectId", "traceId", "conversationKey", "userHash", size,
  withheld, "overLimit", bytes, "historyBytes", "addedBytes", refs, parts`

// The lock keeps a waiting job from running before this commits.
const NOT_WAITING = `
  SELECT key FROM unnest($4::uuid[]) key WHERE NOT EXISTS (
    SELECT FROM "Job" WHERE kind = 'normalize' AND "runAt" = $5::timestamptz AND entries ? key::text
    FOR SHARE SKIP LOCKED)`

// Replicas insert pieces in one order, so that they cannot deadlock.
const STORE = `
  WITH pieces AS (
    INSERT INTO "SpanPiece" ("scopeKey", key, refs, packed)
    SELECT "scopeKey", key, refs, decode(packed, 'base64')
    FROM json_to_recordset($3::json) AS piece("scopeKey" uuid, key bigint, refs bigint[], packed text)
    ORDER BY 1, 2
    ON CONFLICT DO NOTHING
  ),
  stored AS (
    INSERT INTO "SpanBatch" (${COLUMNS}, packed, "receivedAt")
    SELECT ${COLUMNS}, decode(packed, 'base64'), $2::timestamptz
    FROM json_to_recordset($1::json) AS batch("traceKey" uuid, digest uuid, "projectId" int,
      "traceId" text, "conversationKey" uuid, "userHash" text, size int, withheld boolean,
      "overLimit" boolean, bytes int, "historyBytes" int, "addedBytes" int, refs bigint[],
      parts text, packed text)
    ON CONFLICT DO NOTHING
    RETURNING "traceKey"
  ),
  later AS (${enqueueSelected('normalize', NOT_WAITING, '$5')})
  ${enqueueSelected('normalize', 'SELECT DISTINCT "traceKey" FROM stored WHERE "traceKey" <> ALL($4::uuid[])', '$2')}`

const DROP_OLDER_PAST_LIMIT = `
  DELETE FROM "SpanBatch" WHERE "traceKey" = $1 AND digest IN (
    SELECT digest FROM "SpanBatch" WHERE "traceKey" = $1 AND "overLimit"
    ORDER BY "receivedAt" DESC OFFSET ${LAST_KEPT - 1})`

export async function storeBatches(db: Database, deliveries: Delivery[], now: Date): Promise<void> {
  const batches = deliveries.flatMap((delivery) => delivery.batches)
  const refused = await inBatchTransaction(db.pool, (sql) => writeBatches(sql, batches, now))
  for (const delivery of deliveries) {
    for (const batch of delivery.batches) {
      if (refused.has(batch)) delivery.reject(TOO_LARGE, batch.size)
    }
  }
}

const scopeOf = ({ conversationKey, traceKey }: Batch) => conversationKey ?? traceKey

/** Returns those that are past their trace's limit. */
async function writeBatches(sql: Sql, batches: Batch[], now: Date): Promise<Set<Batch>> {
  await keepPieces(sql)
  const traces = await readHeld(sql, batches)
  const known = await findPieces(
    sql,
    batches.map((batch) => ({ scopeKey: scopeOf(batch), refs: [...batch.pieces.keys()] })),
  )
  const rows: object[] = []
  const pieces: object[] = []
  const pieceRow = pieceRowMaker()
  const refused = new Set<Batch>()
  const long = new Set<string>()
  for (const sent of batches) {
    const held = traces.get(sent.traceKey)
    if (!held || held.erased || held.digests.includes(sent.digest)) continue
    if (held.isLong) long.add(sent.traceKey)
    const batch = held.withoutText && !sent.withheld ? withoutText(sent) : sent
    const scopeKey = scopeOf(batch)
    const added = [...batch.pieces].filter(([key]) => !known.has(scopeKey + key))
    const addedLength = added.reduce((sum, [, { text }]) => sum + text.length, 0)
    const addedBytes = Math.min(addedLength, batch.historyBytes)
    const [size, bytes] = [held.size + batch.size, held.bytes + batch.bytes + addedBytes]
    if (size > MOST_RECORDS || bytes > MOST_MIB * MEBIBYTE) {
      refused.add(sent)
      rows.push(rowPastLimit(batch))
      continue
    }
    Object.assign(held, { size, bytes })
    rows.push(batchRow(batch, addedBytes))
    rememberPieces(scopeKey, batch.pieces)
    for (const [key, piece] of added) {
      known.add(scopeKey + key)
      pieces.push(pieceRow(scopeKey, key, piece))
    }
  }
  const dropped = batches
    .filter(({ traceKey }) => traces.get(traceKey)?.erased)
    .map(({ projectId, traceKey, conversationId }) => ({ projectId, traceKey, conversationId }))
  await enqueue(sql, 'erase-dropped', dropped, now)
  for (const traceKey of new Set([...refused].map((batch) => batch.traceKey))) {
    await sql.query(DROP_OLDER_PAST_LIMIT, [traceKey])
  }
  const periodEnd = new Date((Math.floor(+now / REBUILD_PERIOD_MS) + 1) * REBUILD_PERIOD_MS)
  await sql.query(STORE, [JSON.stringify(rows), now, JSON.stringify(pieces), [...long], periodEnd])
  return refused
}

function withoutText(batch: Batch): Batch {
  const bare = packBatch(unpackBatch(batch).map(partWithoutText))
  return { ...batch, ...bare, digest: batch.digest, withheld: true }
}

function batchRow({ pieces: _pieces, packed, refs, ...batch }: Batch, addedBytes: number) {
  const base64 = Buffer.from(packed).toString('base64')
  return { ...batch, packed: base64, refs: refs[0] && refs, addedBytes, overLimit: false }
}

/** It uses no pieces, so that a later one can take its place. */
function rowPastLimit(batch: Batch) {
  const parts = JSON.stringify(lastRecords(unpackBatch(batch)))
  const empty = { packed: null, refs: null, bytes: null, historyBytes: 0, size: 0 }
  return { ...batchRow(batch, 0), ...empty, parts, overLimit: true }
}

/** Each new conversation brings the policy and the tools again, and they are compressed once. */
function pieceRowMaker() {
  const compressed = new Map<string, { text: string; packed: string }>()
  return (scopeKey: string, key: string, { text, refs }: Piece) => {
    if (!text) return { scopeKey, key, refs }
    const known = compressed.get(key)
    const packed = known?.text === text ? known.packed : compress(text).toString('base64')
    compressed.set(key, { text, packed })
    return { scopeKey, key, packed }
  }
}

/** What is known of each trace already. One part can name the tenant or the user for them all. */
async function readHeld(sql: Sql, batches: Batch[]): Promise<Map<string, Held>> {
  const { rows } = await sql.query<Held>(HELD, [
    batches.map(({ traceKey }) => traceKey),
    batches.map(({ conversationKey }) => conversationKey),
    batches.map(({ userHash }) => userHash),
    batches.map(({ digest }) => digest),
  ])
  const withheld = new Set(batches.flatMap((batch) => (batch.withheld ? batch.traceKey : [])))
  const traces = new Map<string, Held>()
  for (const row of rows) {
    const other = traces.get(row.traceKey)
    if (other?.erased) continue
    traces.set(row.traceKey, {
      ...row,
      digests: [...row.digests, ...(other?.digests ?? [])],
      withoutText: row.withoutText || withheld.has(row.traceKey),
    })
  }
  return traces
}
