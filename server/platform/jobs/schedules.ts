import type { Logger } from 'pino'
import { MINUTE_MS, type Clock } from '../clock.js'
import { inBatchTransaction } from '../database/transaction.js'
import type { Database, Sql } from '../database/types.js'

/** Replicas' clocks may differ by this much without it counting as a jump. */
const SKEW_MS = 2 * MINUTE_MS

/** Brings back the times that were set while the clock was ahead. */
export type Rewind = (sql: Sql, now: Date) => Promise<void>

/** Keeps one row for each recurring kind, and notices when the clock has gone back. */
export function createSchedules(db: Database, clock: Clock, log: Logger) {
  const intervals = new Map<string, number>()
  const unscheduled = new Map<string, number>()
  const rewinds: Rewind[] = []
  let latestTime = clock.now().getTime()

  async function scheduleOnce(sql: Sql, kind: string, runAt: Date): Promise<void> {
    await sql.query(
      `INSERT INTO "Job" (kind, entries, size, "runAt", delayed) SELECT $1, '[null]', 1, $2, true
       WHERE NOT EXISTS (SELECT FROM "Job" WHERE kind = $1)`,
      [kind, runAt],
    )
  }

  // A run that is further off than its interval shows a jump, even one from before a restart.
  async function hasGoneBack(now: Date): Promise<boolean> {
    if (+now < latestTime - SKEW_MS) return true
    const { rows } = await db.pool.query(
      `SELECT FROM unnest($1::text[], $2::timestamptz[]) latest(kind, at) JOIN "Job" USING (kind)
       WHERE "runAt" > latest.at AND attempts = 0 LIMIT 1`,
      [[...intervals.keys()], [...intervals.values()].map((ms) => new Date(+now + ms + SKEW_MS))],
    )
    return rows.length > 0
  }

  async function rewind(sql: Sql, now: Date): Promise<void> {
    // A job that runs early finds nothing due, and waits again.
    await sql.query('UPDATE "Job" SET "runAt" = $1 WHERE "runAt" > $1', [now])
    for (const rewindOthers of rewinds) await rewindOthers(sql, now)
  }

  return {
    scheduleOnce,
    onClockBack: (rewindOthers: Rewind) => void rewinds.push(rewindOthers),

    add(kind: string, intervalMs: number): void {
      intervals.set(kind, intervalMs)
      unscheduled.set(kind, clock.now().getTime() + intervalMs)
    },

    async mend(): Promise<void> {
      for (const [kind, at] of unscheduled) {
        await scheduleOnce(db.pool, kind, new Date(at))
        unscheduled.delete(kind)
      }
      const now = clock.now()
      if (await hasGoneBack(now)) {
        log.warn('The clock has gone back. Schedules and leases are brought back with it.')
        await inBatchTransaction(db.pool, (sql) => rewind(sql, now))
      }
      latestTime = +now
    },
  }
}
