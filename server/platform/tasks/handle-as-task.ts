import type { Context } from '../context.js'
import type { Sql } from '../database/types.js'
import type { JobEntries, JobKind } from '../jobs/enqueue.js'
import { isLeased, LEASE_MS } from './leases.js'

export interface QueuedTask<Entry> {
  /** Those of the entries whose work is still to be done. */
  findDue: (sql: Sql, entries: Entry[]) => Promise<Entry[]>
  work: (entries: Entry[]) => Promise<void>
  /** The most entries to give `work`. */
  atOnce: number
  /** As in `jobs.handle`. */
  share?: number
}

/**
 * Does queued work in a long task. Its entries stay queued, as backlog, until a later pass finds
 * nothing due. That pass comes when the task succeeds, or else once a lease has had time to lapse.
 * Each start counts as an attempt, so an entry that keeps failing or ends the process is set aside.
 */
export function handleAsTask<Kind extends JobKind>(
  { db, clock, jobs, tasks, log }: Context,
  kind: Kind,
  { findDue, work, atOnce, share }: QueuedTask<JobEntries[Kind]>,
): void {
  type Entry = JobEntries[Kind]

  /** False if an entry failed. A bad entry does not hold up those beside it. */
  async function attempt(entries: Entry[], signal: AbortSignal): Promise<boolean> {
    try {
      if (!signal.aborted) await work(entries)
      return true
    } catch (err) {
      if (signal.aborted) return true
      if (entries.length > 1) return attemptInParts(entries, Math.ceil(entries.length / 2), signal)
      log.error({ err, kind }, 'background work failed')
      return false
    }
  }

  async function attemptInParts(entries: Entry[], size: number, signal: AbortSignal) {
    let succeeded = true
    for (let start = 0; start < entries.length; start += size) {
      if (!(await attempt(entries.slice(start, start + size), signal))) succeeded = false
    }
    return succeeded
  }

  async function lookAgain(done: Entry[]): Promise<void> {
    await db.pool.query(
      `UPDATE "Job" SET "runAt" = least("runAt", $2), attempts = 0, "setAside" = false
       WHERE kind = $1 AND NOT delayed AND (attempts = 0 AND "runAt" > $2 OR entries <@ $3::jsonb)`,
      [kind, clock.now(), JSON.stringify(done)],
    )
    jobs.wake()
  }

  function start(due: Entry[]) {
    let succeeded = false
    return tasks.start(
      kind,
      async ({ signal }) => {
        succeeded = await attemptInParts(due, atOnce, signal)
      },
      () => succeeded && lookAgain(due),
    )
  }

  jobs.handle(
    kind,
    async (sql, entries, putBack) => {
      const due = [...new Set(await findDue(sql, entries))]
      if (due.length === 0) return undefined
      const isAttempt = !(await isLeased(sql, kind, clock.now()))
      await putBack(due, { runAt: new Date(+clock.now() + LEASE_MS), isAttempt })
      return () => start(due)
    },
    { share },
  )
}
