import type { Context } from '../../platform/context.js'
import type { Sql } from '../../platform/database/types.js'
import { groupCommit } from '../../platform/group-commit.js'
import { enqueueSelected } from '../../platform/jobs/enqueue.js'
import { releaseWithheld, storeAttachments } from './attachments/store.js'
import type { ChatDraft } from './draft.js'
import { turnsBeside } from './neighbours.js'
import { readRowsAside, type SentBody } from './read-rows.js'
import { rowBuilder, type Rows } from './rows.js'
import type { ScreenFor } from './screen.js'
import { dropUnusedHistory } from './unused-history.js'

const REPLACED = [
  'id',
  'source',
  'fetchedForFeedback',
  'samplingRate',
  'samplePeriod',
  'environment',
  'conversationId',
  'conversationKey',
  'startedAt',
  'historyLength',
  'receivedAt',
  'userHash',
  'systemKey',
  'historyKey',
  'toolsKey',
  'question',
  'answer',
  'steps',
  'model',
  'finishReason',
  'tokens',
  'latencyMs',
  'segments',
  'details',
  'text',
  'hasModelStep',
].map((column) => `"${column}"`)
const COLUMNS = ['key', '"projectId"', '"sampleRank"', '"occurredAt"', ...REPLACED].join(', ')

// A replaced trace may leave its place in a conversation, which changes its old neighbours' signals.
const CHANGED = `
  SELECT key FROM stored
  UNION ALL
  SELECT unnest(${turnsBeside('old', 'before', 1)} || ${turnsBeside('old', 'after', 1)})
  FROM moved old`

/** Langfuse's copy never replaces the app's own, nor takes a trace out of the sample. */
const outranks = (held: string, sent: string) => `(
  ${held}.source IN ('backend', 'import') OR NOT ${held}."fetchedForFeedback"
    AND (${sent}."fetchedForFeedback" OR ${sent}."samplingRate" < ${held}."samplingRate"))`

// Anyone can report from a browser, and a file's ids may be anybody's, so neither erases anything.
const DROPPED = `
  SELECT jsonb_build_object('projectId', "projectId", 'traceKey', key, 'conversationId', "conversationId")
  FROM given WHERE erased AND source IN ('backend', 'langfuse')
    AND NOT EXISTS (SELECT FROM "Tombstone" stone WHERE stone.key = given.key OFFSET 0)`

// Replicas insert messages in one order, so that they cannot deadlock.
const STORE = `
  WITH given AS (
    SELECT *, EXISTS (SELECT FROM "Tombstone"
      WHERE key IN (sent.key, sent."conversationKey", sent."userHash"::uuid) LIMIT 1 OFFSET 0) AS erased
    FROM jsonb_populate_recordset(NULL::"Trace", $1::jsonb) sent
  ),
  dropped AS (${enqueueSelected('erase-dropped', DROPPED, '$3')}),
  incoming AS (
    SELECT * FROM given sent
    WHERE NOT erased
      AND (sent.source <> 'langfuse' OR NOT EXISTS (
        SELECT FROM "Trace" held WHERE held.key = sent.key AND ${outranks('held', 'sent')} OFFSET 0))
  ),
  moved AS (
    SELECT old.*, incoming.text = 'withheld' OR old."conversationKey" IS DISTINCT FROM incoming."conversationKey" AS "leftHistory"
    FROM incoming, LATERAL (
      SELECT key, "conversationKey", "startedAt", "historyLength", arrival, text FROM "Trace"
      WHERE key = incoming.key LIMIT 1) old
    WHERE incoming.source <> 'browser'
      AND (old."conversationKey", old."startedAt", old."historyLength", old.text) IS DISTINCT FROM
          (incoming."conversationKey", incoming."startedAt", incoming."historyLength", incoming.text)
  ),
  messages AS (
    INSERT INTO "Message" SELECT * FROM jsonb_populate_recordset(NULL::"Message", $2::jsonb)
    WHERE "scopeKey" IN (SELECT coalesce("conversationKey", key) FROM incoming)
    ORDER BY key
    ON CONFLICT DO NOTHING
  ),
  stored AS (
    INSERT INTO "Trace" AS trace (${COLUMNS}) SELECT ${COLUMNS} FROM incoming
    ON CONFLICT (key) DO UPDATE SET
      ${REPLACED.map((column) => `${column} = EXCLUDED.${column}`).join(', ')},
      "occurredAt" = CASE WHEN EXCLUDED."startedAt" = 'epoch' THEN trace."occurredAt"
                          ELSE EXCLUDED."occurredAt" END
    WHERE EXCLUDED.source <> 'browser'
      AND NOT (EXCLUDED.source = 'langfuse' AND ${outranks('trace', 'EXCLUDED')})
    RETURNING key
  ),
  queued AS (${enqueueSelected('derive', CHANGED, '$3')})
  SELECT key AS "traceKey", coalesce("conversationKey", key) AS "scopeKey" FROM moved WHERE "leftHistory"`

async function writeRows(sql: Sql, parts: Rows[], now: Date): Promise<void> {
  const merged = (table: keyof Rows) => {
    const rows = new Map(parts.flatMap((part) => [...part[table]]))
    return `[${[...rows.values()].join(',')}]`
  }
  const values = [merged('traces'), merged('messages'), now]
  const left = await sql.query<{ traceKey: string; scopeKey: string }>(STORE, values)
  await dropUnusedHistory(sql, left.rows)
  await releaseWithheld(
    sql,
    left.rows.map(({ traceKey }) => traceKey),
  )
}

/** Most of a turn's messages came with the turn before, and a key is cheaper to send than its text. */
async function leaveOutHeld(sql: Sql, messages: Rows['messages']): Promise<void> {
  if (messages.size === 0) return
  const { rows } = await sql.query<{ keys: string[] | null }>(
    'SELECT json_agg(key) AS keys FROM "Message" WHERE key = ANY($1::uuid[])',
    [[...messages.keys()]],
  )
  for (const key of rows[0]?.keys ?? []) messages.delete(key)
}

/** Writes drafts that are already masked, in the caller's transaction. */
export function traceWriter({ clock, secrets }: Context) {
  const buildRows = rowBuilder(secrets)
  return async (sql: Sql, projectId: number, drafts: ChatDraft[]): Promise<void> => {
    const rows = buildRows(projectId, drafts, clock.now())
    await leaveOutHeld(sql, rows.messages)
    await writeRows(sql, [rows], clock.now())
    await storeAttachments(
      sql,
      projectId,
      drafts.flatMap(({ turns }) => turns),
    )
  }
}

export type StoreTraces = (
  projectId: number,
  source: ChatDraft[] | SentBody,
) => Promise<{ accepted: number; unknownFields: string[] }>

/** The same id again replaces a trace, but never when it comes from a browser. */
export function traceStore(
  { db, clock, jobs, secrets, metrics }: Context,
  screenFor: ScreenFor,
): StoreTraces {
  const commit = groupCommit<Rows>(async (parts) => {
    await writeRows(db.pool, parts, clock.now())
    jobs.wake()
  })
  return async (projectId, source) => {
    jobs.refuseWhenBehind()
    const screen = await screenFor(projectId)
    const bytes = Array.isArray(source) ? 0 : source.bytes.length
    const sent = { projectId, source, now: clock.now() }
    const { rows, holders, unknownFields } = await readRowsAside(bytes, secrets, screen, sent)
    const texts = [...rows.traces.values(), ...rows.messages.values()]
    await commit(
      rows,
      texts.reduce((size, text) => size + text.length, 0),
    )
    await storeAttachments(db.pool, projectId, holders)
    metrics.stored.inc({ kind: 'trace' }, rows.traces.size)
    return { accepted: holders.length, unknownFields }
  }
}
