import type { Context } from '../../platform/context.js'
import type { Sql } from '../../platform/database/types.js'
import { groupCommit } from '../../platform/group-commit.js'
import { enqueueSelected } from '../../platform/jobs/enqueue.js'
import type { Secrets } from '../../platform/secrets.js'
import { conversationKeyOf, userHashOf, type Screen, type ScreenFor } from '../traces/index.js'
import type { IncomingEvent } from './parse-events.js'

/** SQL for an event's `data` without what the user wrote. */
export const WITHOUT_TEXT = `jsonb_set(data - 'comment' - 'reported', '{text}', '""', false)`

/** Enough of a page's text to find it among what the backend recorded. */
const LONGEST_QUESTION = 10_000
const ANSWER_OPENING = 500

// A report may settle what the spans left open, or the spans may not have become a trace yet.
const MAY_SETTLE = `
  SELECT "traceKey" FROM stored WHERE reports AND NOT EXISTS (
    SELECT FROM "Trace" WHERE key = "traceKey" AND source <> 'browser'
      AND coalesce(details->>'questionFrom', '') NOT IN ('call', 'guess') AND NOT details ? 'shape'
    OFFSET 0)`

const STORE = `
  WITH stored AS (
    INSERT INTO "Event"
      ("traceKey", id, "projectId", "traceId", type, verified, "addressHash", data, "receivedAt")
    SELECT "traceKey", id, "projectId", "traceId", type, verified, "addressHash",
      CASE WHEN data ?| '{comment,text,reported}' AND (SELECT text FROM "Trace" WHERE key = "traceKey") = 'withheld'
           THEN ${WITHOUT_TEXT} ELSE data END,
      $2::timestamptz
    FROM json_to_recordset($1::json) AS incoming(
      "traceKey" uuid, id text, "projectId" int, "traceId" text, type text, verified boolean,
      "addressHash" text, data jsonb, conversation uuid, person uuid)
    WHERE NOT EXISTS (SELECT FROM "Tombstone" WHERE key IN ("traceKey", conversation, person) OFFSET 0)
    ON CONFLICT DO NOTHING
    RETURNING "traceKey", data ? 'reported' AS reports
  ),
  settled AS (${enqueueSelected('normalize', MAY_SETTLE, '$2')})
  ${enqueueSelected('derive', 'SELECT "traceKey" FROM stored', '$2', 'urgent')}`

export interface Sender {
  projectId: number
  addressHash?: string
}

export type StoreEvents = (sender: Sender, events: IncomingEvent[]) => Promise<void>

/** An event that is already stored is left as it is. */
export function eventStore(
  { db, clock, jobs, metrics, secrets }: Context,
  screenFor: ScreenFor,
): StoreEvents {
  const commit = groupCommit<string>(async (parts) => {
    const values = [`[${parts.join(',')}]`, clock.now()]
    await db.pool.query({ name: 'store-events', text: STORE, values })
    jobs.wake()
  })

  return async (sender, events) => {
    if (events.length === 0) return
    jobs.refuseWhenBehind()
    const screen = await screenFor(sender.projectId)
    const part = events
      .map((incoming) => JSON.stringify(rowOf(sender, incoming, screen, secrets)))
      .join(',')
    await commit(part, part.length)
    metrics.stored.inc({ kind: 'event' }, events.length)
  }
}

/** Stores events in the caller's transaction, for when they must appear with their traces. */
export function eventWriter({ clock, secrets }: Context) {
  return async (sql: Sql, sender: Sender, events: IncomingEvent[], screen: Screen) => {
    if (events.length === 0) return
    const rows = events.map((incoming) => rowOf(sender, incoming, screen, secrets))
    await sql.query(STORE, [JSON.stringify(rows), clock.now()])
  }
}

function rowOf(
  { projectId, addressHash }: Sender,
  { traceKey, event, verified }: IncomingEvent,
  screen: Screen,
  secrets: Secrets,
) {
  const { id, type, traceId, token: _token, ...data } = event
  const reported = reportOf(event, screen)
  // The whole text that a page reports is kept once, in its trace.
  if ('answer' in data) delete data.answer
  if ('question' in data) delete data.question
  // Only to look for their tombstones. A backend may name the voter by the user's id.
  const conversation =
    data.conversationId && conversationKeyOf(projectId, 'backend', data.conversationId)
  const person = 'voter' in data ? userHashOf(secrets, projectId, data.voter) : undefined
  if ('voter' in data) data.voter = screen.mask(data.voter)
  if ('text' in data) data.text = screen.mask(data.text)
  if ('comment' in data) data.comment &&= screen.mask(data.comment)
  if ('reasons' in data) data.reasons &&= data.reasons.map((reason) => screen.mask(reason))
  return {
    traceKey,
    id,
    projectId,
    traceId,
    type,
    verified,
    addressHash,
    data: { ...data, reported },
    conversation,
    person,
  }
}

function reportOf(event: IncomingEvent['event'], screen: Screen) {
  if (event.type !== 'shown' && event.type !== 'leave') return undefined
  const { question = '', answer = '' } = event
  if (!question && !answer) return undefined
  return {
    question: question.length > LONGEST_QUESTION ? undefined : screen.mask(question),
    answer: screen.mask(answer).slice(0, ANSWER_OPENING).toWellFormed(),
  }
}
