import { DAY_MS } from '../../../platform/clock.js'
import type { Failure } from './latest-failures.js'

const MOST_PERIODS = 16

const dayOf = ({ occurredAt }: Failure) => Math.floor(occurredAt.getTime() / DAY_MS)

/** Periods of whole days that cover the failures, the last ending on the latest one's day. */
export function periodsOf(failures: Failure[]) {
  const last = Math.max(...failures.map(dayOf))
  const span = failures.length === 0 ? 0 : last - Math.min(...failures.map(dayOf)) + 1
  const days = Math.max(1, Math.ceil(span / MOST_PERIODS))
  const count = Math.ceil(span / days)
  const firstDays = Array.from({ length: count }, (_, index) => last + 1 - (count - index) * days)

  return {
    days,
    starts: firstDays.map((day) => new Date(day * DAY_MS).toISOString().slice(0, 10)),
    trendOf: (some: Failure[]): number[] => {
      const theirDays = some.map(dayOf)
      return firstDays.map(
        (first) => theirDays.filter((day) => day >= first && day < first + days).length,
      )
    },
  }
}
