import { MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Database, Sql } from '../../../platform/database/types.js'
import { enqueueLater } from '../../../platform/jobs/enqueue.js'
import { readSettings } from '../../../platform/settings.js'
import { loadTurns } from '../../signals/index.js'
import { PRODUCTION } from '../../traces/index.js'
import { requeueProject } from '../requeue.js'
import { encode } from './assess.js'
import { fitModel } from './fit-model.js'
import type { Example } from './logistic.js'
import { observe, type Observation } from './observation.js'
import { RANKING_SETTINGS } from './settings.js'

const MOST_LABELS = 2000
const TURNS_AT_ONCE = 100
/** A new model re-ranks the project, so it waits for this share of new labels, or for a pause. */
const NEW_SHARE = 0.05
const FEWEST_NEW = 5
const LONGEST_WAIT_MS = 10 * MINUTE_MS

interface SettledLabel {
  traceKey: string
  failed: boolean
  updatedAt: number
  signals: Observation['signals']
}

type Fit = (pool: Database['pool']) => Promise<void>

export function refitJob({ clock, db, jobs }: Context) {
  return async (sql: Sql, projectIds: number[]) => {
    const fits: (Fit | void)[] = []
    for (const projectId of new Set(projectIds))
      fits.push(await prepareFit(sql, projectId, clock.now()))
    // Fitting takes long, and must not hold the embedded engine's only connection.
    return async () => {
      for (const fit of fits) await fit?.(db.pool)
      jobs.wake()
    }
  }
}

async function prepareFit(sql: Sql, projectId: number, now: Date): Promise<Fit | void> {
  const labels = await readLabels(sql, projectId)
  const { rows } = await sql.query<{ labels: number; fittedAt: number; inUse: boolean }>(
    `INSERT INTO "Ranking" ("projectId", tallies, "fittedAt") VALUES ($1, $2::jsonb, 'epoch')
     ON CONFLICT ("projectId") DO UPDATE SET tallies = EXCLUDED.tallies
     RETURNING labels, date_part('epoch', "fittedAt") * 1000 AS "fittedAt",
               weights IS NOT NULL AS "inUse"`,
    [projectId, JSON.stringify(tally(labels))],
  )
  const [last] = rows
  if (!last) return
  const revised = labels.filter(({ updatedAt }) => updatedAt > last.fittedAt).length
  const changed = Math.max(revised, Math.abs(labels.length - last.labels))
  if (changed === 0) return
  const dueAt = last.fittedAt + LONGEST_WAIT_MS
  if (changed < Math.max(FEWEST_NEW, last.labels * NEW_SHARE) && now.getTime() < dueAt) {
    return enqueueLater(sql, 'refit', [{ entry: projectId, at: dueAt }])
  }

  // If the process ends before the model is stored, this finds the labels still new.
  await enqueueLater(sql, 'refit', [{ entry: projectId, at: now.getTime() + LONGEST_WAIT_MS }])
  return async (pool) => {
    const model = await fitModel(await examplesOf(pool, projectId, labels))
    const weights = model?.weights ? Buffer.from(model.weights.buffer) : null
    await inBatchTransaction(pool, async (writing) => {
      await writing.query(
        `UPDATE "Ranking" SET version = gen_random_uuid(), labels = $2, "fittedAt" = $3,
           "builtInScore" = $4, "learnedScore" = $5, weights = $6
         WHERE "projectId" = $1`,
        [projectId, labels.length, now, model?.builtInScore, model?.learnedScore, weights],
      )
      if (weights || last.inUse) await requeueProject(writing, projectId, now)
    })
  }
}

async function readLabels(sql: Sql, projectId: number): Promise<SettledLabel[]> {
  const { rows } = await sql.query<SettledLabel>(
    `SELECT judgment."traceKey", judgment.verdict = 'fail' AS failed,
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
  for (let start = 0; start < labels.length; start += TURNS_AT_ONCE) {
    const part = labels.slice(start, start + TURNS_AT_ONCE)
    const keys = part.map(({ traceKey }) => traceKey)
    const turns = new Map((await loadTurns(sql, keys, 0)).map((turn) => [turn.key, turn]))
    for (const { traceKey, signals, failed } of part) {
      const turn = turns.get(traceKey)
      // Without its trace, nothing says that a label is of production.
      if (!turn?.trace) continue
      const conversation = turn.trace.conversationKey ?? traceKey
      examples.push({
        ...encode(observe(turn, signals, mutedKinds), mutedKinds),
        failed,
        conversation,
      })
    }
  }
  return examples
}
