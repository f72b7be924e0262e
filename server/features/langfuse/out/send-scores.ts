import { MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Sql } from '../../../platform/database/types.js'
import { post, Refused, TryLater } from '../../../platform/outbox/index.js'
import type { Entry, Letter, Outcome } from '../../../platform/outbox/index.js'
import { DESTINATION, langfuseOf, type Langfuse } from '../connection.js'
import { deliverScores, type WireScore } from './deliver-scores.js'
import { lockScores, SEND_SCORES, type ScoreRow } from './plan-scores.js'
import { digestOf, readStandingScores, SCORE_KINDS, slotOf } from './standing-scores.js'
import type { StandingScore } from './standing-scores.js'

export const DELETE_SCORE = 'delete-score'

const MOST_SCORES = 100
const MOST_BYTES = 900_000
/** Langfuse allows few deletions, so a score that no longer stands is overwritten with this. */
const WITHDRAWN = 'withdrawn'
/** Langfuse queues writes, and a deletion must not overtake one. */
export const DELETE_AFTER_MS = 15 * MINUTE_MS
const AT_ONCE = { again: { afterMs: 0 } }

/** All that wait in one budget, or one score that a batch had rejected. */
type Selection = { verified?: boolean; id?: string }

interface Parcel {
  row: ScoreRow
  digest: string | null
  wire: WireScore
}

export async function sendScores(context: Context, entry: Entry<Selection>): Promise<Outcome> {
  const { projectId, payload } = entry
  const { pool } = context.db
  const langfuse = await langfuseOf(context, projectId)
  if (!langfuse) return
  const parcels = await pack(pool, await readWaiting(pool, entry, langfuse))
  if (parcels.length > 0) {
    const wires = parcels.map(({ wire }) => wire)
    const rejections = await deliverScores(context, projectId, langfuse, wires)
    if (!rejections) return AT_ONCE
    const ownRejection = rejections.get(payload.id ?? '')
    if (ownRejection) throw ownRejection
    const now = context.clock.now()
    await inBatchTransaction(pool, (sql) => record(sql, projectId, parcels, rejections, now))
  }
  if (!payload.id && (await readWaiting(pool, entry, langfuse)).length > 0) return AT_ONCE
}

async function readWaiting(sql: Sql, entry: Entry<Selection>, langfuse: Langfuse) {
  const { id, verified } = entry.payload
  const kinds = Object.entries(SCORE_KINDS).filter(([, setting]) => langfuse.settings[setting])
  const { rows } = await sql.query<ScoreRow>(
    `SELECT * FROM "LangfuseScore"
     WHERE "projectId" = $1 AND "langfuseProjectId" = $2 AND kind = ANY($3::text[])
       AND ${id ? 'id = $4' : 'pending AND verified = $4'}
     ORDER BY "timestamp" LIMIT ${MOST_SCORES}`,
    [entry.projectId, langfuse.langfuseProjectId, kinds.map(([kind]) => kind), id ?? verified],
  )
  return rows
}

/** As many as fit in one request, in the words that stand now. */
async function pack(sql: Sql, rows: ScoreRow[]): Promise<Parcel[]> {
  const standing = await readStandingScores(sql, [...new Set(rows.map((row) => row.traceKey))])
  const parcels: Parcel[] = []
  let bytes = 0
  for (const row of rows) {
    const score = standing.get(slotOf(row))
    if (!score && !row.tried) {
      const forget = 'DELETE FROM "LangfuseScore" WHERE id = $1 AND edition = $2'
      await sql.query(forget, [row.id, row.edition])
      continue
    }
    const wire = wireOf(row, score)
    bytes += Buffer.byteLength(JSON.stringify(wire))
    if (bytes > MOST_BYTES && parcels.length > 0) break
    parcels.push({ row, digest: digestOf(score), wire })
  }
  const tried = await sql.query<{ id: string }>(
    'UPDATE "LangfuseScore" SET tried = true WHERE id = ANY($1::text[]) RETURNING id',
    [parcels.map(({ row }) => row.id)],
  )
  // The others have been erased since they were read.
  return parcels.filter(({ row }) => tried.rows.some(({ id }) => id === row.id))
}

function wireOf(row: ScoreRow, score: StandingScore | undefined): WireScore {
  const isCorrection = row.kind === 'correction'
  return {
    id: row.id,
    timestamp: row.timestamp.toISOString(),
    traceId: row.traceId,
    environment: row.environment,
    name: isCorrection ? 'output' : `tellback.${row.kind}`,
    dataType: isCorrection ? 'CORRECTION' : 'CATEGORICAL',
    value: score?.value ?? WITHDRAWN,
    // Langfuse keeps the old comment when there is none.
    comment: score?.comment || (row.tried ? '' : undefined),
    metadata: { verified: row.verified },
  }
}

async function record(
  sql: Sql,
  projectId: number,
  parcels: Parcel[],
  rejections: Map<string, Error>,
  now: Date,
): Promise<void> {
  await lockScores(sql, projectId)
  const sent = parcels.map(({ row: { id, edition }, digest }) => ({ id, edition, digest }))
  const { rows } = await sql.query<ScoreRow>(
    `UPDATE "LangfuseScore" score SET pending = false, digest = sent.digest
     FROM jsonb_to_recordset($1::jsonb) AS sent(id text, edition int, digest uuid)
     WHERE (score.id, score.edition) = (sent.id, sent.edition) RETURNING score.*`,
    [JSON.stringify(sent)],
  )
  const letterFor = (kind: string, { id, verified }: ScoreRow): Letter => {
    const urgency = verified ? 'background' : 'unverified'
    return { projectId, destination: DESTINATION, kind, key: id, payload: { id }, urgency }
  }
  const alone = rows.filter(({ id }) => rejections.has(id))
  // Any word would read as a corrected answer. A later correction gets a new id.
  const deleted = rows.filter(
    ({ id, kind, digest }) => kind === 'correction' && !digest && !rejections.has(id),
  )
  await sql.query('DELETE FROM "LangfuseScore" WHERE id = ANY($1::text[])', [
    deleted.map(({ id }) => id),
  ])
  const runAt = new Date(now.getTime() + DELETE_AFTER_MS)
  const letters = [
    ...alone.map((row) => ({ ...letterFor(SEND_SCORES, row), traceKey: row.traceKey })),
    ...deleted.map((row) => ({ ...letterFor(DELETE_SCORE, row), runAt })),
  ]
  await post(sql, letters, now)
}

export async function deleteScore(
  context: Context,
  entry: Entry<{ repeat?: boolean }>,
): Promise<Outcome> {
  const langfuse = await langfuseOf(context, entry.projectId)
  try {
    await langfuse?.call((api) => api.legacy.scoreV1.delete(entry.key))
  } catch (error) {
    // Deletions have a daily limit of their own, which must not pause everything else.
    if (error instanceof TryLater && error.retryAfterMs)
      return { again: { afterMs: error.retryAfterMs } }
    if (!(error instanceof Refused && error.status === 404)) throw error
  }
  // An erasure does not wait, so it may have overtaken a write.
  if (entry.payload.repeat) return { again: { payload: {}, afterMs: DELETE_AFTER_MS } }
}
