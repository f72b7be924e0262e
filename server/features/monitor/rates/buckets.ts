import { DateTime, IANAZone } from 'luxon'
import type { Period, Point, Series } from '../../../contract/monitor.js'
import { DAY_MS, HOUR_MS } from '../../../platform/clock.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { firstHourFrom, type TimedSums } from '../rollups/read-rollups.js'
import { addSums, type Sums } from '../rollups/sums.js'
import type { Metric } from './metrics.js'

const MOST_POINTS = 1000

type Step = Series['step']

export interface Buckets {
  step: Step
  /** The first hour of each, and then the hour after the last. */
  edges: number[]
}

function stepFor({ from, to }: Period): Step {
  const days = (to - from) / DAY_MS
  if (days <= 3) return 'hour'
  return days <= 120 ? 'day' : 'week'
}

/** Where a zone's day starts in the middle of an hour, it is charted from the next whole hour. */
export function bucketsOf(query: Period & { zone: string; step?: Step }): Buckets {
  const { from, to, zone, step = stepFor(query) } = query
  if (!IANAZone.isValidZone(zone)) {
    throw new HttpProblem(
      400,
      'unknown_zone',
      `"${zone}" is not a time zone, such as Europe/Paris.`,
    )
  }
  const [first, end] = [firstHourFrom(from), firstHourFrom(to)]
  if (step === 'hour') {
    if (end - first > MOST_POINTS) {
      const detail = `A chart has at most ${MOST_POINTS} points. Choose a longer step.`
      throw new HttpProblem(400, 'too_many_points', detail)
    }
    return { step, edges: Array.from({ length: end - first + 1 }, (_, index) => first + index) }
  }
  const edges = [first]
  let start = DateTime.fromMillis(first * HOUR_MS, { zone }).startOf(step)
  while ((edges.at(-1) ?? end) < end) {
    start = start.plus({ [step]: 1 }).startOf(step)
    edges.push(Math.min(firstHourFrom(start.toMillis()), end))
  }
  return { step, edges }
}

/** Adds up the hours of each bucket. */
export function gather(rows: TimedSums[], { edges }: Buckets, { prepare }: Metric): Sums[] {
  const buckets = edges.slice(1).map((): Sums => ({}))
  let index = 0
  for (const row of rows.toSorted((first, second) => first.hour - second.hour)) {
    while (row.hour >= (edges[index + 1] ?? Infinity)) index++
    addSums(buckets[index] ?? {}, prepare ? prepare(row) : row.sums)
  }
  return buckets
}

export const timeOf = (hour: number) => new Date(hour * HOUR_MS).toISOString()

export function pointsOf(gathered: Sums[], { edges }: Buckets, metric: Metric): Point[] {
  return gathered.map((sums, index) => ({
    from: timeOf(edges[index] ?? 0),
    to: timeOf(edges[index + 1] ?? 0),
    ...metric.estimate(sums),
  }))
}
