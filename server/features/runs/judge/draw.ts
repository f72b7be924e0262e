import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Sql } from '../../../platform/database/types.js'
import { post, type Entry, type Letter, type Outcome } from '../../../platform/outbox/index.js'
import { hoursLeftToday, JUDGE_MODEL, readToday } from './budget.js'
import { readCandidates } from './read-candidates.js'
import { stratifiedSample, withinBudget } from './sample.js'
import { readJudging } from './settings.js'

export const DRAW = 'judge-draw'
export const SCORE = 'judge-score'
/** Time for an hour's last traces to be normalized and to get their signals. */
const GRACE_MS = 5 * MINUTE_MS
/** Requests go one at a time, and an hour has room for about this many. */
const MOST_A_DRAW = 600

interface Draw {
  /** Traces that arrived before this have been drawn from. Epoch milliseconds. */
  from: number
}

const hourOf = (time: number) => time - (time % HOUR_MS)

function drawLetter(projectId: number, from: number): Letter {
  const runAt = new Date(hourOf(from) + HOUR_MS + GRACE_MS)
  const address = { projectId, destination: DRAW, kind: DRAW, key: '' }
  return { ...address, payload: { from }, urgency: 'background', runAt }
}

async function liveJudges(context: Context, projectId: number, enabled: boolean) {
  return enabled ? context.db.prisma.judge.findMany({ where: { projectId, live: true } }) : []
}

/** A project has an entry for its next draw exactly while a judge is on, so that off costs nothing. */
export async function planDraws(context: Context, projectId: number): Promise<void> {
  const { db, clock } = context
  const { enabled } = await readJudging(context, projectId)
  const where = { projectId, kind: DRAW }
  if ((await liveJudges(context, projectId, enabled)).length === 0) {
    await db.prisma.outbox.deleteMany({ where })
  } else if ((await db.prisma.outbox.count({ where })) === 0) {
    await post(db.pool, [drawLetter(projectId, clock.now().getTime())], clock.now())
  }
}

/** Traces that arrived since this time still need their text for a draw. Null when no judge is on. */
export async function undrawnSince(sql: Sql, projectId: number): Promise<Date | null> {
  const { rows } = await sql.query<{ payload: Draw }>(
    `SELECT payload FROM "Outbox" WHERE "projectId" = $1 AND kind = $2 AND key = '' AND NOT failed`,
    [projectId, DRAW],
  )
  return rows[0] ? new Date(rows[0].payload.from) : null
}

/** Samples the past hour's traces, with an even part of what is left of the day's budget. */
export async function draw(context: Context, entry: Entry<Draw>): Promise<Outcome> {
  const { projectId, payload } = entry
  const settings = await readJudging(context, projectId)
  const judges = await liveJudges(context, projectId, settings.enabled)
  if (judges.length === 0) return

  const now = context.clock.now()
  const to = Math.max(hourOf(now.getTime() - GRACE_MS), payload.from)
  const period = { from: new Date(Math.max(payload.from, to - DAY_MS)), to: new Date(to) }
  const samples = judges.map(({ id, kind }) => ({ kind, sample: stratifiedSample(id) }))
  for await (const candidate of readCandidates(context, projectId, period, settings)) {
    for (const { kind, sample } of samples) {
      if (candidate.kinds.includes(kind)) sample.offer(candidate)
    }
  }

  const { requests, waiting } = await readToday(context, projectId)
  const left = settings.model ? Math.max(settings.dailyBudget - requests - waiting, 0) : 0
  const most = Math.min(Math.ceil(left / hoursLeftToday(now)), MOST_A_DRAW)
  const chosen = samples.flatMap(({ sample }) => sample.chosen())
  const letters = withinBudget(chosen, most).map(({ judgeId, key, probability }): Letter => {
    const address = { projectId, destination: JUDGE_MODEL, kind: SCORE, key: `${judgeId} ${key}` }
    const payload = { judgeId, traceKey: key, probability }
    return { ...address, payload, traceKey: key, urgency: 'background' }
  })

  await inBatchTransaction(context.db.pool, async (sql) => {
    // If the lease ran out, another replica may have drawn this hour.
    const { rows } = await sql.query(
      'SELECT FROM "Outbox" WHERE id = $1 AND edition = $2 FOR UPDATE',
      [entry.id, entry.edition],
    )
    if (rows.length > 0) await post(sql, [...letters, drawLetter(projectId, to)], now)
  })
}
