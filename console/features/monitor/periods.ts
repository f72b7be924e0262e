import { language } from '../../platform/i18n.js'

const HOUR_MS = 3_600_000

/** ISO 8601 instants. `to` is not included. */
export interface Span {
  from: string
  to: string
}

/** Dates in the viewer's time zone, as a date field spells them. Both are included. */
export interface Days {
  first: string
  last: string
}

export const zone = Intl.DateTimeFormat().resolvedOptions().timeZone

const days = new Intl.DateTimeFormat(language, { month: 'short', day: 'numeric' })
const times = new Intl.DateTimeFormat(language, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
})

function midnight(time: Date, daysLater = 0): string {
  return new Date(time.getFullYear(), time.getMonth(), time.getDate() + daysLater).toISOString()
}

function dateOf(time: number): string {
  const offset = new Date(time).getTimezoneOffset() * 60_000
  return new Date(time - offset).toISOString().slice(0, 10)
}

/** Today is one of them. */
export function lastDays(count: number): Span {
  const now = new Date()
  return { from: midnight(now, 1 - count), to: midnight(now, 1) }
}

export function lastHours(count: number): Span {
  const end = Math.ceil(Date.now() / HOUR_MS) * HOUR_MS
  return { from: new Date(end - count * HOUR_MS).toISOString(), to: new Date(end).toISOString() }
}

export function daysOf({ from, to }: Span): Days {
  return { first: dateOf(Date.parse(from)), last: dateOf(Date.parse(to) - 1) }
}

/** Reads `2027-01-04/2027-01-10`, which is how a URL holds days. */
export function parseDays(text = ''): Span | undefined {
  const [first, last] = text.split('/').map((date) => new Date(`${date}T00:00`))
  if (!first || !last || Number.isNaN(+first + +last)) return undefined
  return { from: midnight(first), to: midnight(last, 1) }
}

export function formatSpan({ from, to }: Span): string {
  const [start, end] = [new Date(from), new Date(to)]
  const wholeDays = [start, end].every((time) => midnight(time) === time.toISOString())
  return wholeDays ? days.formatRange(start, +end - 1) : times.formatRange(start, end)
}
