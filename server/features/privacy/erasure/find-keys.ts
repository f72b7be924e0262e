import type pg from 'pg'
import { shortStep } from '../../../platform/database/short-step.js'
import type { Sql } from '../../../platform/database/types.js'
import { conversationKeyOf, findAliases } from '../../traces/index.js'

interface Found {
  key: string
  conversationKey: string | null
  conversationId: string | null
}

/** Spans that wait to be normalized have no trace yet. */
function tracesWhere(condition: string): string {
  return `
    SELECT key, "conversationKey", "conversationId" FROM "Trace" WHERE ${condition}
    UNION
    SELECT "traceKey", "conversationKey", NULL FROM "SpanBatch" WHERE ${condition}`
}

/** Feedback whose trace has not come. */
const waitingWhere = (condition: string) => `
  SELECT "traceKey" AS key FROM "Straggler" straggler
  WHERE "projectId" = $1 AND NOT EXISTS (SELECT FROM "Trace" WHERE key = straggler."traceKey")
    AND EXISTS (SELECT FROM "Event" WHERE "traceKey" = straggler."traceKey" AND ${condition} OFFSET 0)`

const USER_SEGMENT = '^(end|app)?[._-]?(user|customer|member|visitor)[._-]?(id|name)?$|^uid$'

// The monitor knows the segments' names, so a project with no such segment is not searched.
const USER_SEGMENTS = `
  SELECT DISTINCT name FROM "SegmentValue",
    LATERAL (SELECT CASE WHEN segment LIKE '%:ignored' THEN value ELSE segment END) named(name)
  WHERE "projectId" = $1 AND name ~* '${USER_SEGMENT}'`

const TRACES_A_STEP = 2000
const SEARCH_STEP = `
  SELECT max(key::text COLLATE "C") AS last, coalesce(array_agg(key::text) FILTER (
    WHERE "projectId" = $1 AND "userHash" IS NULL
      AND EXISTS (SELECT FROM unnest($3::text[]) name WHERE segments->>name = $2)), '{}') AS keys
  FROM (SELECT key, "projectId", "userHash", segments FROM "Trace"
        WHERE key > $4::uuid ORDER BY key LIMIT ${TRACES_A_STEP}) step`

/** The traces that name their user only in a segment. */
export async function tracesWithUserSegment(pool: pg.Pool, projectId: number, userId: string) {
  const segments = await pool.query<{ name: string }>(USER_SEGMENTS, [projectId])
  const names = segments.rows.map(({ name }) => name)
  const keys: string[] = []
  let after: string | null | undefined = '00000000-0000-0000-0000-000000000000'
  while (after && names.length > 0) {
    const values: unknown[] = [projectId, userId, names, after]
    const { rows } = await shortStep(pool, () =>
      pool.query<{ last: string | null; keys: string[] }>(SEARCH_STEP, values),
    )
    keys.push(...(rows[0]?.keys ?? []))
    after = rows[0]?.last
  }
  return keys
}

/** The keys of a user's conversations and of every turn in them. */
export async function findKeys(
  sql: Sql,
  projectId: number,
  { userId, userHash }: { userId: string; userHash: string },
  knownKeys: string[],
): Promise<string[]> {
  const named = await sql.query<Found>(tracesWhere('"userHash" = $1'), [userHash])
  const voted = await sql.query<{ key: string }>(waitingWhere(`data->>'voter' = $2`), [
    projectId,
    userId,
  ])
  const namedKeys = [...knownKeys, ...[...named.rows, ...voted.rows].map(({ key }) => key)]
  // One span may name the user, and another the conversation.
  const { rows: own } = await sql.query<Found>(
    `SELECT key, "conversationKey", "conversationId" FROM "Trace" WHERE key = ANY($1::uuid[])
     UNION
     SELECT "traceKey", "conversationKey", NULL FROM "SpanBatch" WHERE "traceKey" = ANY($1::uuid[])`,
    [namedKeys],
  )
  const ids = [...new Set(own.flatMap(({ conversationId }) => conversationId ?? []))]
  const conversations = own.flatMap(({ conversationKey }) => conversationKey ?? [])
  const others = await keysOfConversations(sql, projectId, ids, conversations)
  return withAliases(sql, [...namedKeys, ...others])
}

export async function withAliases(sql: Sql, keys: string[]): Promise<string[]> {
  const aliases = await findAliases(sql, 'traceKey', keys)
  return [...new Set([...keys, ...aliases.map(({ key }) => key)])]
}

/** The keys of these conversations, of their turns, and of the feedback that waits for a turn. */
export async function keysOfConversations(
  sql: Sql,
  projectId: number,
  ids: string[],
  keys = ids.map((id) => conversationKeyOf(projectId, 'backend', id)),
): Promise<string[]> {
  const conversations = [
    ...new Set([...keys, ...ids.map((id) => conversationKeyOf(projectId, 'browser', id))]),
  ]
  if (conversations.length === 0) return []
  const turns = await sql.query<Found>(tracesWhere('"conversationKey" = ANY($1::uuid[])'), [
    conversations,
  ])
  const waiting = await sql.query<{ key: string }>(
    waitingWhere(`data->>'conversationId' = ANY($2::text[])`),
    [projectId, ids],
  )
  return [...conversations, ...[...turns.rows, ...waiting.rows].map(({ key }) => key)]
}
