/** Named figures that add up, across traces and across hours. A missing one is 0. */
export type Sums = Record<string, number>

/** Each is a column, so that a chart reads only what it draws. */
export const FAMILIES = ['counts', 'latency', 'scores', 'usage'] as const
export type Family = (typeof FAMILIES)[number]
export type Measures = Record<Family, Sums>

/** What rounding leaves of a weight that was added and taken back. */
const DUST = 1e-6

export const isZero = (figure: number) => Math.abs(figure) <= DUST

export const noMeasures = (): Measures => ({ counts: {}, latency: {}, scores: {}, usage: {} })

/** A figure's name from its parts. With a separator, none can be a property of every object. */
export function nameOf(...parts: [string, string, ...string[]]): string {
  return parts.map((part) => part.replaceAll('\t', ' ')).join('\t')
}

export const partsOf = (name: string): string[] => name.split('\t')

export function addSums(total: Sums, sums: Sums, times = 1): Sums {
  for (const name in sums) total[name] = (total[name] ?? 0) + times * (sums[name] ?? 0)
  return total
}

export function withoutZeros(sums: Sums): Sums {
  const kept: Sums = {}
  for (const name in sums) {
    const figure = sums[name] ?? 0
    if (!isZero(figure)) kept[name] = figure
  }
  return kept
}

export function totalOf(parts: Iterable<Sums>): Sums {
  const total: Sums = {}
  for (const part of parts) addSums(total, part)
  return total
}

export function remainderOf(whole: Sums, parts: Iterable<Sums>): Sums {
  return withoutZeros(addSums({ ...whole }, totalOf(parts), -1))
}

/** The groups that have a figure for this part, in alphabetical order. */
export function groupsIn(sums: Sums, part: string): string[] {
  const parts = Object.keys(sums).map(partsOf)
  return parts.flatMap(([group = '', its]) => (its === part ? group : [])).sort()
}
