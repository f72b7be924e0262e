import type { Canary } from '../../../generated/prisma/client.js'
import { HOUR_MS, MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import type { RunningTask } from '../../../platform/tasks/tasks.js'
import type { ScreenFor } from '../../traces/index.js'
import { forgetOldVerdicts } from '../judge/project-judge.js'
import { sendCases, setupOf } from './send-cases.js'
import { canaryTask } from './set-up.js'
import { forgetOldCalls } from './traffic.js'

const LONGEST_RUN_MS = 35 * MINUTE_MS

export type Canaries = ReturnType<typeof scheduleCanaries>

function isDue({ paused, nextRunAt, everyHours }: Canary, now: Date): boolean {
  const wait = +nextRunAt - +now
  // A wait longer than its period was set while the clock was wrong.
  return !paused && (wait <= 0 || wait > (everyHours + 1) * HOUR_MS)
}

/** Each project's canary is a task of its own, so that a slow target holds up no other. */
export function scheduleCanaries(context: Context, screenFor: ScreenFor) {
  const { db, clock, tasks, realtime } = context

  async function attempt(canary: Canary, task: RunningTask) {
    const deadline = AbortSignal.timeout(LONGEST_RUN_MS)
    const signal = AbortSignal.any([task.signal, deadline])
    try {
      return await sendCases(context, canary, { screenFor, signal })
    } catch (error) {
      if (!(error instanceof HttpProblem) && !deadline.aborted) throw error
      const reason = error instanceof HttpProblem ? error.message : 'The run took too long.'
      const nothing = { outcomes: {}, errors: 0, unchecked: 0 }
      return { ...nothing, status: 'not_run', setup: setupOf(canary, null), error: reason }
    }
  }

  async function run(canary: Canary, task: RunningTask): Promise<void> {
    const { projectId, dataset, version, nextRunAt } = canary
    const at = clock.now()
    realtime.changed(projectId, 'runs')
    try {
      const result = await attempt(canary, task)
      if (!(await task.isHeld())) return
      await db.prisma.canaryRun.create({ data: { ...result, projectId, at, dataset, version } })
    } finally {
      // A run that a shutdown cut short stays due, as does a canary that was changed meanwhile.
      if (!task.signal.aborted) {
        await db.prisma.canary.updateMany({
          where: { projectId, nextRunAt },
          data: { nextRunAt: new Date(+at + canary.everyHours * HOUR_MS) },
        })
      }
    }
  }

  async function start(projectId: number, shouldRun: (canary: Canary) => boolean): Promise<void> {
    async function work(task: RunningTask): Promise<void> {
      const canary = await db.prisma.canary.findUnique({ where: { projectId } })
      if (canary && shouldRun(canary)) await run(canary, task)
    }
    await tasks.start(canaryTask(projectId), work, () => {
      realtime.changed(projectId, 'runs')
      realtime.changed(projectId, 'monitor')
    })
  }

  async function startDue(): Promise<void> {
    const isDueNow = (canary: Canary) => isDue(canary, clock.now())
    const canaries = await db.prisma.canary.findMany()
    for (const { projectId } of canaries.filter(isDueNow)) await start(projectId, isDueNow)
  }

  tasks.every('start-canaries', MINUTE_MS, async () => {
    await startDue()
    await forgetOldCalls(db.pool, clock.now())
    await forgetOldVerdicts(db.pool, clock.now())
  })

  return {
    startDue,
    startNow: (projectId: number) => start(projectId, () => true),
    /** Runs it unless it is paused, and waits for this replica's run to end. */
    async consult(projectId: number): Promise<void> {
      await start(projectId, ({ paused }) => !paused)
      await tasks.ended(canaryTask(projectId))
    },
  }
}
