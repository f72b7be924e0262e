import type { Sql } from '../../../platform/database/types.js'
import { post } from '../../../platform/outbox/index.js'
import { DESTINATION } from '../connection.js'
import type { ScoreRow } from './plan-scores.js'
import { DELETE_AFTER_MS, DELETE_SCORE } from './send-scores.js'

/** Forgets these traces' scores, and asks Langfuse to delete those that it may have. */
export async function eraseSentScores(sql: Sql, projectId: number, keys: string[], now: Date) {
  const { rows } = await sql.query<ScoreRow>(
    'DELETE FROM "LangfuseScore" WHERE "traceKey" = ANY($1::uuid[]) RETURNING *',
    [keys],
  )
  const letters = rows
    .filter(({ tried }) => tried)
    .map(({ id, pending, edition, timestamp }) => {
      const isRecent = now.getTime() - timestamp.getTime() < DELETE_AFTER_MS
      const payload = { repeat: pending || edition > 1 || isRecent }
      const urgency = 'background' as const
      return { projectId, destination: DESTINATION, kind: DELETE_SCORE, key: id, payload, urgency }
    })
  await post(sql, letters, now)
}
