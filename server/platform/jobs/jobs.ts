import type { Logger } from 'pino'
import type { Clock } from '../clock.js'
import { inBatchTransaction } from '../database/transaction.js'
import type { Database, Sql } from '../database/types.js'
import { busy } from '../http/problem.js'
import { BATCH_SIZE, type JobEntries, type JobKind } from './enqueue.js'
import { createPace } from './pace.js'
import { runBatch, type JobHandler } from './run-batch.js'

const LARGEST_BACKLOG = 500_000
const POLL_MS = 1000
/** Lets the writes of a busy moment gather into one batch. */
const GATHER_MS = 40
/** The embedded engine has one connection. In a burst of writes, which callers wait for, they go first. */
const BURST = { writes: 50, pauseMs: 250, largestBacklog: 250_000 }

export type Jobs = ReturnType<typeof createJobs>

/** Durable background work, in batches, on the same database as the data. */
export function createJobs(db: Database, clock: Clock, log: Logger) {
  const runners = new Map<string, (sql: Sql) => ReturnType<typeof runBatch>>()
  const pace = createPace(db.engine)
  const unscheduled = new Map<string, number>()
  const startedAt = clock.now().getTime()
  let knownBacklog = 0
  let timer: NodeJS.Timeout | undefined
  let round: Promise<void> | undefined
  let running = false
  let woken = false
  let stopped = false
  let writesSinceRound = 0

  /** Each recurring kind has one row, which its run replaces. */
  async function scheduleOnce(sql: Sql, kind: string, runAt: Date): Promise<void> {
    await sql.query(
      `INSERT INTO "Job" (kind, entries, size, "runAt", delayed) SELECT $1, '[null]', 1, $2, true
       WHERE NOT EXISTS (SELECT FROM "Job" WHERE kind = $1)`,
      [kind, runAt],
    )
  }

  async function survey() {
    for (const [kind, intervalMs] of unscheduled) {
      await scheduleOnce(db.pool, kind, new Date(startedAt + intervalMs))
      unscheduled.delete(kind)
    }
    const { rows } = await db.pool.query<{ kind: string; size: number; due: boolean }>(
      `SELECT kind, sum(size)::int AS size, bool_or("runAt" <= $1) AS due
       FROM "Job" WHERE NOT delayed OR "runAt" <= $1 GROUP BY kind`,
      [clock.now()],
    )
    knownBacklog = rows.reduce((sum, { size }) => sum + size, 0)
    return rows
  }

  /** One batch of each kind that is due. True if there may be more at once. */
  async function runRound(): Promise<boolean> {
    let more = false
    for (const { kind, due } of await survey()) {
      const run = runners.get(kind)
      if (!due || !run || pace.isResting(kind)) continue
      running = true
      try {
        await pace.giveWay()
        let began = 0
        const outcome = await inBatchTransaction(db.pool, (sql) => {
          began = performance.now()
          return run(sql)
        })
        pace.record(kind, outcome?.done ?? 0, performance.now() - began)
        await outcome?.afterCommit?.()
        more ||= Boolean(outcome?.more)
      } finally {
        running = false
      }
    }
    return more
  }

  function pauseAfterRound(more: boolean): number {
    const inBurst = db.engine === 'embedded' && writesSinceRound > BURST.writes
    if (inBurst && knownBacklog < BURST.largestBacklog) return BURST.pauseMs
    if (more) return 0
    return woken ? GATHER_MS : POLL_MS
  }

  function scheduleRound(delayMs: number): void {
    clearTimeout(timer)
    if (stopped) return
    timer = setTimeout(() => {
      woken = false
      round = runRound()
        .catch((error: unknown) => log.error({ err: error }, 'background work is paused'))
        .then((more) => {
          round = undefined
          scheduleRound(pauseAfterRound(Boolean(more)))
          writesSinceRound = 0
        })
    }, delayMs)
  }

  /** Call it after committing work, which otherwise waits for the next poll. */
  function wake(): void {
    if (woken) return
    woken = true
    if (!round) scheduleRound(GATHER_MS)
  }

  return {
    wake,
    personAsks: pace.personAsks,

    /** `share` is the most of the time that it may take, for work that costs the same however little is new. */
    handle<Kind extends JobKind>(
      kind: Kind,
      handler: JobHandler<JobEntries[Kind]>,
      { share = 1 } = {},
    ): void {
      pace.limit(kind, share)
      runners.set(kind, (sql) =>
        runBatch(sql, { kind, handler, size: pace.batchSizeOf(kind), now: clock.now(), log }),
      )
    },

    /** Runs on one replica at a time. `work` returns true while it has more to do at once. */
    every(kind: string, intervalMs: number, work: (sql: Sql) => Promise<boolean | void>): void {
      const handler = async (sql: Sql) => {
        const more = await work(sql)
        // A time in the past, so that a survey that began during this run counts it as backlog.
        await scheduleOnce(
          sql,
          kind,
          new Date(more ? startedAt : clock.now().getTime() + intervalMs),
        )
        return more ? wake : undefined
      }
      unscheduled.set(kind, intervalMs)
      // Replicas that start together each leave a row, and one run takes them all.
      runners.set(kind, (sql) =>
        runBatch(sql, { kind, handler, size: BATCH_SIZE, now: clock.now(), log }),
      )
    },

    async backlog(): Promise<number> {
      // What a batch does after its commit is in no table.
      const wasRunning = running
      const kinds = await survey()
      if (kinds.some(({ due }) => due)) wake()
      return Math.max(knownBacklog, Number(wasRunning || running))
    },

    /** Call it before each write that makes background work. */
    refuseWhenBehind(): void {
      writesSinceRound++
      if (knownBacklog > LARGEST_BACKLOG)
        throw busy('Background work is behind. Try again shortly.')
    },

    async stop(): Promise<void> {
      stopped = true
      clearTimeout(timer)
      await round
    },
  }
}
