import type { Period } from '../../../contract/monitor.js'
import { HOUR_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { cellKeyOf, MOST_SEGMENTS_AT_ONCE, type Cell, type Place } from './cells.js'
import { totalOf, type Family, type Sums } from './sums.js'

export interface RollupQuery extends Place {
  cells: Cell[]
  period: Period
  family: Family
  /** The figures that are wanted. By default, all of the family. */
  names?: string[]
  /** Otherwise a whole day in UTC comes as one row. */
  hourly?: boolean
}

export interface TimedSums {
  /** Counted from the epoch. */
  hour: number
  sums: Sums
}

/** An hour belongs to the period in which it starts. */
export const firstHourFrom = (time: number) => Math.ceil(time / HOUR_MS)

/** Each is `[hours, first hour, last hour + 1]`. */
function stretchesOf({ from, to }: Period, hourly: boolean): number[][] {
  const [first, end] = [firstHourFrom(from), firstHourFrom(to)]
  const [firstDay, endDay] = [Math.ceil(first / 24) * 24, Math.floor(end / 24) * 24]
  if (hourly || firstDay >= endDay) return [[1, first, end]]
  return [
    [1, first, firstDay],
    [24, firstDay, endDay],
    [1, endDay, end],
  ]
}

/** The rows of each cell, in the order of the cells. */
export async function readRollups(sql: Sql, query: RollupQuery): Promise<TimedSums[][]> {
  const { cells, period, family, names, hourly = false } = query
  if (cells.some((cell) => Object.keys(cell).length > MOST_SEGMENTS_AT_ONCE)) {
    const detail = 'At most two segments can be used at once: a filter and a split, or two filters.'
    throw new HttpProblem(400, 'too_many_segments', detail)
  }
  const { rows } = await sql.query<{ found: string }>(
    `SELECT (
       SELECT coalesce(string_agg('[' || hour || ',' || sums || ']', ','), '')
       FROM json_array_elements($2::json) stretch, LATERAL (
         SELECT hour, ${family}::text AS sums FROM "Rollup"
         WHERE cell = wanted.cell AND hours = (stretch->>0)::int
           AND hour >= (stretch->>1)::int AND hour < (stretch->>2)::int OFFSET 0) held
     ) AS found
     FROM unnest($1::uuid[]) WITH ORDINALITY wanted(cell, place) ORDER BY place`,
    [cells.map((cell) => cellKeyOf(query, cell)), JSON.stringify(stretchesOf(period, hourly))],
  )
  return rows.map(({ found }) =>
    (JSON.parse(`[${found}]`) as [number, Sums][]).map(([hour, sums]) => ({
      hour,
      sums: names ? pick(sums, names) : sums,
    })),
  )
}

function pick(sums: Sums, names: string[]): Sums {
  const picked: Sums = {}
  for (const name of names) {
    if (sums[name]) picked[name] = sums[name]
  }
  return picked
}

export async function readTotals(sql: Sql, query: RollupQuery): Promise<Sums[]> {
  const lists = await readRollups(sql, query)
  return lists.map((list) => totalOf(list.map(({ sums }) => sums)))
}
