import { MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Sql } from '../../../platform/database/types.js'
import { enqueueLater } from '../../../platform/jobs/enqueue.js'
import { readSettings } from '../../../platform/settings.js'
import { handleAsTask } from '../../../platform/tasks/handle-as-task.js'
import { pace } from '../../../platform/text/pace.js'
import { loadTurns } from '../../signals/index.js'
import { PRODUCTION } from '../../traces/index.js'
import { rescoreProject } from '../requeue.js'
import { readCandidates } from '../stored-features.js'
import { encode } from './assess.js'
import { fitModel } from './fit-model.js'
import type { Example } from './logistic.js'
import { observe, withoutKinds, type Observation } from './observation.js'
import { RANKING_SETTINGS } from './settings.js'

const MOST_LABELS = 2000
const FEATURES_AT_ONCE = 100
/** Each label asks whether a refit is due, and the answer reads all labels. */
const SHARE_OF_TIME = 0.03
/** A new model re-ranks the project, so it waits for this share of new labels, or for a pause. */
const NEW_SHARE = 0.05
const FEWEST_NEW = 5
const LONGEST_WAIT_MS = 10 * MINUTE_MS

interface SettledLabel {
  traceKey: string
  failed: boolean
  hasTrace: boolean
  updatedAt: number
  signals: Observation['signals']
}

export function handleRefits(context: Context): void {
  handleAsTask(context, 'refit', {
    async findDue(sql, projectIds) {
      const due: number[] = []
      for (const projectId of new Set(projectIds))
        if (await isRefitDue(sql, projectId, context.clock.now())) due.push(projectId)
      return due
    },
    async work(projectIds) {
      for (const projectId of projectIds) await refit(context, projectId)
    },
    atOnce: 1,
    share: SHARE_OF_TIME,
  })
}

/** Also brings the tallies up to date, and comes back later for a refit that must wait. */
async function isRefitDue(sql: Sql, projectId: number, now: Date): Promise<boolean> {
  const labels = await readLabels(sql, projectId)
  const { rows } = await sql.query<{ labels: number; fittedAt: number }>(
    `INSERT INTO "Ranking" ("projectId", tallies, "fittedAt") VALUES ($1, $2::jsonb, 'epoch')
     ON CONFLICT ("projectId") DO UPDATE SET tallies = EXCLUDED.tallies
     RETURNING labels, date_part('epoch', "fittedAt") * 1000 AS "fittedAt"`,
    [projectId, JSON.stringify(tally(labels))],
  )
  const [last] = rows
  if (!last) return false
  // Times that are still to come were written while the clock was wrong.
  const fittedAt = last.fittedAt > +now + LONGEST_WAIT_MS ? 0 : last.fittedAt
  const revised = labels.filter(({ updatedAt }) => updatedAt > fittedAt && updatedAt <= +now).length
  const changed = Math.max(revised, Math.abs(labels.length - last.labels))
  if (changed === 0) return false
  const dueAt = fittedAt + LONGEST_WAIT_MS
  if (changed >= Math.max(FEWEST_NEW, last.labels * NEW_SHARE) || +now >= dueAt) return true
  await enqueueLater(sql, 'refit', [{ entry: projectId, at: dueAt }])
  return false
}

async function refit({ db: { pool }, clock }: Context, projectId: number): Promise<void> {
  const now = clock.now()
  const labels = await readLabels(pool, projectId)
  const model = await fitModel(await examplesOf(pool, projectId, labels))
  const weights = model?.weights ? Buffer.from(model.weights.buffer) : null
  await inBatchTransaction(pool, async (sql) => {
    const { rows: inUse } = await sql.query(
      'SELECT FROM "Ranking" WHERE "projectId" = $1 AND weights IS NOT NULL',
      [projectId],
    )
    await sql.query(
      `UPDATE "Ranking" SET version = gen_random_uuid(), labels = $2, "fittedAt" = $3,
         "builtInScore" = $4, "learnedScore" = $5, weights = $6
       WHERE "projectId" = $1`,
      [projectId, labels.length, now, model?.builtInScore, model?.learnedScore, weights],
    )
    if (weights || inUse.length > 0) await rescoreProject(sql, projectId, now)
  })
}

async function readLabels(sql: Sql, projectId: number): Promise<SettledLabel[]> {
  const { rows } = await sql.query<SettledLabel>(
    `SELECT judgment."traceKey", judgment.verdict = 'fail' AS failed,
            EXISTS (SELECT FROM "Trace" WHERE key = judgment."traceKey") AS "hasTrace",
            date_part('epoch', judgment."decidedAt") * 1000 AS "updatedAt",
            (SELECT coalesce(jsonb_agg(jsonb_build_object('kind', kind, 'verified', verified)), '[]')
             FROM "Signal" WHERE "traceKey" = judgment."traceKey") AS signals
     FROM "Judgment" judgment
     WHERE judgment."projectId" = $1 AND judgment.state = 'settled'
       AND coalesce((SELECT environment FROM "Trace" WHERE key = judgment."traceKey"), $2) = $2
     ORDER BY judgment."firstLabelId" DESC LIMIT ${MOST_LABELS}`,
    [projectId, PRODUCTION],
  )
  return rows
}

function tally(labels: SettledLabel[]) {
  const tallies = new Map<string, { kind: string; labelled: number; failed: number }>()
  for (const { signals, failed } of labels) {
    for (const { kind } of signals) {
      const counts = tallies.get(kind) ?? { kind, labelled: 0, failed: 0 }
      counts.labelled += 1
      counts.failed += Number(failed)
      tallies.set(kind, counts)
    }
  }
  return [...tallies.values()]
}

async function examplesOf(sql: Sql, projectId: number, labels: SettledLabel[]): Promise<Example[]> {
  const { mutedKinds } = await readSettings(sql, RANKING_SETTINGS, projectId)
  const examples: Example[] = []
  for (let start = 0; start < labels.length; start += FEATURES_AT_ONCE) {
    const part = labels.slice(start, start + FEATURES_AT_ONCE)
    const keys = part.map(({ traceKey }) => traceKey)
    const stored = await readCandidates(sql, keys)
    for (const label of part) {
      const { traceKey, failed } = label
      const seen = stored.get(traceKey) ?? (await observeAfresh(sql, label))
      // Without its trace, nothing says that a label is of production.
      if (!seen) continue
      const encoded = encode(withoutKinds(seen.observation, mutedKinds), mutedKinds)
      examples.push({ ...encoded, failed, conversation: seen.conversationKey ?? traceKey })
      await pace()
    }
  }
  return examples
}

/** For a trace with no stored features. One at a time, since a trace can be large. */
async function observeAfresh(sql: Sql, { traceKey, signals, hasTrace }: SettledLabel) {
  const [turn] = hasTrace ? await loadTurns(sql, [traceKey], 0) : []
  if (!turn?.trace) return null
  return { observation: observe(turn, signals), conversationKey: turn.trace.conversationKey }
}
