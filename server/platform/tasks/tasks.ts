import type { Logger } from 'pino'
import type { Clock } from '../clock.js'
import type { Database } from '../database/types.js'
import type { Jobs } from '../jobs/jobs.js'
import {
  isLeased,
  LEASE_MS,
  newLease,
  releaseLease,
  renewLease,
  revokeLease,
  takeLease,
  type Lease,
} from './leases.js'

const RENEW_MS = LEASE_MS / 4

export interface RunningTask {
  /** Aborts at shutdown, and when the lease is found to be lost. */
  signal: AbortSignal
  /** Ask before storing a result. */
  isHeld: () => Promise<boolean>
}

/** It reads what is due for itself, since another replica may have just done it. */
type Work = (task: RunningTask) => Promise<void>

export type Tasks = ReturnType<typeof createTasks>

/** Work too long for a transaction. It runs beside the jobs, on the replica that holds its lease. */
export function createTasks({ pool }: Database, clock: Clock, jobs: Jobs, log: Logger) {
  const stopping = new AbortController()
  const running = new Map<Lease, Promise<void>>()

  async function hold(lease: Lease, work: Work): Promise<void> {
    const lost = new AbortController()
    const signal = AbortSignal.any([stopping.signal, lost.signal])
    const report = (err: unknown) => {
      if (!signal.aborted) log.error({ err, task: lease.name }, 'a background task failed')
    }
    const isHeld = async () => {
      if (!(await renewLease(pool, lease, clock.now()))) lost.abort()
      return !lost.signal.aborted
    }
    const renewal = setInterval(() => void isHeld().catch(report), RENEW_MS)
    await work({ signal, isHeld }).catch(report)
    clearInterval(renewal)
    await releaseLease(pool, lease).catch(report)
  }

  /** Returns once the task has begun. False if it is under way already, here or elsewhere. */
  async function start(name: string, work: Work, afterwards?: () => unknown): Promise<boolean> {
    if (stopping.signal.aborted) return false
    const lease = newLease(name)
    const alive = [...running.keys()].map(({ holder }) => holder)
    const taking = takeLease(pool, lease, clock.now(), alive)
    async function run(): Promise<void> {
      // A failure to take the lease is the caller's to report.
      if (!(await taking.catch(() => false))) return
      await hold(lease, work)
      await afterwards?.()
    }
    const done = run()
      .catch((err: unknown) => log.error({ err, task: name }, 'a background task failed'))
      .finally(() => running.delete(lease))
    running.set(lease, done)
    return taking
  }

  /** Waits for this replica's run of a task, if there is one. */
  async function ended(name: string): Promise<void> {
    await Promise.all([...running].flatMap(([lease, done]) => (lease.name === name ? [done] : [])))
  }

  return {
    start,
    ended,
    isRunning: (name: string) => isLeased(pool, name, clock.now()),
    /** Disowns a run, so that it stores nothing more and another can start. */
    revoke: (name: string) => revokeLease(pool, name),

    /** A turn that comes during a run is taken when that run ends. */
    every(name: string, intervalMs: number, work: Work): void {
      let isWaiting = false
      async function takeTurn(): Promise<void> {
        isWaiting = true
        await ended(name)
        isWaiting = false
        await start(name, work)
      }
      // Not awaited: the job's transaction holds the embedded engine's only connection.
      jobs.every(name, intervalMs, async () => {
        if (isWaiting) return
        takeTurn().catch((err: unknown) => log.error({ err, task: name }, 'a task did not start'))
      })
    },

    async stop(): Promise<void> {
      stopping.abort()
      await Promise.all(running.values())
    },
  }
}
