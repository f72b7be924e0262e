import type { Period, Scope } from '../../../contract/monitor.js'
import type { Sql } from '../../../platform/database/types.js'
import { MOST_SEGMENTS_AT_ONCE } from '../rollups/cells.js'
import { readExactCounts } from '../rollups/read-exact-counts.js'
import { readSegments } from '../rollups/segment-values.js'
import { remainderOf, type Sums } from '../rollups/sums.js'

export interface Pair<Figure> {
  before: Figure
  after: Figure
}

/** One value of a segment in both periods. Null stands for traffic that has no value of its own. */
export interface Stratum<Figure> extends Pair<Figure> {
  value: string | null
}

export interface Comparison<Figure> {
  all: Pair<Figure>
  segments: { name: string; strata: Stratum<Figure>[] }[]
}

/** The counts of two periods, whole and by every segment that the scope leaves free. */
export async function readComparison(
  sql: Sql,
  projectId: number,
  query: Scope & Pair<Period>,
  names?: string[],
): Promise<Comparison<Sums>> {
  const { environment, segments: filter } = query
  const both = {
    from: Math.min(query.before.from, query.after.from),
    to: Math.max(query.before.to, query.after.to),
  }
  const canSplit = Object.keys(filter).length < MOST_SEGMENTS_AT_ONCE
  const known = canSplit ? await readSegments(sql, projectId, environment, both) : []
  const free = known.filter(({ name }) => !Object.hasOwn(filter, name))
  const parts = free.flatMap(({ name, values }) => values.map((value) => ({ name, value })))
  const cells = [filter, ...parts.map(({ name, value }) => ({ ...filter, [name]: value }))]
  const read = (period: Period) =>
    readExactCounts(sql, { projectId, environment, cells, period, names })
  const [before, after] = [await read(query.before), await read(query.after)]
  const pairAt = (index: number) => ({ before: before[index] ?? {}, after: after[index] ?? {} })

  const all = pairAt(0)
  const segments = free.map(({ name }) => {
    const strata = parts.flatMap((part, index) =>
      part.name === name ? { value: part.value, ...pairAt(index + 1) } : [],
    )
    const rest = {
      value: null,
      before: remainderOf(
        all.before,
        strata.map((stratum) => stratum.before),
      ),
      after: remainderOf(
        all.after,
        strata.map((stratum) => stratum.after),
      ),
    }
    return { name, strata: [...strata, rest] }
  })
  return { all, segments }
}
