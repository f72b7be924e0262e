import { DAY_MS, HOUR_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'

/** The outbox's name for the model, as judges use it. */
export const JUDGE_MODEL = 'judge'

const dayOf = (time: Date) => Math.floor(time.getTime() / DAY_MS)
export const untilTomorrow = (now: Date) => DAY_MS - (now.getTime() % DAY_MS)
export const hoursLeftToday = (now: Date) => Math.ceil(untilTomorrow(now) / HOUR_MS)

/** Takes one request from the day's budget, in one statement so that replicas cannot overspend. */
export async function spend({ db }: Context, projectId: number, budget: number, now: Date) {
  const { rows } = await db.pool.query(
    `INSERT INTO "JudgeDay" AS today ("projectId", day, requests) VALUES ($1, $2, 1)
     ON CONFLICT ("projectId", day) DO UPDATE SET requests = today.requests + 1 WHERE today.requests < $3
     RETURNING 1`,
    [projectId, dayOf(now), budget],
  )
  return rows.length > 0
}

/** A request that the endpoint turned away as too many cost nothing, and is given back. */
export async function noteFailure(
  { db }: Context,
  projectId: number,
  { at, message, isFree }: { at: Date; message: string; isFree: boolean },
): Promise<void> {
  const count = isFree ? { requests: { decrement: 1 } } : { failures: { increment: 1 } }
  await db.prisma.judgeDay.updateMany({
    where: { projectId, day: dayOf(at) },
    data: { ...count, lastError: message },
  })
}

export async function readToday({ db: { prisma }, clock }: Context, projectId: number) {
  const today = await prisma.judgeDay.findFirst({ where: { projectId, day: dayOf(clock.now()) } })
  const { requests = 0, failures = 0, lastError = null } = today ?? {}
  const where = { projectId, destination: JUDGE_MODEL, failed: false }
  return { requests, failures, lastError, waiting: await prisma.outbox.count({ where }) }
}
