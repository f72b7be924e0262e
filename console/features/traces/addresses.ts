import type { TraceFilter } from '../../../server/contract/browse.js'
import { withQuery, type Query } from '../../platform/api.js'

export const SEGMENT_PREFIX = 'segment.'

/** A filter as a URL spells it. */
export function filterQuery({ segments = {}, ...filter }: TraceFilter): Query {
  const named = Object.entries(segments).map(([name, value]) => [SEGMENT_PREFIX + name, value])
  return { ...filter, ...Object.fromEntries(named) }
}

/** The Traces page, showing what the filter matches. */
export function tracesAddress(filter: TraceFilter = {}): string {
  return withQuery('/traces', filterQuery(filter))
}

/** The page's filter as it is spelled in the URL, which is how the API takes it. */
export function currentFilter(): Record<string, string> {
  const given = [...new URLSearchParams(location.search)]
  const isFilter = (name: string) => name !== 'trace' && name !== 'project'
  return Object.fromEntries(given.filter(([name, value]) => isFilter(name) && value))
}

/** One trace, or with no id the list. The filter stays, for the way back. */
export function addressWithin(trace?: string): string {
  return withQuery('/traces', { ...currentFilter(), trace })
}

export function tracePath(id: string): string {
  return `/api/v1/traces/${encodeURIComponent(id)}`
}
