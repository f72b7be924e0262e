import type { Canary } from '../../../generated/prisma/client.js'
import { HOUR_MS, MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import type { ScreenFor } from '../../traces/index.js'
import { forgetOldVerdicts } from '../judge/project-judge.js'
import { sendCases, setupOf } from './send-cases.js'
import { forgetOldCalls } from './traffic.js'

/** A run is cut off before its lease ends, so that two replicas never run at once. */
const LONGEST_RUN_MS = 35 * MINUTE_MS
const LEASE_MS = LONGEST_RUN_MS + 5 * MINUTE_MS

export type Canaries = ReturnType<typeof scheduleCanaries>

/** The job only starts the runs: they wait on another server, outside any transaction. */
export function scheduleCanaries(context: Context, screenFor: ScreenFor) {
  const { db, clock, jobs, log, realtime } = context
  const stopping = new AbortController()
  const running = new Map<number, Promise<void>>()
  let starting: Promise<void> | undefined

  async function attempt(canary: Canary) {
    const deadline = AbortSignal.timeout(LONGEST_RUN_MS)
    const signal = AbortSignal.any([stopping.signal, deadline])
    try {
      return await sendCases(context, canary, { screenFor, signal })
    } catch (error) {
      if (!(error instanceof HttpProblem) && !deadline.aborted) throw error
      const reason = error instanceof HttpProblem ? error.message : 'The run took too long.'
      const nothing = { outcomes: {}, errors: 0, unchecked: 0 }
      return { ...nothing, status: 'not_run', setup: setupOf(canary, null), error: reason }
    }
  }

  async function run(canary: Canary, at: Date): Promise<void> {
    const { projectId, dataset, version, leasedUntil } = canary
    const stillHeld = { projectId, leasedUntil }
    realtime.changed(projectId, 'runs')
    try {
      const result = await attempt(canary)
      if ((await db.prisma.canary.count({ where: stillHeld })) === 0) return
      await db.prisma.canaryRun.create({ data: { ...result, projectId, at, dataset, version } })
    } finally {
      // A run that a shutdown cut short stays due, as does a canary that was changed meanwhile.
      if (!stopping.signal.aborted) {
        await db.prisma.canary.updateMany({
          where: { ...stillHeld, nextRunAt: canary.nextRunAt },
          data: { nextRunAt: new Date(+at + canary.everyHours * HOUR_MS) },
        })
      }
      await db.prisma.canary.updateMany({ where: stillHeld, data: { leasedUntil: null } })
      realtime.changed(projectId, 'runs')
      realtime.changed(projectId, 'monitor')
    }
  }

  const report = (error: unknown) => {
    if (!stopping.signal.aborted) log.error({ err: error }, 'a canary was not run')
  }

  /** Starts each of these canaries that no replica is running. */
  async function start(which: { projectId?: number; paused?: false; nextRunAt?: { lte: Date } }) {
    if (stopping.signal.aborted) return
    const now = clock.now()
    const claimed = await db.prisma.canary.updateManyAndReturn({
      where: { ...which, OR: [{ leasedUntil: null }, { leasedUntil: { lt: now } }] },
      data: { leasedUntil: new Date(+now + LEASE_MS) },
    })
    for (const canary of claimed) {
      const done = run(canary, now).catch(report)
      running.set(canary.projectId, done)
    }
  }

  const startDue = () => start({ paused: false, nextRunAt: { lte: clock.now() } })

  jobs.every('start-canaries', MINUTE_MS, async (sql) => {
    await forgetOldCalls(sql, clock.now())
    await forgetOldVerdicts(sql, clock.now())
    starting = startDue().catch(report)
  })

  return {
    startDue,
    startNow: (projectId: number) => start({ projectId }),
    /** Runs it unless it is paused, and waits for this replica's run to end. */
    async consult(projectId: number): Promise<void> {
      await start({ projectId, paused: false })
      await running.get(projectId)
    },
    async stop(): Promise<void> {
      stopping.abort()
      await starting
      await Promise.all(running.values())
    },
  }
}
