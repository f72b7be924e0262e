import { setTimeout as pause } from 'node:timers/promises'
import type { Database } from '../database/types.js'
import { nameOf, type Line } from './turns.js'

/** How long a batch may take. A long one does more for each statement, and holds everybody up. */
const BATCH_MS = { watched: 25, alone: 250 }
const BATCH_SIZES = { least: 25, first: 250, most: 2000 }
/** Someone who made a request this recently will soon make the next. */
const WATCHED_MS = 5000
const LONGEST_YIELD_MS = 100
const YIELD_STEP_MS = 3

export type Pace = ReturnType<typeof createPace>

/**
 * Fits background work around people. The embedded engine has one connection, so while somebody
 * works on it, batches are short and wait for their requests.
 */
export function createPace(engine: Database['engine']) {
  const msPerEntry = new Map<string, number>()
  const shares = new Map<string, number>()
  const restsUntil = new Map<string, number>()
  let requests = 0
  let lastRequestAt = -Infinity

  return {
    /** Returns what to call when the request has been answered. */
    personAsks: (): (() => void) => {
      requests++
      return () => {
        requests--
        lastRequestAt = performance.now()
      }
    },

    async giveWay(): Promise<void> {
      const until = performance.now() + LONGEST_YIELD_MS
      while (engine === 'embedded' && requests > 0 && performance.now() < until)
        await pause(YIELD_STEP_MS)
    },

    batchSizeOf(kind: string): number {
      const isWatched =
        engine === 'embedded' && (requests > 0 || performance.now() - lastRequestAt < WATCHED_MS)
      const cost = msPerEntry.get(kind)
      const size = cost ? BATCH_MS[isWatched ? 'watched' : 'alone'] / cost : BATCH_SIZES.first
      return Math.round(Math.min(Math.max(size, BATCH_SIZES.least), BATCH_SIZES.most))
    },

    limit: (kind: string, share: number) => void shares.set(kind, share),

    rest: (line: Line, ms: number) => void restsUntil.set(nameOf(line), performance.now() + ms),

    /** How much longer this line, or its whole kind, rests. */
    restOf(line: Line): number {
      const until = Math.max(restsUntil.get(line.kind) ?? 0, restsUntil.get(nameOf(line)) ?? 0)
      return until - performance.now()
    },

    record(kind: string, entries: number, ms: number): void {
      restsUntil.set(kind, performance.now() + ms / (shares.get(kind) ?? 1) - ms)
      // A very small batch is mostly fixed cost, and says nothing of a larger one.
      if (entries < BATCH_SIZES.least) return
      const cost = ms / entries
      msPerEntry.set(kind, (cost + (msPerEntry.get(kind) ?? cost)) / 2)
    },
  }
}
