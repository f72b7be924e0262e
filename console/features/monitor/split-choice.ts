import { nothing } from 'lit'
import type { MonitoredSegments } from '../../../server/contract/monitor.js'
import { getFilter, setFilters } from '../../platform/router.js'
import { select } from '../../ui/select.js'
import { segmentName } from './metrics.js'
import { MOST_SEGMENTS, segmentsOf, type MonitorScope } from './scope.js'
import { strings } from './strings.js'

/** In the URL, this turns a suggested split down. */
const NO_SPLIT = '-'

function maySplit(scope: MonitorScope, segment: string): boolean {
  const filtered = Object.keys(segmentsOf(scope))
  return filtered.length < MOST_SEGMENTS && !filtered.includes(segment)
}

export function currentSplit(scope: MonitorScope, suggested = ''): string {
  const split = getFilter('split') ?? suggested
  return split !== NO_SPLIT && maySplit(scope, split) ? split : ''
}

export function splitChoice(scope: MonitorScope, split: string, offered?: MonitoredSegments) {
  const names = (offered?.segments ?? [])
    .map(({ name }) => name)
    .filter((name) => maySplit(scope, name))
  if (names.length === 0) return nothing
  const options = names.map((name): [string, string] => [name, strings.splitBy(segmentName(name))])
  return select({
    label: strings.split,
    options: [[NO_SPLIT, strings.noSplit], ...options],
    value: split || NO_SPLIT,
    onChange: (name) => setFilters({ split: name }),
  })
}
