import { language } from '../../platform/i18n.js'
import { getFilter } from '../../platform/router.js'
import { SEGMENT_PREFIX } from '../traces/addresses.js'
import { lastDays, lastHours, parseDays, zone, type Span } from './periods.js'

export const PRODUCTION = 'production'
export const DEFAULT_PERIOD = 'week'
/** Rollups are kept for no more segments at once, whether filtered or split by. */
export const MOST_SEGMENTS = 2

/** The language in which the server words an explanation. */
export const sentenceLanguage = language === 'zh-CN' ? 'zh' : 'en'

const PRESETS = new Map([
  ['day', () => lastHours(24)],
  ['week', () => lastDays(7)],
  ['fortnight', () => lastDays(14)],
  ['month', () => lastDays(30)],
  ['quarter', () => lastDays(90)],
])

/** The API's query for the chosen traffic. A segment is spelled `segment.channel`. */
export type MonitorScope = Record<string, string> & Span & { zone: string; environment: string }

let latest: MonitorScope | undefined

function currentPeriod(): Span {
  const period = getFilter('period') ?? DEFAULT_PERIOD
  return PRESETS.get(period)?.() ?? parseDays(period) ?? lastDays(7)
}

function segmentParameters(): [string, string][] {
  const given = [...new URLSearchParams(location.search)]
  return given.filter(([name, value]) => name.startsWith(SEGMENT_PREFIX) && value)
}

/** The same object until the scope changes, so that nothing is read again without cause. */
export function currentScope(): MonitorScope {
  const scope = {
    ...Object.fromEntries(segmentParameters()),
    ...currentPeriod(),
    zone,
    environment: getFilter('environment') || PRODUCTION,
  }
  if (!latest || JSON.stringify(scope) !== JSON.stringify(latest)) latest = scope
  return latest
}

/** The part of the URL that stays from tab to tab. */
export function scopeFilters(): Record<string, string | undefined> {
  return {
    period: getFilter('period'),
    environment: getFilter('environment'),
    ...Object.fromEntries(segmentParameters()),
  }
}

export function segmentsOf(scope: MonitorScope): Record<string, string> {
  const chosen = Object.entries(scope).filter(([name]) => name.startsWith(SEGMENT_PREFIX))
  return Object.fromEntries(
    chosen.map(([name, value]) => [name.slice(SEGMENT_PREFIX.length), value]),
  )
}
