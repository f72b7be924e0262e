import type { Trace } from '../../../generated/prisma/client.js'
import type { Sql } from '../../../platform/database/types.js'
import { traceKeyOf } from '../keys.js'
import { turnsBeside } from '../neighbours.js'
import type { Entry, Marks } from './entries.js'

/** The voter of a file's votes. */
export const FILE_VOTER = 'import'

/** A stored trace that a row may be. */
export interface Held extends Trace {
  /** Empty if no recorded import holds it. */
  marks: Marks[]
  /** Its row in the file that is being imported, if that file already holds it. */
  place: string | null
  /** Another import holds it too. */
  isShared: boolean
  /** It was there before any recorded import held it. */
  predates: boolean
  vote: { value: 'up' | 'down' | 'none'; comment?: string; revision: number } | null
  before: string | null
  after: string | null
}

const ROWS = `"ImportedRow" held WHERE "traceKey" = trace.key AND "scoreId" = ''`

// A trace that this file holds at another place is that other row's, however alike the two are.
const FIND = `
  WITH wanted AS (
    SELECT unnest($2::uuid[]) AS key
    UNION
    SELECT "traceKey" FROM "ImportedRow"
    WHERE "importId" = $1 AND place = ANY($3::text[]) AND "scoreId" = ''
    UNION
    SELECT "traceKey" FROM "ImportedRow" alike
    WHERE name = ANY($4::text[]) AND "importId" <> $1
      AND NOT EXISTS (SELECT FROM "ImportedRow" WHERE "importId" = $1 AND "traceKey" = alike."traceKey" OFFSET 0)
  )
  SELECT trace.*, holders.*,
    (SELECT data FROM "Event"
     WHERE "traceKey" = trace.key AND type = 'vote' AND verified AND data->>'voter' = '${FILE_VOTER}'
     ORDER BY data->'revision' DESC LIMIT 1) AS vote,
    (${turnsBeside('trace', 'before', 1)})[1] AS before,
    (${turnsBeside('trace', 'after', 1)})[1] AS after
  FROM wanted, LATERAL (SELECT * FROM "Trace" WHERE key = wanted.key OFFSET 0) trace, LATERAL (
    SELECT coalesce(json_agg(json_build_object(
        'name', name, 'answerDigest', "answerDigest", 'writtenTime', "writtenTime")), '[]') AS marks,
      min(place) FILTER (WHERE "importId" = $1) AS place,
      coalesce(bool_or("importId" <> $1), false) AS "isShared",
      coalesce(bool_or(predates), true) AS predates
    FROM ${ROWS}) holders
  WHERE trace.source <> 'browser'
  ORDER BY trace.arrival`

/** The traces at these rows' ids, at their places in this file, and of their names in other files. */
export async function findHeld(sql: Sql, projectId: number, importId: number, entries: Entry[]) {
  const turns = entries.flatMap((entry) => entry.turns)
  const { rows } = await sql.query<Held>(FIND, [
    importId,
    turns.map(({ id }) => traceKeyOf(projectId, id)),
    entries.flatMap(({ places }) => places),
    turns.map(({ name }) => name),
  ])
  return rows
}

export interface HeldConversation {
  key: string
  /** The file that is being imported began it or added to it. */
  isOwn: boolean
  userHashes: string[]
}

export async function findConversations(sql: Sql, importId: number, keys: string[]) {
  const { rows } = await sql.query<HeldConversation>(
    `SELECT "conversationKey" AS key,
       bool_or(EXISTS (SELECT FROM ${ROWS} AND "importId" = $1 OFFSET 0)) AS "isOwn",
       array_remove(array_agg(DISTINCT "userHash"), NULL) AS "userHashes"
     FROM "Trace" trace WHERE "conversationKey" = ANY($2::uuid[]) GROUP BY 1`,
    [importId, keys],
  )
  return new Map(rows.map((conversation) => [conversation.key, conversation]))
}

/** Which of these keys an erasure has barred, and which a trace has. */
export async function findUsedKeys(sql: Sql, keys: string[]) {
  const { rows } = await sql.query<{ key: string; isErased: boolean; isTaken: boolean }>(
    `SELECT key,
       EXISTS (SELECT FROM "Tombstone" WHERE key = given.key::uuid OFFSET 0) AS "isErased",
       EXISTS (SELECT FROM "Trace" WHERE key = given.key::uuid AND source <> 'browser' OFFSET 0) AS "isTaken"
     FROM unnest($1::text[]) given(key)`,
    [[...new Set(keys)]],
  )
  return {
    erased: new Set(rows.flatMap(({ key, isErased }) => (isErased ? key : []))),
    taken: new Set(rows.flatMap(({ key, isTaken }) => (isTaken ? key : []))),
  }
}
