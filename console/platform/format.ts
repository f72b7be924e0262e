import { language } from './i18n.js'

const numbers = new Intl.NumberFormat(language)
const dates = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short' })
const utcDates = new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeZone: 'UTC' })
const englishPlurals = new Intl.PluralRules('en')

export function formatNumber(value: number): string {
  return numbers.format(value)
}

export function formatDateTime(time: string | Date): string {
  return dates.format(new Date(time))
}

/** For a day that the server counts in UTC. */
export function formatUtcDate(time: string | number): string {
  return utcDates.format(new Date(time))
}

export function formatDollars(amount: number, digits: Intl.NumberFormatOptions): string {
  return amount.toLocaleString(language, {
    style: 'currency',
    currency: 'USD',
    currencyDisplay: 'narrowSymbol',
    ...digits,
  })
}

/** For English strings: "1 case", "1,200 cases". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${englishPlurals.select(count) === 'one' ? one : many}`
}

const DURATION_UNITS = [
  { unit: 'day', ms: 86_400_000 },
  { unit: 'hour', ms: 3_600_000 },
  { unit: 'minute', ms: 60_000 },
  { unit: 'second', ms: 1000 },
]

export function formatDuration(duration: number): string {
  const largest = DURATION_UNITS.find(({ ms }) => duration >= ms)
  const amount = duration / (largest?.ms ?? 1)
  return amount.toLocaleString(language, {
    style: 'unit',
    unit: largest?.unit ?? 'millisecond',
    maximumFractionDigits: amount < 10 ? 1 : 0,
  })
}

/** A share from 0 to 1 as a percentage, with a decimal where it is small. */
export function formatShare(share: number): string {
  return share.toLocaleString(language, {
    style: 'percent',
    maximumFractionDigits: share < 0.1 ? 1 : 0,
  })
}
