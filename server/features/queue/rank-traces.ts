import { isDeepStrictEqual } from 'node:util'
import type { ItemStatus } from '../../generated/prisma/enums.js'
import type { Sql } from '../../platform/database/types.js'
import type { SignalledTrace } from '../signals/index.js'
import { candidateOf, type Candidate } from './candidate.js'
import { crowdingOf, type Crowds } from './crowding.js'
import { findGroups } from './groups.js'
import { rankerFor, REQUESTED } from './priority.js'
import { queuesOf, readQueueRules } from './saved-queues.js'
import { storeFeatures } from './stored-features.js'
import { writeItems, type ItemChange } from './write-items.js'

/** Weaker items are too many, and too seldom served, to be worth grouping. */
const GROUPED_EVIDENCE = 1
/** Far above any priority: an item with no trace to read is served after all that have one. */
const NO_TRACE_PENALTY = 1_000_000

interface HeldItem extends Crowds {
  traceKey: string
  status: ItemStatus
  reasons: string[]
  /** The part of its priority at which it is not served, leaving aside a wait for its trace. */
  crowding: number
}

/** Reads these traces' features, stores them, and ranks by them. */
export async function rankTraces(sql: Sql, traces: SignalledTrace[]): Promise<void> {
  const candidates: Candidate[] = []
  for (const projectId of new Set(traces.map((trace) => trace.projectId))) {
    const queues = await readQueueRules(sql, projectId)
    const own = traces.filter((trace) => trace.projectId === projectId)
    for (const trace of own) candidates.push(candidateOf(trace, queues))
  }
  await storeFeatures(sql, candidates)
  await rankCandidates(sql, candidates)
}

/** Makes, updates or withdraws each trace's item. One that a person closed stays closed. */
export async function rankCandidates(sql: Sql, traces: Candidate[]): Promise<void> {
  const held = await readItems(sql, traces)
  const isClosed = (key: string) => ['labelled', 'dismissed'].includes(held.get(key)?.status ?? '')
  const ranked = await rank(
    sql,
    traces.filter(({ traceKey }) => !isClosed(traceKey)),
    held,
  )
  // An item's group and place depend on the others, so batches that run side by side take turns here.
  if (ranked.length > 0) await sql.query(`SELECT pg_advisory_xact_lock(hashtext('crowds'))`)
  const groups = await findGroups(
    sql,
    ranked.filter(({ evidence }) => evidence >= GROUPED_EVIDENCE).map(({ trace }) => trace),
  )
  const items = ranked.map(({ trace, ...ranking }) => ({
    ...ranking,
    traceKey: trace.traceKey,
    projectId: trace.projectId,
    traceId: trace.traceId,
    environment: trace.environment,
    groupKey: groups.get(trace.traceKey) ?? null,
    conversationKey: trace.conversationKey,
    sourceKey: trace.sourceKey,
  }))
  const crowding = await crowdingOf(
    sql,
    items.filter((item) => !keepsPlace(item, held.get(item.traceKey))),
  )
  const unreadable = new Set(
    traces.filter(({ observation }) => !observation.hasTrace).map((one) => one.traceKey),
  )
  const changes = items.map((item): ItemChange => {
    const penalty = crowding.get(item.traceKey) ?? held.get(item.traceKey)?.crowding ?? 0
    const wait = unreadable.has(item.traceKey) ? NO_TRACE_PENALTY : 0
    return { ...item, servePriority: item.priority - penalty - wait }
  })
  const standing = new Set(items.map(({ traceKey }) => traceKey))
  const withdrawn = [...held.keys()].filter((key) => !standing.has(key) && !isClosed(key))
  await writeItems(sql, changes, withdrawn)
}

async function readItems(sql: Sql, traces: Candidate[]): Promise<Map<string, HeldItem>> {
  const { rows } = await sql.query<HeldItem>(
    `SELECT "traceKey", status, reasons, "groupKey", "conversationKey", "sourceKey",
            priority - "servePriority" - CASE WHEN "servePriority" < ${-NO_TRACE_PENALTY / 2}
                                              THEN ${NO_TRACE_PENALTY} ELSE 0 END AS crowding
     FROM "Item" WHERE "traceKey" = ANY($1::uuid[])`,
    [traces.map(({ traceKey }) => traceKey)],
  )
  return new Map(rows.map((item) => [item.traceKey, item]))
}

async function rank(sql: Sql, traces: Candidate[], held: Map<string, HeldItem>) {
  const ranked = []
  for (const projectId of new Set(traces.map((trace) => trace.projectId))) {
    const rankOf = await rankerFor(sql, projectId)
    const queues = await readQueueRules(sql, projectId)
    for (const trace of traces.filter((one) => one.projectId === projectId)) {
      // An item that a person sent to review needs no other reason.
      const requested = held.get(trace.traceKey)?.reasons.includes(REQUESTED)
      const ranking = rankOf(trace) ?? (requested && { priority: 0, evidence: 0, reasons: [] })
      if (!ranking) continue
      const queueIds = queuesOf(
        trace,
        [...ranking.reasons, ...(requested ? [REQUESTED] : [])],
        queues,
      )
      ranked.push({ ...ranking, trace, queueIds: queueIds.length > 0 ? queueIds : null })
    }
  }
  return ranked
}

// Counting again would put an item behind those that came after it.
function keepsPlace(item: Crowds & { reasons: string[] }, held: HeldItem | undefined): boolean {
  if (!held || item.groupKey !== held.groupKey) return false
  if (item.conversationKey !== held.conversationKey || item.sourceKey !== held.sourceKey)
    return false
  const reasons = held.reasons.filter((reason) => reason !== REQUESTED)
  return isDeepStrictEqual(item.reasons.toSorted(), reasons.toSorted())
}
