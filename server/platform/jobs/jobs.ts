import type { Logger } from 'pino'
import type { Clock } from '../clock.js'
import type { Database, Sql } from '../database/types.js'
import { busy } from '../http/problem.js'
import { BATCH_SIZE, PRIORITY, type JobEntries, type JobKind } from './enqueue.js'
import { createPace } from './pace.js'
import { runBatch, type Batch, type JobHandler, type Outcome } from './run-batch.js'
import { createSchedules } from './schedules.js'
import { countJobs, findDue, type Counts } from './survey.js'
import { createTurns, type Line } from './turns.js'

const LARGEST_BACKLOG = 500_000
const POLL_MS = 1000
/** Lets the writes of a busy moment gather into one batch. */
const GATHER_MS = 40
/** Much of a batch's cost is fixed, so under steady traffic a line waits this many times its last. */
const STEADY = { entries: 25, rests: 6, longestMs: 1500 }
/** How long to leave work that another batch has in hand. */
const TAKEN_MS = 100
/** The embedded engine has one connection. In a burst of writes, which callers wait for, they go first. */
const BURST = { writes: 50, batches: 3, pauseMs: 250, largestBacklog: 250_000 }
/** Batches at once. On PostgreSQL one computes while another waits, and urgent work has its own place. */
const PLACES = { embedded: { any: 1, urgent: 0 }, postgresql: { any: 2, urgent: 1 } }
/** Each entry takes a few of the server's locks, which are limited. */
const MOST_LOCKED = 250

interface JobOptions<Entry> extends Pick<Batch<Entry>, 'fit' | 'lock'> {
  /** The most of the time that it may take, for work that costs the same however little is new. */
  share?: number
}

interface Runner {
  overlaps: boolean
  run(priority: number): Promise<Outcome | null>
}

function gatherMs({ priority }: Line, entries: number, tookMs: number): number {
  if (priority !== PRIORITY.live || entries < STEADY.entries) return GATHER_MS
  return Math.min(tookMs * STEADY.rests, STEADY.longestMs)
}

export type Jobs = ReturnType<typeof createJobs>

/** Durable background work, in batches, on the same database as the data. */
export function createJobs(db: Database, clock: Clock, log: Logger) {
  const runners = new Map<string, Runner>()
  const pace = createPace(db.engine)
  const schedules = createSchedules(db, clock, log)
  const nextTurn = createTurns()
  /** Each batch until all of it is over. It gives up its place at its commit. */
  const running = new Map<Line, Promise<void>>()
  const placed = new Set<Line>()
  const burst = { writes: 0, batches: 0, pausedUntil: 0 }
  let counts: Counts = { backlog: 0, live: 0, setAside: 0 }
  let surveyedAt = -Infinity
  let timer: NodeJS.Timeout | undefined
  let round: Promise<void> | undefined
  let nextRoundAt = Infinity
  let stopped = false

  async function survey(): Promise<void> {
    await schedules.mend()
    counts = await countJobs(db.pool, clock.now())
    surveyedAt = performance.now()
  }

  function hasPlace({ kind, priority }: Line): boolean {
    const isRunning = [...running.keys()].some((line) => line.kind === kind)
    if (isRunning && !runners.get(kind)?.overlaps) return false
    const { any, urgent } = PLACES[db.engine]
    return placed.size < any + (priority === PRIORITY.urgent ? urgent : 0)
  }

  /** Starts as many batches as there are places for. */
  async function runRound(): Promise<void> {
    if (performance.now() - surveyedAt >= POLL_MS) await survey()
    const due = await findDue(db.pool, [...runners.keys()], clock.now())
    const ready = new Set<Line>()
    for (const line of due) {
      const burstPause = line.priority === PRIORITY.urgent ? 0 : burst.pausedUntil
      const restMs = Math.max(pace.restOf(line), burstPause - performance.now())
      if (restMs > 0) scheduleRound(restMs)
      else ready.add(line)
    }
    for (;;) {
      const line = stopped ? undefined : nextTurn([...ready].filter(hasPlace))
      if (!line) return
      ready.delete(line)
      placed.add(line)
      running.set(line, run(line))
    }
  }

  async function run(line: Line): Promise<void> {
    const { kind, priority } = line
    try {
      await pace.giveWay()
      const outcome = await runners.get(kind)?.run(priority)
      const tookMs = outcome?.began ? performance.now() - outcome.began : 0
      pace.record(kind, outcome?.done ?? 0, tookMs)
      if (!outcome) pace.rest(line, TAKEN_MS)
      else if (!outcome.more) pace.rest(line, gatherMs(line, outcome.done, tookMs))
      if (priority !== PRIORITY.urgent) pauseInBurst()
      placed.delete(line)
      scheduleRound(0)
      await outcome?.afterCommit?.()
    } catch (error) {
      log.error({ err: error, kind }, 'background work is paused')
      pace.rest(line, POLL_MS)
    } finally {
      placed.delete(line)
      running.delete(line)
      scheduleRound(0)
    }
  }

  function pauseInBurst(): void {
    if (db.engine !== 'embedded' || ++burst.batches < BURST.batches) return
    if (burst.writes > BURST.writes && counts.live < BURST.largestBacklog)
      burst.pausedUntil = performance.now() + BURST.pauseMs
    burst.batches = 0
    burst.writes = 0
  }

  /** The next round starts within this time, or when the present one ends. */
  function scheduleRound(delayMs: number): void {
    const at = performance.now() + delayMs
    if (at >= nextRoundAt) return
    nextRoundAt = at
    if (!round) setTimer()
  }

  function setTimer(): void {
    clearTimeout(timer)
    if (stopped) return
    timer = setTimeout(
      () => {
        nextRoundAt = performance.now() + POLL_MS
        round = runRound()
          .catch((error: unknown) => log.error({ err: error }, 'background work is paused'))
          .then(() => {
            round = undefined
            setTimer()
          })
      },
      Math.max(nextRoundAt - performance.now(), 0),
    )
  }

  /** Call it after committing work, which otherwise waits for the next poll. */
  const wake = () => scheduleRound(GATHER_MS)

  async function status(): Promise<Pick<Counts, 'backlog' | 'setAside'>> {
    // What a batch does after its commit is in no table.
    const wasRunning = running.size
    await survey()
    if (counts.backlog > 0) wake()
    const backlog = Math.max(counts.backlog, wasRunning, running.size)
    return { backlog, setAside: counts.setAside }
  }

  return {
    wake,
    status,
    backlog: async () => (await status()).backlog,
    personAsks: pace.personAsks,
    onClockBack: schedules.onClockBack,

    handle<Kind extends JobKind>(
      kind: Kind,
      handler: JobHandler<JobEntries[Kind]>,
      { share = 1, fit, lock: givenLock }: JobOptions<JobEntries[Kind]> = {},
    ): void {
      const lock = db.engine === 'embedded' ? undefined : givenLock
      pace.limit(kind, share)
      runners.set(kind, {
        overlaps: Boolean(lock),
        run(priority) {
          const size = Math.min(pace.batchSizeOf(kind), lock ? MOST_LOCKED : Infinity)
          const batch = { kind, priority, handler, fit, lock, size, now: clock.now() }
          return runBatch(db.pool, batch, log)
        },
      })
    },

    /** Runs on one replica at a time. `work` returns true while it has more to do at once. */
    every(kind: string, intervalMs: number, work: (sql: Sql) => Promise<boolean | void>): void {
      const handler = async (sql: Sql) => {
        const more = await work(sql)
        // A time in the past, so that a survey that began during this run counts it as backlog.
        const runAt = new Date(more ? 0 : clock.now().getTime() + intervalMs)
        await schedules.scheduleOnce(sql, kind, runAt)
      }
      schedules.add(kind, intervalMs)
      runners.set(kind, {
        overlaps: false,
        run(priority) {
          // Replicas that start together each leave a row, and one run takes them all.
          const batch = { kind, priority, handler, size: BATCH_SIZE, recurs: true }
          return runBatch(db.pool, { ...batch, now: clock.now() }, log)
        },
      })
    },

    /** Call it before each write that makes background work. */
    refuseWhenBehind(): void {
      burst.writes++
      if (counts.live > LARGEST_BACKLOG) throw busy('Background work is behind. Try again shortly.')
    },

    async stop(): Promise<void> {
      stopped = true
      clearTimeout(timer)
      await round
      await Promise.all(running.values())
    },
  }
}
