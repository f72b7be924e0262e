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

const WAITING_FEEDBACK = `
  SELECT "traceKey" AS key FROM "Straggler" straggler
  WHERE "projectId" = $1 AND NOT EXISTS (SELECT FROM "Trace" WHERE key = straggler."traceKey")
    AND EXISTS (SELECT FROM "Event" WHERE "traceKey" = straggler."traceKey"
                AND data->>'conversationId' = ANY($2::text[]) OFFSET 0)`

/** The keys of a user's conversations and of every turn in them. */
export async function findKeys(sql: Sql, projectId: number, userHash: string): Promise<string[]> {
  const named = await sql.query<Found>(tracesWhere('"userHash" = $1'), [userHash])
  const namedKeys = named.rows.map(({ key }) => key)
  // One span may name the user, and another the conversation.
  const { rows: own } = await sql.query<Found>(
    `SELECT key, "conversationKey", "conversationId" FROM "Trace" WHERE key = ANY($1::uuid[])
     UNION
     SELECT "traceKey", "conversationKey", NULL FROM "SpanBatch" WHERE "traceKey" = ANY($1::uuid[])`,
    [namedKeys],
  )
  const ids = [...new Set(own.flatMap(({ conversationId }) => conversationId ?? []))]
  const conversations = [
    ...new Set(own.flatMap(({ conversationKey }) => conversationKey ?? [])),
    ...ids.map((id) => conversationKeyOf(projectId, 'browser', id)),
  ]
  const turns = await sql.query<Found>(tracesWhere('"conversationKey" = ANY($1::uuid[])'), [
    conversations,
  ])
  const waiting = await sql.query<{ key: string }>(WAITING_FEEDBACK, [projectId, ids])
  const others = [...turns.rows, ...waiting.rows].map(({ key }) => key)
  const aliases = await findAliases(sql, 'traceKey', [...namedKeys, ...others])
  const aliasKeys = aliases.map(({ key }) => key)
  return [...new Set([...namedKeys, ...conversations, ...others, ...aliasKeys])]
}
