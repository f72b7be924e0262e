import { HOUR_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import { isInCell, type Place } from './cells.js'
import type { Fact } from './fact.js'
import { measuresOf } from './measures.js'
import { firstHourFrom, readTotals, type RollupQuery } from './read-rollups.js'
import { readFact } from './stored-fact.js'
import { addSums, withoutZeros, type Sums } from './sums.js'

/** With more traces than this in what is left of an hour, a period's end moves to the whole hour. */
const MOST_AT_AN_END = 5000

/** Each cell's counts, for a period that may start and end in the middle of an hour. */
export async function readExactCounts(
  sql: Sql,
  query: Omit<RollupQuery, 'family'>,
): Promise<Sums[]> {
  const totals = await readTotals(sql, { ...query, family: 'counts' })
  const ends = [
    { time: query.period.from, times: 1 },
    { time: query.period.to, times: -1 },
  ]
  for (const { time, times } of ends) {
    for (const fact of await factsUntilTheHour(sql, query, time)) {
      const { counts } = measuresOf(fact)
      for (const [index, cell] of query.cells.entries()) {
        if (isInCell(fact.segments, cell)) addSums(totals[index] ?? {}, counts, times)
      }
    }
  }
  return totals.map(withoutZeros)
}

async function factsUntilTheHour(sql: Sql, place: Place, time: number): Promise<Fact[]> {
  const end = firstHourFrom(time) * HOUR_MS
  if (end === time) return []
  const { rows } = await sql.query<{ fact: string | null }>(
    `WITH found AS (
       SELECT key FROM "Trace" WHERE "projectId" = $1 AND "occurredAt" >= $2 AND "occurredAt" < $3
       LIMIT ${MOST_AT_AN_END + 1})
     SELECT (SELECT fact FROM "TraceFact" WHERE "traceKey" = key) AS fact FROM found
     WHERE (SELECT count(*) FROM found) <= ${MOST_AT_AN_END}`,
    [place.projectId, new Date(time), new Date(end)],
  )
  const facts = rows.map(({ fact }) => readFact(fact))
  return facts.flatMap((fact) => (fact?.environment === place.environment ? fact : []))
}
