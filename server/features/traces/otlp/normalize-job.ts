import type { ScoreInput } from '../../../contract/traces.js'
import type { TextState } from '../../../generated/prisma/enums.js'
import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { MEBIBYTE, storableText } from '../../../platform/http/json-body.js'
import { enqueue } from '../../../platform/jobs/enqueue.js'
import type { JobHandler } from '../../../platform/jobs/run-batch.js'
import { readSettings } from '../../../platform/settings.js'
import { writeAliases } from '../aliases.js'
import type { ChatDraft } from '../draft.js'
import { writeScores } from '../scores.js'
import { maskStrings } from '../screen.js'
import { traceWriter } from '../store-traces.js'
import { chosenCallsSection, readReports } from './answering-calls.js'
import { buildTurnsAside } from './build-turns.js'
import { withholdEarlierParts } from './leftovers.js'
import { mappingSection } from './mapping.js'
import { readScopes, readStoredBatches } from './stored-batches.js'

const BYTES_A_RUN = 8 * MEBIBYTE
/** The last calls of a long run hold its conversation, so the earlier ones are read without theirs. */
const READING = { historyBytes: 4 * MEBIBYTE, order: 'digest' } as const

interface Pending {
  key: string
  projectId: number
  traceId: string
  bytes: number
  /** False when it must wait for the next run. */
  isReady: boolean
  /** Only some of its batches are without text. */
  isPartlyWithheld: boolean
  /** The trace as last written. */
  old: {
    text: TextState
    hasModelStep: boolean
    conversationKey: string | null
    receivedAt: string
  } | null
}

const PENDING = `
  SELECT key, "projectId", "traceId", "isPartlyWithheld", bytes::int AS bytes,
    sum(bytes) OVER (ORDER BY key) - bytes < ${BYTES_A_RUN} AS "isReady",
    (SELECT to_json(old) FROM (
      SELECT text, "hasModelStep", "conversationKey", "receivedAt" FROM "Trace" WHERE key = due.key
    ) old) AS old
  FROM unnest($1::uuid[]) due(key), LATERAL (
    SELECT min("projectId") AS "projectId", min("traceId") AS "traceId",
      bool_or(withheld) AND NOT bool_and(withheld) AS "isPartlyWithheld",
      sum(coalesce(bytes, octet_length(parts))) + least(sum("historyBytes"), ${READING.historyBytes}) AS bytes
    FROM "SpanBatch" WHERE "traceKey" = due.key
  ) held
  WHERE bytes IS NOT NULL`

/** Builds each trace again from all of its parts. */
export function normalizeJob(context: Context): JobHandler<string> {
  const { clock, jobs } = context
  const writeTraces = traceWriter(context)

  async function rebuild(sql: Sql, projectId: number, traces: Pending[]): Promise<void> {
    const mapping = await readSettings(sql, mappingSection, projectId)
    const { chosenCalls } = await readSettings(sql, chosenCallsSection, projectId)
    const keys = traces.map(({ key }) => key)
    const reports = await readReports(sql, keys)
    const stored = await readStoredBatches(sql, keys, READING)
    const due = traces.flatMap((pending) => {
      const trace = stored.get(pending.key)
      const hints = { chosenCalls, reported: reports.get(pending.key) }
      return trace ? { ...pending, trace, hints } : []
    })

    async function build(some: typeof due) {
      const scopes = await readScopes(
        sql,
        some.map(({ trace }) => trace),
        { mayRecall: true },
      )
      const bytes = some.reduce((sum, one) => sum + one.bytes, 0)
      return buildTurnsAside(bytes, some, scopes, mapping)
    }

    const built = await build(due)
    const drafts: ChatDraft[] = []
    const scores: ScoreInput[] = []
    const aliases = new Map<string, string[]>()
    for (const one of due) {
      let made = built.get(one.traceId)
      // Where much work followed the answer, its call is not among the last.
      if (one.trace.abridged.delete(made?.answeringSpanId ?? '')) {
        made = (await build([one])).get(one.traceId)
      }
      scores.push(...(made?.scores ?? []))
      if (!made?.hasSpans || !mayReplace(one.old, made.draft)) continue
      aliases.set(one.traceId, made.aliases)
      drafts.push(made.draft)
    }
    await writeTraces(sql, projectId, drafts)
    await writeAliases(sql, projectId, aliases, clock.now())
    await writeScores(sql, projectId, maskStrings(scores, storableText), clock.now())
  }

  return async (sql, traceKeys) => {
    const { rows } = await sql.query<Pending>(PENDING, [[...new Set(traceKeys)]])
    const ready = rows.filter(({ isReady }) => isReady)
    await withholdEarlierParts(
      sql,
      ready.flatMap(({ key, isPartlyWithheld }) => (isPartlyWithheld ? key : [])),
    )
    for (const projectId of new Set(ready.map((trace) => trace.projectId))) {
      await rebuild(
        sql,
        projectId,
        ready.filter((trace) => trace.projectId === projectId),
      )
    }
    await keepExpiry(sql, ready)
    const waiting = rows.flatMap(({ key, isReady }) => (isReady ? [] : key))
    await enqueue(sql, 'normalize', waiting, clock.now())
    return jobs.wake
  }
}

/** Expired text stays gone, and plain HTTP spans do not blank a turn that came another way. */
function mayReplace(old: Pending['old'], draft: ChatDraft): boolean {
  if (old?.text === 'expired') return false
  return !old?.hasModelStep || draft.turns.some((turn) => turn.hasModelStep !== false)
}

/** Neither a late part nor a replay gives text more time. */
async function keepExpiry(sql: Sql, traces: Pending[]): Promise<void> {
  const known = traces.flatMap(({ key, old }) => (old ? { key, ...old } : []))
  if (known.length === 0) return
  await sql.query(
    `WITH old AS (
       SELECT * FROM jsonb_to_recordset($1::jsonb) AS old(key uuid, text text, "receivedAt" timestamptz)
     ),
     late AS (
       DELETE FROM "SpanBatch" WHERE "traceKey" = ANY(ARRAY(SELECT key FROM old WHERE text = 'expired'))
     )
     UPDATE "Trace" trace SET "receivedAt" = old."receivedAt" FROM old
     WHERE trace.key = old.key AND trace.key = ANY(ARRAY(SELECT key FROM old))`,
    [JSON.stringify(known)],
  )
}
