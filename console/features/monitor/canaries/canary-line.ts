import type { CanarySeries } from '../../../../server/contract/monitor.js'
import type { ExtraLine } from '../chart/chart-data.js'
import { strings } from './strings.js'

/** None when the canary was not run in the period. */
export function canaryLines({ points }: CanarySeries = { points: [] }): ExtraLine[] {
  if (points.length === 0) return []
  const marks = points
    .filter(({ unreachable }) => unreachable)
    .map(({ from }) => ({ at: from, text: strings.unreachableMark }))
  return [
    {
      name: strings.line,
      metric: 'canary',
      base: 'cases',
      points,
      apart: { href: '/monitor/canaries', marks },
    },
  ]
}
