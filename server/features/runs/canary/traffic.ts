import { randomBytes } from 'node:crypto'
import { DAY_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { enqueueSelected } from '../../../platform/jobs/enqueue.js'
import { conversationKeyOf, traceKeyOf } from '../../traces/index.js'

const CANARY_ENVIRONMENT = 'canary'
const KEPT_MS = 7 * DAY_MS

const trimmed = (text: string) => `btrim(coalesce(${text}, ''), E' \\n\\r\\t')`
const digestOf = (question: string, answer: string) =>
  `md5(jsonb_build_array(${trimmed(question)}, ${trimmed(answer)})::text)::uuid`
const TRACE_DIGEST = digestOf('trace.question', 'trace.answer')

/** The public key can give a backend's trace a conversation, which must not hide it. */
const SESSION_IS_VOUCHED_FOR = `NOT EXISTS (
  SELECT FROM "Event" WHERE "traceKey" = trace.key AND NOT verified
    AND data->>'conversationId' = trace."conversationId")`

const FIND_BY_ID = `
  SELECT trace.key, call.id FROM "Trace" trace, LATERAL (
    SELECT id FROM "CanaryCall" WHERE "sentKey" = trace.key
    UNION ALL SELECT id FROM "CanaryCall" WHERE "repliedKey" = trace.key
    UNION ALL SELECT id FROM "CanaryCall" WHERE "foundKey" = trace.key
    UNION ALL SELECT id FROM "CanaryCall"
      WHERE "sessionKey" = trace."conversationKey" AND ${SESSION_IS_VOUCHED_FOR}
    LIMIT 1) call
  WHERE trace.key = ANY($1::uuid[])`

const CALLS_NEAR = `"CanaryCall" WHERE "projectId" = trace."projectId" AND "foundKey" IS NULL
  AND "calledAt" BETWEEN trace."occurredAt" - interval '10 minutes' AND trace."occurredAt" + interval '2 minutes'`

/** A call accounts for one trace, so a user who asks the same at the same time still counts. */
const FIND_BY_TEXT = `
  WITH near AS MATERIALIZED (
    SELECT key, "projectId", "occurredAt", ${TRACE_DIGEST} AS digest FROM "Trace" trace
    WHERE key = ANY($1::uuid[]) AND source <> 'browser' AND environment <> '${CANARY_ENVIRONMENT}'
      AND EXISTS (SELECT FROM ${CALLS_NEAR} OFFSET 0))
  SELECT trace.key, call.id FROM near trace,
    LATERAL (SELECT id, "calledAt" FROM ${CALLS_NEAR} AND digest = trace.digest) call
  ORDER BY abs(extract(epoch FROM call."calledAt" - trace."occurredAt"))`

interface Match {
  key: string
  id: number
}

async function setAside(sql: Sql, matches: Match[]): Promise<void> {
  if (matches.length === 0) return
  await sql.query(
    `WITH found AS (SELECT * FROM jsonb_to_recordset($1::jsonb) AS found(key uuid, id int)),
     calls AS (
       UPDATE "CanaryCall" call SET "foundKey" = coalesce("foundKey", found.key)
       FROM found WHERE call.id = found.id)
     UPDATE "Trace" SET environment = $2, "samplePeriod" = NULL
     WHERE key = ANY(ARRAY(SELECT key FROM found))`,
    [JSON.stringify(matches), CANARY_ENVIRONMENT],
  )
}

function oneToOne(matches: Match[]): Match[] {
  const taken = new Set<string | number>()
  return matches.filter(({ key, id }) => {
    if (taken.has(key) || taken.has(id)) return false
    taken.add(key).add(id)
    return true
  })
}

/**
 * Moves the traces of a canary's requests out of production, before signals, items and rollups are
 * made of them. It runs in the background, so ingest pays nothing.
 */
export async function setAsideCanaryTraces(sql: Sql, traceKeys: string[]): Promise<void> {
  const anyCall = await sql.query('SELECT FROM "CanaryCall" LIMIT 1')
  if (anyCall.rows.length === 0) return
  await setAside(sql, (await sql.query<Match>(FIND_BY_ID, [traceKeys])).rows)
  await setAside(sql, oneToOne((await sql.query<Match>(FIND_BY_TEXT, [traceKeys])).rows))
}

/** Its ids are random, and are stored before the request is sent, so they cannot be forged. */
export async function beginCall({ db, clock }: Context, projectId: number) {
  const traceId = randomBytes(16).toString('hex')
  const conversationId = `tellback-canary-${traceId}`
  const { id } = await db.prisma.canaryCall.create({
    data: {
      projectId,
      calledAt: clock.now(),
      sentKey: traceKeyOf(projectId, traceId),
      sessionKey: conversationKeyOf(projectId, 'backend', conversationId),
    },
  })
  const headers = {
    'tellback-canary': conversationId,
    traceparent: `00-${traceId}-${randomBytes(8).toString('hex')}-01`,
    baggage: `session.id=${conversationId}`,
    'x-request-id': traceId,
  }
  return { id, projectId, conversationId, headers }
}

interface Exchange {
  /** Masked, as a trace's text is. */
  question: string
  answer: string | null
  traceId: string | undefined
}

/** A trace that came before the reply did, and was taken as live, is looked at again. */
export async function endCall(
  { db, clock, jobs }: Context,
  { id, projectId }: { id: number; projectId: number },
  { question, answer, traceId }: Exchange,
): Promise<void> {
  await db.pool.query(
    `UPDATE "CanaryCall" SET "repliedKey" = $2, digest = ${digestOf('$3::text', '$4::text')} WHERE id = $1`,
    [id, traceId ? traceKeyOf(projectId, traceId) : null, question, answer],
  )
  const arrived = `
    SELECT key FROM "CanaryCall" call JOIN "Trace" ON key = "repliedKey" WHERE call.id = $1
    UNION SELECT key FROM "CanaryCall" call, LATERAL (
      SELECT key FROM "Trace" trace WHERE "projectId" = call."projectId"
        AND "receivedAt" >= call."calledAt" - interval '5 seconds' AND ${TRACE_DIGEST} = call.digest
      OFFSET 0) same
    WHERE call.id = $1 AND "foundKey" IS NULL`
  await db.pool.query(enqueueSelected('derive', arrived, '$2'), [id, clock.now()])
  jobs.wake()
}

export async function forgetOldCalls(sql: Sql, now: Date): Promise<void> {
  await sql.query('DELETE FROM "CanaryCall" WHERE "calledAt" < $1', [new Date(+now - KEPT_MS)])
}
