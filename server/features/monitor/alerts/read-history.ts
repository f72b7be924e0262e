import type { Cell } from '../rollups/cells.js'
import { LRUCache } from 'lru-cache'
import { HOUR_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import { PRODUCTION } from '../../traces/index.js'
import { namesOfRate, RATES, tallyOf } from '../rates/rates.js'
import { readRollups } from '../rollups/read-rollups.js'
import { readSegments } from '../rollups/segment-values.js'
import type { Sums } from '../rollups/sums.js'
import { DAY, USUAL_DAYS, type WatchedRate } from './detector/find-changes.js'
import { historyOf, NOTHING, type Counts, type History } from './detector/history.js'

/** The longest window, the days before it, the longest lag, and the start of a recent incident. */
const HOURS_READ = (USUAL_DAYS + 3) * DAY
const HISTORIES_KEPT = 16

/** A good outcome that is yet to be reported would look like a fall. */
export const WATCHED_RATES: WatchedRate[] = RATES.flatMap(({ metric, worse }) =>
  worse ? { metric, worse, lag: worse === 'down' ? DAY : 0 } : [],
)

function countsOf(sums: Sums | undefined, metric: string): Counts {
  if (!sums) return NOTHING
  const { count, hits, weight, rate, size } = tallyOf(sums, metric, { verifiedOnly: true })
  if (count === 0) return NOTHING
  return { count, hits, weight, hitWeight: rate * weight, squares: weight ** 2 / size }
}

/** All traffic, and each segment value that was seen lately. */
export async function readCells(sql: Sql, projectId: number, hour: number): Promise<Cell[]> {
  const period = { from: (hour - 2 * DAY) * HOUR_MS, to: hour * HOUR_MS }
  const segments = await readSegments(sql, projectId, PRODUCTION, period)
  return [{}, ...segments.flatMap(({ name, values }) => values.map((value) => ({ [name]: value })))]
}

/** One short query for each cell, so that other work gets its turn in between. */
export function historyReader(sql: Sql, projectId: number, hour: number, signal?: AbortSignal) {
  const hours = { from: hour - HOURS_READ, to: hour }
  const names = [...new Set(WATCHED_RATES.flatMap(({ metric }) => namesOfRate(metric)))]
  const kept = new LRUCache<string, History>({ max: HISTORIES_KEPT })

  async function readHistory(cell: Cell): Promise<History> {
    const [rows = []] = await readRollups(sql, {
      projectId,
      environment: PRODUCTION,
      cells: [cell],
      period: { from: hours.from * HOUR_MS, to: hours.to * HOUR_MS },
      family: 'counts',
      names,
      hourly: true,
    })
    const byHour = new Map(rows.map((row) => [row.hour, row.sums]))
    return historyOf(hours, (metric, at) => countsOf(byHour.get(at), metric))
  }

  return async (cell: Cell): Promise<History> => {
    signal?.throwIfAborted()
    const key = JSON.stringify(cell)
    const history = kept.get(key) ?? (await readHistory(cell))
    kept.set(key, history)
    return history
  }
}
