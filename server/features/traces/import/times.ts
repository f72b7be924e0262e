import { DateTime, Info } from 'luxon'
import type { ImportBatch, ImportRow } from '../../../contract/import.js'
import { isPlausibleTime, OUT_OF_RANGE } from '../../../contract/times.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { quoted, RowFault } from './row-fault.js'

const CLOCK =
  /(?:^|[\sT,]+(?:at )?)(?:(上午|下午)\s*)?(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([ap]m)?\s*(z|utc|gmt)?\s*([+-]\d\d?(?::?\d\d)?)?$/i
const YEAR_FIRST = /^(\d{4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)日?$/
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/
const NAMED_MONTH = ['d MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy', 'd MMM yy']
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]* /i
/** JavaScript prints it after the offset. */
const ZONE_NAME = /(?<=[+-]\d{4}) \(.*/
const SPREADSHEET_EPOCH = { year: 1899, month: 12, day: 30 }

export type TimeReader = ReturnType<typeof timeReader>

export function timeReader({ dateOrder, timeZone }: ImportBatch) {
  if (!Info.normalizeZone(timeZone).isValid) {
    const advice = 'Use a name such as UTC or Asia/Shanghai'
    throw new HttpProblem(400, 'invalid', `${timeZone} is not a time zone. ${advice}`)
  }

  /** A product that writes its times in one zone is believed over the user's choice. */
  function zoneOf({ cells }: ImportRow): string {
    if (cells.timeZone) return cells.timeZone
    reader.usedTimeZone = true
    return timeZone
  }

  function fromNumber(row: ImportRow, text: string): DateTime | undefined {
    const digits = text.replace(/\..*/, '').length
    const value = Number(text)
    if (digits === 5) {
      const wall = DateTime.fromObject(SPREADSHEET_EPOCH, { zone: 'utc' })
      const seconds = Math.round(value * 86_400)
      return wall.plus({ seconds }).setZone(zoneOf(row), { keepLocalTime: true })
    }
    if (digits === 8) return DateTime.fromFormat(text, 'yyyyMMdd', { zone: zoneOf(row) })
    if (digits === 14) return DateTime.fromFormat(text, 'yyyyMMddHHmmss', { zone: zoneOf(row) })
    // Epoch seconds, and their thousandths down to nanoseconds.
    if (![10, 13, 16, 19].includes(digits)) return undefined
    return DateTime.fromMillis(Math.round(value * 10 ** (13 - digits)))
  }

  function dayOf(row: ImportRow, text: string) {
    const [, year, month, day] = YEAR_FIRST.exec(text)?.map(Number) ?? []
    if (year) return { year, month, day }
    const [, first, , second, last = 0] = YEAR_LAST.exec(text)?.map(Number) ?? []
    if (first && second) {
      if (!dateOrder && first <= 12 && second <= 12 && first !== second) {
        const advice = 'Choose a date order (--date-order dmy or mdy)'
        throw new RowFault(row, `the date ${quoted(text)} could be day or month first. ${advice}`)
      }
      const isDayFirst = dateOrder ? dateOrder === 'dmy' : first > 12
      const order = isDayFirst ? { day: first, month: second } : { day: second, month: first }
      return { year: last < 100 ? 2000 + last : last, ...order }
    }
    const words = text
      .replace(/(?<=\d)(?:st|nd|rd|th)\b/, '')
      .replace(/[\s,.-]+/g, ' ')
      .replace(WEEKDAY, '')
    const readings = NAMED_MONTH.map((form) => DateTime.fromFormat(words, form, { locale: 'en' }))
    const named = readings.find(({ isValid }) => isValid)
    return named && { year: named.year, month: named.month, day: named.day }
  }

  function fromWords(row: ImportRow, text: string): DateTime | undefined {
    const clock = CLOCK.exec(text)
    const day = dayOf(row, text.slice(0, clock?.index))
    if (!day) return undefined
    const [, zhHalf, hours = 0, minute = 0, second = 0, fraction = 0, enHalf, utc, offset] =
      clock ?? []
    const half = zhHalf ?? enHalf?.toLowerCase()
    const afternoon = half === 'pm' || half === '下午' ? 12 : 0
    const time = {
      hour: half ? (Number(hours) % 12) + afternoon : Number(hours),
      minute: Number(minute),
      second: Number(second),
      millisecond: Number(`${fraction}00`.slice(0, 3)),
    }
    const zone = utc || offset ? `UTC${offset?.replace(/(\d\d)(\d\d)/, '$1:$2') ?? ''}` : undefined
    return DateTime.fromObject({ ...day, ...time }, { zone: zone ?? zoneOf(row) })
  }

  const reader = {
    usedTimeZone: false,
    read(row: ImportRow, cell = row.cells.time): Date | undefined {
      if (!cell) return undefined
      // Langfuse's CSV puts a second pair of quotes around a time.
      const text = cell.slice(0, 120).normalize('NFKC').replaceAll('"', '').replace(ZONE_NAME, '')
      const time = /^\d+(?:\.\d+)?$/.test(text) ? fromNumber(row, text) : fromWords(row, text)
      if (time?.isValid) {
        if (isPlausibleTime(time.toMillis())) return time.toJSDate()
        throw new RowFault(row, `the time ${quoted(cell)} ${OUT_OF_RANGE}`)
      }
      throw new RowFault(row, `${quoted(cell)} is not a time. Write it as 2026-01-31 14:05`)
    },
  }
  return reader
}
