import { setTimeout as pause } from 'node:timers/promises'
import type { CanaryChange, Period } from '../../../contract/monitor.js'
import { MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { comparePeriods, hasCanary, readCanaryRuns, type Canaries } from '../../runs/index.js'
import { PRODUCTION } from '../../traces/index.js'

/** How long an alert waits for the canary. */
const PATIENCE_MS = 3 * MINUTE_MS

interface Periods {
  environment: string
  before: Period
  after: Period
}

export interface Consultation {
  projectId: number
  /** Without it, only the runs that there are count. */
  canaries?: Canaries
  signal?: AbortSignal
}

export async function readCanaryChange(
  sql: Sql,
  projectId: number,
  { environment, before, after }: Periods,
): Promise<CanaryChange | null> {
  if (environment !== PRODUCTION || !(await hasCanary(sql, projectId))) return null
  return comparePeriods(
    await readCanaryRuns(sql, projectId, before),
    await readCanaryRuns(sql, projectId, after),
  )
}

/**
 * An alert's window may hold no run, or only runs from before the fault, so the canary is run now.
 * Gives the function that reads its change. A fall within the window stands even if it has passed.
 */
export async function consultCanary(
  { db, clock }: Context,
  { projectId, canaries, signal }: Consultation,
) {
  const from = clock.now().getTime()
  const patience = pause(PATIENCE_MS, null, { signal, ref: false })
  await Promise.race([canaries?.consult(projectId), patience])
  const to = clock.now().getTime() + 1

  return async (periods: Periods) => {
    const readFrom = (start: number) =>
      readCanaryChange(db.pool, projectId, { ...periods, after: { from: start, to } })
    const [inWindow, now] = [await readFrom(periods.after.from), await readFrom(from)]
    return inWindow?.state === 'down' || now?.state === 'no_runs' ? inWindow : now
  }
}
