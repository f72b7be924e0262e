// `SpanPiece`: a piece lives while a batch of its conversation leads to it.
import { LRUCache } from 'lru-cache'
import type { Sql } from '../../../platform/database/types.js'
import { MEBIBYTE } from '../../../platform/http/json-body.js'
import { expand } from './batch.js'
import type { Piece, Pieces } from './pack.js'

const SCOPE = 'coalesce("conversationKey", "traceKey")'

// An erasure locks the tombstones and then the pieces. The other order would deadlock with it.
const lockPieces = (mode: '' | '_shared') => `
  LOCK TABLE "Tombstone" IN ACCESS SHARE MODE;
  SELECT pg_advisory_xact_lock${mode}(hashtext('span-pieces'))`

/**
 * A trace is built moments after its spans came, from pieces that this process has just seen. Only
 * a stored batch leads to one, so none shows after an erasure, and each is soon forgotten.
 */
const recent = new LRUCache<string, Piece>({
  maxSize: 16 * MEBIBYTE,
  sizeCalculation: ({ text }) => text.length + 200,
  ttl: 10_000,
  ttlAutopurge: true,
})

export function rememberPieces(scopeKey: string, pieces: Pieces): void {
  for (const [key, piece] of pieces) {
    if (piece.text && !recent.has(scopeKey + key)) recent.set(scopeKey + key, piece)
  }
}

/** A piece that this transaction finds stored stays until it ends. */
export async function keepPieces(sql: Sql): Promise<void> {
  await sql.query(lockPieces('_shared'))
}

export interface Wanted {
  scopeKey: string
  refs: string[]
}

function columnsOf(wanted: Wanted[]): [string[], string[]] {
  const byScope = new Map<string, Set<string>>()
  for (const { scopeKey, refs } of wanted) {
    const keys = byScope.get(scopeKey) ?? new Set()
    for (const key of refs) keys.add(key)
    byScope.set(scopeKey, keys)
  }
  return [
    [...byScope].flatMap(([scopeKey, keys]) => Array.from(keys, () => scopeKey)),
    [...byScope.values()].flatMap((keys) => [...keys]),
  ]
}

const pieceAt = (place: string, columns: string) => `LATERAL (
  SELECT ${columns} FROM "SpanPiece" WHERE "scopeKey" = ${place}.scope AND key = ${place}.key LIMIT 1)`

/** Those that are stored, each as its scope and its key joined. */
export async function findPieces(sql: Sql, wanted: Wanted[]): Promise<Set<string>> {
  const columns = columnsOf(wanted)
  if (columns[0].length === 0) return new Set()
  const { rows } = await sql.query<{ found: string[] | null }>(
    `SELECT json_agg(scope::text || key) AS found
     FROM unnest($1::uuid[], $2::bigint[]) wanted(scope, key), ${pieceAt('wanted', '1')} piece`,
    columns,
  )
  return new Set(rows[0]?.found)
}

const reachedFrom = (start: string) => `
  WITH RECURSIVE reached(scope, key) AS (
    ${start}
    UNION
    SELECT scope, unnest(refs) FROM reached, ${pieceAt('reached', 'refs')} piece
  )`

/** These pieces and all that they lead to, by scope. */
export async function readPieces(
  sql: Sql,
  wanted: Wanted[],
  mayRecall: boolean,
): Promise<Map<string, Pieces>> {
  const scopes = new Map<string, Pieces>()
  function add(scopeKey: string, key: string, piece: Piece): void {
    const pieces: Pieces = scopes.get(scopeKey) ?? new Map()
    scopes.set(scopeKey, pieces.set(key, piece))
  }

  const unseen = wanted.map(({ scopeKey, refs }) => ({
    scopeKey,
    refs: refs.filter((key) => {
      const piece = mayRecall && recent.get(scopeKey + key)
      if (piece) add(scopeKey, key, piece)
      return !piece
    }),
  }))
  const columns = columnsOf(unseen)
  if (columns[0].length === 0) return scopes
  const { rows } = await sql.query<{ scope: string; key: string; refs: string[]; packed: string }>(
    `${reachedFrom('SELECT * FROM unnest($1::uuid[], $2::bigint[])')}
     SELECT scope, key::text, to_json(refs::text[]) AS refs, encode(packed, 'base64') AS packed
     FROM reached, ${pieceAt('reached', 'refs, packed')} piece`,
    columns,
  )
  for (const { scope, key, refs, packed } of rows) {
    add(scope, key, { refs: refs ?? [], text: packed ? expand(Buffer.from(packed, 'base64')) : '' })
  }
  return scopes
}

const DELETE_UNREACHED = `
  ${reachedFrom(`SELECT ${SCOPE}, unnest(refs) FROM "SpanBatch"
    WHERE "conversationKey" = ANY($1::uuid[]) OR "traceKey" = ANY($1::uuid[])`)}
  DELETE FROM "SpanPiece"
  WHERE "scopeKey" = ANY($1::uuid[]) AND ("scopeKey", key) NOT IN (TABLE reached)`

/**
 * Deletes the pieces that only these traces' batches use, for a transaction that goes on to delete
 * the batches or to take their text out.
 */
export async function releasePieces(sql: Sql, traceKeys: string[]): Promise<void> {
  if (traceKeys.length === 0) return
  await sql.query(lockPieces(''))
  const { rows } = await sql.query<{ scope: string }>(
    `UPDATE "SpanBatch" SET refs = NULL WHERE "traceKey" = ANY($1::uuid[]) AND refs IS NOT NULL
     RETURNING ${SCOPE} AS scope`,
    [traceKeys],
  )
  if (rows.length > 0)
    await sql.query(DELETE_UNREACHED, [[...new Set(rows.map((row) => row.scope))]])
}
