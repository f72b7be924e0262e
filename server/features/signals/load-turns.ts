import type { Sql } from '../../platform/database/types.js'
import { readEvents } from '../events/index.js'
import { findNeighbours } from '../traces/index.js'
import type { Turn, TurnScore, TurnTrace } from './turn.js'

type Place = { previous?: string; next?: string }

/**
 * The turns with these keys. With `reach` 1, also the turns beside them, whose signals a change to
 * these may alter.
 */
export async function loadTurns(sql: Sql, keys: string[], reach: 0 | 1): Promise<Turn[]> {
  const places = new Map<string, Place>(keys.map((key) => [key, {}]))
  const held = new Set<string>()
  for (const { key, before, after } of await findNeighbours(sql, keys, reach + 1)) {
    places.set(key, { previous: before[0], next: after[0] })
    if (reach && before[0]) places.set(before[0], { previous: before[1], next: key })
    if (reach && after[0]) places.set(after[0], { previous: key, next: after[1] })
    for (const neighbour of [key, ...before, ...after]) held.add(neighbour)
  }

  const traces = await readTurnTraces(sql, [...held])
  const events = await readEvents(sql, [...places.keys()])
  const scores = await readScores(
    sql,
    [...places.keys()].filter((key) => held.has(key)),
  )
  return [...places].map(([key, { previous, next }]) => ({
    key,
    trace: traces.get(key) ?? null,
    events: events.get(key) ?? [],
    scores: scores.get(key) ?? [],
    previous: traces.get(previous ?? '') ?? null,
    next: traces.get(next ?? '') ?? null,
  }))
}

async function readTurnTraces(sql: Sql, keys: string[]): Promise<Map<string, TurnTrace>> {
  if (keys.length === 0) return new Map()
  const { rows } = await sql.query<TurnTrace>(
    `SELECT key, "projectId", id, environment, source <> 'browser' AS verified,
            date_part('epoch', "startedAt") * 1000 AS "startedAt",
            date_part('epoch', "occurredAt") * 1000 AS "occurredAt",
            "latencyMs", model, question, answer, steps, text = 'expired' AS expired,
            segments, "conversationKey", "finishReason", "hasModelStep", "historyKey",
            "historyLength", details - '{tools,rootInput,rootOutput,prompt,reasoning}'::text[] AS details
     FROM "Trace" WHERE key = ANY($1::uuid[])`,
    [keys],
  )
  return new Map(rows.map((trace) => [trace.key, trace]))
}

async function readScores(sql: Sql, keys: string[]): Promise<Map<string, TurnScore[]>> {
  if (keys.length === 0) return new Map()
  const { rows } = await sql.query<{ traceKey: string; scores: TurnScore[] }>(
    `SELECT "traceKey", jsonb_agg(
       jsonb_build_object('id', id, 'name', name, 'value', value, 'label', label) ORDER BY id
     ) AS scores
     FROM "Score" WHERE "traceKey" = ANY($1::uuid[]) GROUP BY 1`,
    [keys],
  )
  return new Map(rows.map(({ traceKey, scores }) => [traceKey, scores]))
}
