import { LRUCache } from 'lru-cache'
import { canonicalTraceId } from '../../../contract/trace-ids.js'
import { HOUR_MS } from '../../../platform/clock.js'
import { Refused } from '../../../platform/outbox/index.js'
import { draftFromLangfuse, traceKeyOf, type LangfuseRecord } from '../../traces/index.js'
import { again, askNext, labelsWish, traceWish } from './entries.js'
import type { Pull, TraceFetch, Wish } from './entries.js'
import { worthFetching } from './held-traces.js'
import { roomForUnverified } from './notice-feedback.js'
import { listTraceIds, readTracePage, type TracePage } from './read-traces.js'

/** Half an hour in all: Langfuse may take 15 minutes to show a trace. */
const WAITS_MS = [10, 30, 80, 180, 300, 600, 600].map((seconds) => seconds * 1000)
const MOST_OBSERVATIONS = 5000
const MOST_TURNS = 50

export function traceFetcher() {
  // The outbox holds no text, so earlier pages wait here, and are read again after a restart.
  const earlierPages = new LRUCache<string, TracePage>({ max: 100, ttl: HOUR_MS })

  return async (pull: Pull, { cursor: askedCursor, ...fetch }: TraceFetch) => {
    const { misses = 0, reason } = fetch
    if (misses === 0 && (await worthFetching(pull, [fetch.traceId], fetch)).length === 0) {
      return askNext(pull, followUps(pull, fetch))
    }
    const kept = earlierPages.get(pull.entryId)
    const earlier = askedCursor && kept?.cursor === askedCursor ? kept : undefined
    // A page may spell an id with dashes or capitals where Langfuse has neither.
    const id = misses % 2 === 1 ? canonicalTraceId(fetch.traceId) : fetch.traceId
    const page = await readTracePage(pull.langfuse, id, earlier?.cursor)
    const observations = [...(earlier?.observations ?? []), ...page.observations]
    earlierPages.delete(pull.entryId)
    if (page.cursor) {
      if (observations.length >= MOST_OBSERVATIONS) {
        throw new Refused(`The trace has more than ${MOST_OBSERVATIONS} observations`)
      }
      earlierPages.set(pull.entryId, { observations, cursor: page.cursor })
      return again({ ...fetch, cursor: page.cursor })
    }

    const found = page.trace ?? (observations.length > 0 ? {} : undefined)
    const stored = found && (await store(pull, fetch, { ...found, id }, observations))
    const waitMs = reason === 'feedback' ? WAITS_MS[misses] : undefined
    if (stored) await askNext(pull, followUps(pull, fetch, stored.conversationId))
    if (stored?.isFinished || waitMs === undefined) return undefined
    return again({ ...fetch, misses: misses + 1 }, waitMs)
  }
}

async function store(
  { projectId, storeTraces }: Pull,
  { reason, samplingRate }: TraceFetch,
  trace: LangfuseRecord & { id: string },
  observations: LangfuseRecord[],
) {
  const draft = draftFromLangfuse(trace, observations)
  const turns = draft.turns.map((turn) => ({ ...turn, samplingRate }))
  await storeTraces(projectId, [{ ...draft, turns, fetchedForFeedback: reason !== 'unselected' }])
  // The root ends last, so it is the last to reach Langfuse.
  const hasRoot =
    observations.length === 0 ||
    observations.some((one) => one.isRootObservation || !one.parentObservationId)
  const hasOutcome = turns.some(({ answer, details }) => answer !== null || details?.error)
  return { conversationId: draft.conversationId, isFinished: hasRoot && hasOutcome }
}

function followUps(pull: Pull, { traceId, reason }: TraceFetch, sessionId?: string): Wish[] {
  const { projectId, urgency } = pull
  if (reason === 'annotation') return [labelsWish(projectId, traceId)]
  if (reason !== 'feedback' || !sessionId) return []
  const traceKey = traceKeyOf(projectId, traceId)
  const payload = { sessionId, traceId }
  return [{ projectId, kind: 'fetch-conversation', key: traceKey, payload, traceKey, urgency }]
}

/** Asks for the turns around the one that feedback named. */
export async function fetchConversation(
  pull: Pull,
  { sessionId, traceId, cursor }: { sessionId: string; traceId: string; cursor?: string },
) {
  const { context, projectId, urgency } = pull
  const page = await listTraceIds(pull.langfuse, { sessionId, cursor })
  const at = page.ids.findIndex((id) => canonicalTraceId(id) === canonicalTraceId(traceId))
  if (at === -1 && page.cursor) return again({ sessionId, traceId, cursor: page.cursor })
  const nearestFirst = page.ids
    .map((id, index) => ({ id, distance: Math.abs(index - at) }))
    .filter(({ distance }) => distance > 0)
    .sort((one, other) => one.distance - other.distance)
    .slice(0, MOST_TURNS)
    .map(({ id }) => id)
  const isUnverified = urgency === 'unverified'
  const room = isUnverified ? await roomForUnverified(context.db.pool, projectId) : MOST_TURNS
  const wishes = (await worthFetching(pull, nearestFirst))
    .slice(0, room)
    .map((id) => traceWish(projectId, { traceId: id, reason: 'conversation' }, urgency))
  return askNext(pull, wishes)
}
