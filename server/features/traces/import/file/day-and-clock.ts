/** A workbook gives a time of day on its day zero, and a day at midnight. */
const BARE_CLOCK = /^(?:(?:1899-12-3\d|1904-01-01)T)?((?:[上下]午 ?)?\d\d?:\d\d.*)$/
const MIDNIGHT = /[T ]00:00:00$/
const FULL_TIME = /\d:\d\d|\d{10}/
const DAY = /\d[-/.年]\d\d?[-/.月]\d|[a-z]{3}|^\d{5}/i

/** One time from a row's two columns, which come in either order. */
export function joinDayAndClock(first: string | undefined, second: string): string {
  if (!first) return second
  const cells = [first, second]
  const clock = cells.map((cell) => BARE_CLOCK.exec(cell)?.[1]).find(Boolean)
  const days = cells.filter((cell) => !BARE_CLOCK.test(cell))
  const full = days.find((cell) => FULL_TIME.test(cell.replace(MIDNIGHT, '')))
  const day = days.find((cell) => DAY.test(cell)) ?? first
  return full ?? (clock ? `${day.replace(MIDNIGHT, '')} ${clock}` : day)
}
