import { isJudgeScore, type ScoreInput } from '../../contract/traces.js'
import type { Sql } from '../../platform/database/types.js'
import { enqueueSelected } from '../../platform/jobs/enqueue.js'
import type { Alias } from './aliases.js'
import { traceKeyOf } from './keys.js'

const STORE = `
  WITH stored AS (
    INSERT INTO "Score" SELECT * FROM jsonb_populate_recordset(NULL::"Score", $1::jsonb) incoming
    WHERE NOT EXISTS (SELECT FROM "Tombstone" WHERE key = incoming."traceKey")
    ON CONFLICT ("traceKey", id) DO UPDATE
      SET name = EXCLUDED.name, value = EXCLUDED.value, label = EXCLUDED.label,
          comment = EXCLUDED.comment, "samplingRate" = EXCLUDED."samplingRate"
    RETURNING "traceKey"
  )
  ${enqueueSelected('derive', 'SELECT DISTINCT "traceKey" FROM stored', '$2')}`

/** Takes masked scores. The same id on the same trace replaces, and the trace may come later. */
export async function writeScores(sql: Sql, projectId: number, scores: ScoreInput[], now: Date) {
  if (scores.length === 0) return
  const rows = new Map<string, object>()
  for (const { id, traceId, name, value, label, comment, samplingRate } of scores) {
    if (isJudgeScore(id) || isJudgeScore(name)) continue
    const traceKey = traceKeyOf(projectId, traceId)
    const outcome = typeof value === 'string' ? { label: value } : { label, value: numberOf(value) }
    const row = { traceKey, id, projectId, traceId, name, comment, receivedAt: now, ...outcome }
    rows.set(traceKey + id, { ...row, samplingRate: samplingRate ?? 1 })
  }
  await sql.query(STORE, [JSON.stringify([...rows.values()]), now])
}

export async function deleteScores(
  sql: Sql,
  scores: { traceKey: string; id: string }[],
  now: Date,
) {
  if (scores.length === 0) return
  await sql.query(
    `WITH gone AS (
       DELETE FROM "Score" WHERE ("traceKey", id) IN (SELECT * FROM unnest($1::uuid[], $2::text[]))
       RETURNING "traceKey")
     ${enqueueSelected('derive', 'SELECT DISTINCT "traceKey" FROM gone', '$3')}`,
    [scores.map(({ traceKey }) => traceKey), scores.map(({ id }) => id), now],
  )
}

// The lock keeps a reason from being written just after its trace is erased or loses its text.
const STORE_JUDGED = `
  WITH stored AS (
    INSERT INTO "Score" ("traceKey", id, "projectId", "traceId", name, value, comment, "samplingRate", judge, "receivedAt")
    SELECT key, $2, "projectId", id, $2, $3, $4, $5, $6, $7
    FROM "Trace" WHERE key = $1 AND text = 'kept' FOR SHARE
    ON CONFLICT ("traceKey", id) DO UPDATE
      SET value = EXCLUDED.value, comment = EXCLUDED.comment, judge = EXCLUDED.judge,
          "samplingRate" = EXCLUDED."samplingRate"
    RETURNING "traceKey"
  )
  ${enqueueSelected('derive', 'SELECT "traceKey" FROM stored', '$7')}`

interface JudgeScore {
  traceKey: string
  name: string
  value: number
  comment: string
  samplingRate: number
  judge: string
}

export async function writeJudgeScore(sql: Sql, score: JudgeScore, now: Date): Promise<void> {
  const { traceKey, name, value, comment, samplingRate, judge } = score
  await sql.query(STORE_JUDGED, [traceKey, name, value, comment, samplingRate, judge, now])
}

function numberOf(value: number | boolean | null): number | null {
  return value === null ? null : Number(value)
}

const MOVE = `
  WITH moved AS (
    DELETE FROM "Score" score
    USING json_to_recordset($1::json) AS alias(key uuid, "traceKey" uuid), "Trace" trace
    WHERE score."traceKey" = alias.key AND trace.key = alias."traceKey"
    RETURNING trace.key, score.id, score."projectId", trace.id AS "traceId", name, value, label,
      CASE WHEN trace.text = 'kept' THEN comment END AS comment, score."samplingRate", score."receivedAt"
  )
  INSERT INTO "Score"
    ("traceKey", id, "projectId", "traceId", name, value, label, comment, "samplingRate", "receivedAt")
  SELECT DISTINCT ON (key, id) * FROM moved ORDER BY key, id, "receivedAt" DESC
  ON CONFLICT ("traceKey", id) DO UPDATE
    SET name = EXCLUDED.name, value = EXCLUDED.value, label = EXCLUDED.label,
        comment = EXCLUDED.comment, "samplingRate" = EXCLUDED."samplingRate"`

/** Gives each trace the scores that named it by an alias. */
export async function moveScores(sql: Sql, aliases: Alias[]): Promise<void> {
  await sql.query(MOVE, [JSON.stringify(aliases)])
}
