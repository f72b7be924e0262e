import { JUDGE_SCORE_PREFIX, type Step, type Tokens } from '../../../contract/traces.js'
import type { Sql } from '../../../platform/database/types.js'
import {
  EVERY_TURN,
  IMPLIED_SEGMENTS,
  OUTCOME_NAMES,
  outcomesOn,
  turnsBeside,
} from '../../traces/index.js'

export type ModelCall = Pick<Step, 'name' | 'model' | 'tokens'>

/** The rows of one answer, without their text. */
export interface Answer {
  projectId: number
  environment: string
  at: number
  selected: boolean
  samplingRate: number
  segments: Record<string, string>
  userHash: string | null
  conversationKey: string | null
  latencyMs: number | null
  model: string | null
  tokens: Tokens
  calls: ModelCall[] | null
  /** Whether each is verified, by kind. */
  signals: Record<string, boolean> | null
  scores: { name: string; value: number; samplingRate: number }[] | null
  reportsOutcome: boolean
  /** Null unless it opens its conversation. */
  outcomes: string[] | null
}

export interface HeldTrace {
  traceKey: string
  /** Null if the trace is gone, or is in no rate. */
  answer: Answer | null
  storedFact: string | null
}

const IMPLIED = [...IMPLIED_SEGMENTS].map(([name, value]) => `'${name}', ${value}`).join()

// An imported chat may have no time to chart it by, and may end with a message that got no answer.
const IS_IN_RATES = `trace."hasModelStep" AND (trace.source <> 'import' OR trace."startedAt" <> 'epoch'
  AND (trace.answer IS NOT NULL OR trace.steps <> '[]' OR trace.text <> 'kept'))`

// A judge sees an uneven sample, so its low scores would make a rate follow the sampling.
const IS_FROM_A_JUDGE = `kind = 'low_score' AND starts_with(coalesce(evidence->>'score', ''), '${JUDGE_SCORE_PREFIX}')`

// Most traces have neither, and sorting nothing costs several times as much as finding that out.
const HAS_SCORE_OR_OUTCOME = `(
  EXISTS (SELECT FROM "Score" WHERE "traceKey" = trace.key OFFSET 0)
  OR EXISTS (SELECT FROM "Event" WHERE "traceKey" = trace.key AND type = 'outcome' OFFSET 0))`

const READ = `
  SELECT wanted.key AS "traceKey",
    (SELECT fact FROM "TraceFact" WHERE "traceKey" = wanted.key) AS "storedFact",
    (SELECT to_json(found) FROM (
      SELECT "projectId", environment, round(date_part('epoch', "occurredAt") * 1000) AS at,
        "fetchedForFeedback" AS selected, "samplingRate", "userHash", "conversationKey",
        "latencyMs", model, tokens,
        jsonb_strip_nulls(jsonb_build_object(${IMPLIED})) || segments AS segments,
        (SELECT json_agg(json_build_object('name', step->'name', 'model', step->'model', 'tokens', step->'tokens'))
         FROM jsonb_array_elements(steps) step WHERE step->>'kind' = 'model') AS calls,
        (SELECT json_object_agg(kind, verified) FROM "Signal"
         WHERE "traceKey" = trace.key AND NOT (${IS_FROM_A_JUDGE})) AS signals,
        CASE WHEN own.outcomes IS NOT NULL THEN
        (SELECT json_agg(json_build_object('name', name, 'value', value, 'samplingRate', score."samplingRate") ORDER BY score.id)
         FROM "Score" score WHERE "traceKey" = trace.key
           AND value IS NOT NULL AND lower(name) NOT IN (${OUTCOME_NAMES})) END AS scores,
        coalesce(own.outcomes <> '{}', false) AS "reportsOutcome",
        CASE WHEN "conversationKey" IS NULL THEN coalesce(own.outcomes, '{}')
             WHEN ${turnsBeside('trace', 'before', 1)} = '{}' THEN ARRAY(${outcomesOn(EVERY_TURN)})
        END AS outcomes
      FROM "Trace" trace, LATERAL (
        SELECT CASE WHEN ${HAS_SCORE_OR_OUTCOME} THEN ARRAY(${outcomesOn('trace.key')}) END AS outcomes
        OFFSET 0) own
      WHERE trace.key = wanted.key AND ${IS_IN_RATES}) found) AS answer
  FROM unnest($1::uuid[]) wanted(key)`

export async function readAnswers(sql: Sql, traceKeys: string[]): Promise<HeldTrace[]> {
  if (traceKeys.length === 0) return []
  return (await sql.query<HeldTrace>(READ, [traceKeys])).rows
}

export async function firstTurnsOf(sql: Sql, conversationKeys: string[]): Promise<string[]> {
  if (conversationKeys.length === 0) return []
  const { rows } = await sql.query<{ key: string }>(
    `SELECT first.key FROM unnest($1::uuid[]) wanted(key), LATERAL (
       SELECT key FROM "Trace" WHERE "conversationKey" = wanted.key
       ORDER BY "startedAt", "historyLength", arrival LIMIT 1) first`,
    [conversationKeys],
  )
  return rows.map(({ key }) => key)
}
