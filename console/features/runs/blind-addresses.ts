import { withQuery } from '../../platform/api.js'
import { RUNS } from './run-facts.js'

export function blindPath({ run, baseline }: { run: string; baseline: string }, tail = ''): string {
  return withQuery(`${RUNS}/${encodeURIComponent(run)}/blind${tail}`, { baseline })
}

/** This comparison's address, inside or outside the blind view. */
export function blindAddress(isBlind: boolean): string {
  const kept = Object.fromEntries(new URLSearchParams(location.search))
  return withQuery('/runs', { ...kept, blind: isBlind ? 1 : undefined })
}
