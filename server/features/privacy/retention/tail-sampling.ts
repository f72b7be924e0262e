import type { RetentionSettings } from '../../../contract/privacy.js'
import type { Sql } from '../../../platform/database/types.js'
import { JUDGE_MODEL } from '../../runs/index.js'
import { CONVERSATIONS, turnHas } from './conversations.js'

const AWAITS_A_JUDGE = `EXISTS (
  SELECT FROM "Outbox" WHERE "traceKey" = turns.key AND destination = '${JUDGE_MODEL}' OFFSET 0)`

// A conversation with a recent turn is left for now: the walk comes to that turn later.
const UNREMARKABLE = `
  WITH ${CONVERSATIONS}
  SELECT unnest(array_agg(turns.key) FILTER (WHERE trace.text = 'kept')) AS key
  FROM turns, LATERAL (SELECT * FROM "Trace" WHERE key = turns.key LIMIT 1) trace
  GROUP BY whole
  HAVING NOT bool_or(
    trace."receivedAt" >= $2 OR trace."sampleRank" < $3::float8
    OR coalesce(trace.segments->>'route' = ANY($4::text[]), false)
    OR ${turnHas('Signal')} OR ${turnHas('Score')} OR ${AWAITS_A_JUDGE})`

/** Every turn of those of these traces' conversations that tail sampling has no reason to keep. */
export async function unremarkableTurns(
  sql: Sql,
  keys: string[],
  quietSince: Date,
  { sampleShare, highRiskRoutes }: RetentionSettings,
): Promise<string[]> {
  if (keys.length === 0) return []
  // Ranks are spread evenly over the signed 32-bit integers.
  const rankBound = (sampleShare - 0.5) * 2 ** 32
  const { rows } = await sql.query<{ key: string }>(UNREMARKABLE, [
    keys,
    quietSince,
    rankBound,
    highRiskRoutes,
  ])
  return rows.map(({ key }) => key)
}

/** While work from before this time is waiting, a trace may have signals that do not show yet. */
export async function isBehind(sql: Sql, time: Date): Promise<boolean> {
  const { rows } = await sql.query(
    'SELECT FROM "Job" WHERE NOT delayed AND NOT "setAside" AND "runAt" < $1 LIMIT 1',
    [time],
  )
  return rows.length > 0
}
