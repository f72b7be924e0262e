import type { Cell } from '../../rollups/cells.js'

/** One rate's figures over some hours. They add up, so one cell can be taken out of another. */
export interface Counts {
  count: number
  hits: number
  weight: number
  hitWeight: number
  /** The sum of the squared weights. */
  squares: number
}

/** A cell's figures from one hour up to another, both counted from the epoch. */
export type History = (metric: string, from: number, to: number) => Counts

export const NOTHING: Counts = { count: 0, hits: 0, weight: 0, hitWeight: 0, squares: 0 }

export function plus(first: Counts, second: Counts, times = 1): Counts {
  return {
    count: Math.max(0, first.count + times * second.count),
    hits: Math.max(0, first.hits + times * second.hits),
    weight: Math.max(0, first.weight + times * second.weight),
    hitWeight: Math.max(0, first.hitWeight + times * second.hitWeight),
    squares: Math.max(0, first.squares + times * second.squares),
  }
}

export const minus = (whole: Counts, part: Counts): Counts => plus(whole, part, -1)

export const sumOf = (parts: Counts[]): Counts =>
  parts.reduce((sum, part) => plus(sum, part), NOTHING)

export const shareOf = ({ hitWeight, weight }: Counts): number =>
  weight > 0 ? Math.min(1, hitWeight / weight) : 0

/** Keeps running totals, so that any window is one subtraction. */
export function historyOf(
  hours: { from: number; to: number },
  countsAt: (metric: string, hour: number) => Counts,
): History {
  const totalsByMetric = new Map<string, Counts[]>()

  function totalsOf(metric: string): Counts[] {
    const totals = [NOTHING]
    for (let hour = hours.from; hour < hours.to; hour++) {
      totals.push(plus(totals.at(-1) ?? NOTHING, countsAt(metric, hour)))
    }
    totalsByMetric.set(metric, totals)
    return totals
  }

  return (metric, from, to) => {
    const totals = totalsByMetric.get(metric) ?? totalsOf(metric)
    return minus(totals[to - hours.from] ?? NOTHING, totals[from - hours.from] ?? NOTHING)
  }
}

export function contains(outer: Cell, inner: Cell): boolean {
  return Object.entries(outer).every(([name, value]) => inner[name] === value)
}

export const isSameCell = (first: Cell, second: Cell): boolean =>
  contains(first, second) && contains(second, first)

/** Null when no trace can be in both. */
export function overlapOf(first: Cell, second: Cell): Cell | null {
  const both = { ...first, ...second }
  return contains(first, both) ? both : null
}
