import type { Sql } from '../../../platform/database/types.js'
import { openPacked, openPlain } from './batch.js'
import type { PackedPart, Pieces } from './pack.js'
import { readPieces } from './pieces.js'
import type { StoredPart } from './span.js'
import { refsOf, spansPast, unpackParts, type Abridged } from './unpack.js'

export interface StoredBatch {
  traceKey: string
  digest: string
  scopeKey: string
  withheld: boolean
  overLimit: boolean
  parts: PackedPart[]
}

export interface StoredTrace {
  batches: StoredBatch[]
  abridged: Abridged
}

type Row = Omit<StoredBatch, 'parts'> & { parts: string | null; packed: string }

/** Each trace's batches, with as many of its histories chosen as fit in `historyBytes`. */
export async function readStoredBatches(
  sql: Sql,
  traceKeys: string[],
  { historyBytes, order }: { historyBytes: number; order: 'digest' | '"receivedAt", digest' },
): Promise<Map<string, StoredTrace>> {
  const { rows } = await sql.query<Row>(
    `SELECT batch.* FROM unnest($1::uuid[]) wanted(key), LATERAL (
       SELECT "traceKey", digest, coalesce("conversationKey", "traceKey") AS "scopeKey", withheld,
         "overLimit", parts, encode(packed, 'base64') AS packed
       FROM "SpanBatch" WHERE "traceKey" = wanted.key ORDER BY ${order}) batch`,
    [traceKeys],
  )
  const traces = new Map<string, StoredTrace>()
  for (const { parts, packed, ...row } of rows) {
    const trace: StoredTrace = traces.get(row.traceKey) ?? { batches: [], abridged: new Map() }
    const opened = parts === null ? openPacked(Buffer.from(packed, 'base64')) : openPlain(parts)
    trace.batches.push({ ...row, parts: opened })
    traces.set(row.traceKey, trace)
  }
  for (const trace of traces.values()) {
    const parts = trace.batches.flatMap((batch) => batch.parts)
    trace.abridged = spansPast(historyBytes, parts)
  }
  return traces
}

/** The pieces that these traces' batches refer to, by their scope. */
export function readScopes(
  sql: Sql,
  traces: StoredTrace[],
  { mayRecall = false } = {},
): Promise<Map<string, Pieces>> {
  const wanted = traces.flatMap(({ batches, abridged }) =>
    batches.map(({ scopeKey, parts }) => ({ scopeKey, refs: refsOf(parts, abridged) })),
  )
  return readPieces(sql, wanted, mayRecall)
}

export function unpackTrace(
  { batches, abridged }: StoredTrace,
  scopes: Map<string, Pieces>,
): StoredPart[] {
  return batches.flatMap(({ parts, scopeKey }) =>
    unpackParts(parts, scopes.get(scopeKey) ?? new Map(), abridged),
  )
}

/** Fetches what these traces' batches refer to, and gives a function that unpacks one of them. */
export async function batchReader(sql: Sql, traces: StoredTrace[]) {
  const scopes = await readScopes(sql, traces)
  return (trace: StoredTrace) => unpackTrace(trace, scopes)
}
