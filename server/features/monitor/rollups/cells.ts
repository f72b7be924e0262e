import { rowKey } from '../../../platform/database/row-key.js'

/** None, one or two segment values. Every pair is kept, so a chart can filter by one and split by another. */
export type Cell = Record<string, string>

export const MOST_SEGMENTS_AT_ONCE = 2

export interface Place {
  projectId: number
  environment: string
}

const byName = ([first]: [string, string], [second]: [string, string]) => (first < second ? -1 : 1)

const spell = (pair: [string, string]) => JSON.stringify(pair)
const spellPlace = ({ projectId, environment }: Place) => JSON.stringify([projectId, environment])

export function cellKeyOf(place: Place, cell: Cell): string {
  return rowKey(spellPlace(place) + Object.entries(cell).sort(byName).map(spell).join(''))
}

/** Every cell that a trace with these segments is in. `rowKey` turns each name into its key. */
export function cellNamesOf(place: Place, segments: Record<string, string>): string[] {
  const whole = spellPlace(place)
  const values = Object.entries(segments).sort(byName).map(spell)
  const names = [whole]
  for (const [index, first] of values.entries()) {
    names.push(whole + first)
    for (const second of values.slice(index + 1)) names.push(whole + first + second)
  }
  return names
}

export function isInCell(segments: Record<string, string>, cell: Cell): boolean {
  return Object.entries(cell).every(([name, value]) => segments[name] === value)
}
