import type { EvalCall } from '../../../contract/runs.js'
import { DAY_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { enqueueSelected } from '../../../platform/jobs/enqueue.js'
import { storableText } from '../../../platform/http/json-body.js'
import { conversationKeyOf, traceKeyOf, type Screen } from '../../traces/index.js'
import {
  conversationPrefixOf,
  EVAL_TRACE_PREFIX,
  markRequest,
  type TestTraffic,
} from '../runner/marks.js'

const KEPT_MS = 7 * DAY_MS
const EVAL_CONVERSATION = conversationPrefixOf('eval')

/** An eval's conversation speaks for itself, so its call repeats the trace's key in that place. */
const IS_EVAL = `"sessionKey" = "sentKey"`
const CALL = `"sentKey", CASE WHEN ${IS_EVAL} THEN 'eval' ELSE 'canary' END AS environment`

const trimmed = (text: string) => `btrim(coalesce(${text}, ''), E' \\n\\r\\t')`
const digestOf = (question: string, answer: string) =>
  `md5(jsonb_build_array(${trimmed(question)}, ${trimmed(answer)})::text)::uuid`
const TRACE_DIGEST = digestOf('trace.question', 'trace.answer')

/** The public key can give a backend's trace a conversation, which must not hide it. */
const SESSION_IS_VOUCHED_FOR = `NOT EXISTS (
  SELECT FROM "Event" WHERE "traceKey" = trace.key AND NOT verified
    AND data->>'conversationId' = trace."conversationId")`

/** The only query that a batch of ordinary traces costs while no call is remembered. */
const FIND_MARKS = `
  SELECT EXISTS (SELECT FROM "CanaryCall") AS "hasCalls", (
    SELECT json_agg(marked) FROM (
      SELECT key, "projectId", CASE WHEN starts_with("conversationId", '${EVAL_CONVERSATION}')
        THEN substr("conversationId", ${EVAL_CONVERSATION.length + 1}) ELSE id END AS "sentId"
      FROM "Trace" trace WHERE key = ANY($1::uuid[]) AND CASE
        WHEN replace(id, '-', '') ~* '^(00)?${EVAL_TRACE_PREFIX}' THEN true
        WHEN starts_with("conversationId", '${EVAL_CONVERSATION}') THEN ${SESSION_IS_VOUCHED_FOR}
      END) marked) AS marked`

const FIND_BY_ID = `
  SELECT trace.key, call.* FROM "Trace" trace, LATERAL (
    SELECT ${CALL} FROM "CanaryCall" WHERE "sentKey" = trace.key
    UNION ALL SELECT ${CALL} FROM "CanaryCall" WHERE "repliedKey" = trace.key
    UNION ALL SELECT ${CALL} FROM "CanaryCall" WHERE "foundKey" = trace.key
    UNION ALL SELECT ${CALL} FROM "CanaryCall"
      WHERE "sessionKey" = trace."conversationKey" AND ${SESSION_IS_VOUCHED_FOR}
    LIMIT 1) call
  WHERE trace.key = ANY($1::uuid[])`

const CALLS_NEAR = `"CanaryCall" WHERE "projectId" = trace."projectId" AND "foundKey" IS NULL
  AND "calledAt" BETWEEN trace."occurredAt" - interval '10 minutes' AND trace."occurredAt" + interval '2 minutes'`

/** A call accounts for one trace, so a user who asks the same at the same time still counts. */
const FIND_BY_TEXT = `
  WITH near AS MATERIALIZED (
    SELECT key, "projectId", "occurredAt", ${TRACE_DIGEST} AS digest FROM "Trace" trace
    WHERE key = ANY($1::uuid[]) AND source <> 'browser' AND environment NOT IN ('canary', 'eval')
      AND EXISTS (SELECT FROM ${CALLS_NEAR} OFFSET 0))
  SELECT trace.key, call."sentKey", call.environment FROM near trace,
    LATERAL (SELECT ${CALL}, "calledAt" FROM ${CALLS_NEAR} AND digest = trace.digest) call
  ORDER BY abs(extract(epoch FROM call."calledAt" - trace."occurredAt"))`

interface Match {
  key: string
  sentKey: string
  environment: TestTraffic
}

interface Marks {
  hasCalls: boolean
  marked: { key: string; projectId: number; sentId: string }[] | null
}

async function setAside(sql: Sql, matches: Match[]): Promise<void> {
  if (matches.length === 0) return
  await sql.query(
    `WITH found AS (
       SELECT * FROM jsonb_to_recordset($1::jsonb) AS found(key uuid, "sentKey" uuid, environment text)),
     calls AS (
       UPDATE "CanaryCall" call SET "foundKey" = coalesce("foundKey", found.key)
       FROM found WHERE call."sentKey" = found."sentKey")
     UPDATE "Trace" trace SET environment = found.environment, "samplePeriod" = NULL
     FROM found WHERE trace.key = found.key AND trace.key = ANY(ARRAY(SELECT key FROM found))`,
    [JSON.stringify(matches)],
  )
}

function oneToOne(matches: Match[]): Match[] {
  const taken = new Set<string>()
  return matches.filter(({ key, sentKey }) => {
    if (taken.has(key) || taken.has(sentKey)) return false
    taken.add(key).add(sentKey)
    return true
  })
}

/**
 * Moves the traces of canaries' and evals' requests out of production, before signals, items and
 * rollups are made of them. It runs in the background, so ingest pays nothing.
 */
export async function setAsideTestTraces(sql: Sql, traceKeys: string[]): Promise<void> {
  const [marks] = (await sql.query<Marks>(FIND_MARKS, [traceKeys])).rows
  const evals = (marks?.marked ?? []).map(({ key, projectId, sentId }): Match => ({
    key,
    sentKey: traceKeyOf(projectId, sentId),
    environment: 'eval',
  }))
  await setAside(sql, evals)
  if (!marks?.hasCalls) return
  await setAside(sql, (await sql.query<Match>(FIND_BY_ID, [traceKeys])).rows)
  await setAside(sql, oneToOne((await sql.query<Match>(FIND_BY_TEXT, [traceKeys])).rows))
}

/** Its ids are random, and are stored before the request is sent, so they cannot be forged. */
export async function beginCall({ db, clock }: Context, projectId: number) {
  const { traceId, conversationId, headers } = markRequest('canary')
  const { id } = await db.prisma.canaryCall.create({
    data: {
      projectId,
      calledAt: clock.now(),
      sentKey: traceKeyOf(projectId, traceId),
      sessionKey: conversationKeyOf(projectId, 'backend', conversationId),
    },
  })
  return { id, projectId, conversationId, headers }
}

interface Exchange {
  question: string
  answer: string | null
  traceId: string | undefined
}

/** A trace that came before the reply did, and was taken as live, is looked at again. */
export async function endCall(
  { db, clock, jobs }: Context,
  { id, projectId }: { id: number; projectId: number },
  { question, answer, traceId }: Exchange,
  screen: Screen,
): Promise<void> {
  const asStored = (text: string) => screen.mask(storableText(text))
  await db.pool.query(
    `UPDATE "CanaryCall" SET "repliedKey" = $2, digest = ${digestOf('$3::text', '$4::text')} WHERE id = $1`,
    [
      id,
      traceId ? traceKeyOf(projectId, traceId) : null,
      asStored(question),
      answer && asStored(answer),
    ],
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

/** `tellback run` makes its own calls, and tells of them afterwards. */
export async function recordEvalCalls(
  context: Context,
  projectId: number,
  calls: EvalCall[],
  screen: Screen,
): Promise<void> {
  for (const { sentTraceId, repliedTraceId, msAgo, ...texts } of calls) {
    const sentKey = traceKeyOf(projectId, sentTraceId)
    const calledAt = new Date(+context.clock.now() - msAgo)
    const call = await context.db.prisma.canaryCall.create({
      data: { projectId, calledAt, sentKey, sessionKey: sentKey },
    })
    await endCall(context, call, { ...texts, traceId: repliedTraceId }, screen)
  }
}

export async function forgetOldCalls(sql: Sql, now: Date): Promise<void> {
  await sql.query(
    `DELETE FROM "CanaryCall" WHERE "calledAt" < $1 OR ("calledAt" < $2 AND ${IS_EVAL})`,
    [new Date(+now - KEPT_MS), new Date(+now - DAY_MS)],
  )
}
