import { HOUR_MS } from '../../../platform/clock.js'
import { rowKey } from '../../../platform/database/row-key.js'
import type { Sql } from '../../../platform/database/types.js'
import { cellNamesOf } from './cells.js'
import type { Fact, FactChange } from './fact.js'
import { asLines, linesOf } from './lines.js'
import { measuresOf } from './measures.js'
import { addSums, FAMILIES, isZero, noMeasures, type Family, type Sums } from './sums.js'

type Figures = Map<string, number>
type Difference = Record<Family, Figures>

interface Row {
  cell: string
  hours: number
  hour: number
  difference: Difference
}

const SLOTS = 'unnest($1::uuid[]), unnest($2::int[]), unnest($3::int[])'
const eachFamily = (sql: (family: Family, index: number) => string) => FAMILIES.map(sql).join()

const READ = `
  SELECT ${eachFamily((family) => `${family}::text`)}
  FROM ROWS FROM (${SLOTS}) WITH ORDINALITY wanted(cell, hours, hour, place) LEFT JOIN LATERAL (
    SELECT * FROM "Rollup" WHERE (cell, hours, hour) = (wanted.cell, wanted.hours, wanted.hour) LIMIT 1
  ) held ON true
  ORDER BY place`

const WRITE = `
  INSERT INTO "Rollup" (cell, hours, hour, ${FAMILIES.join()})
  SELECT cell, hours, hour, ${eachFamily((family) => `${family}::json`)}
  FROM ROWS FROM (${SLOTS}, ${eachFamily((_, index) => linesOf(`$${index + 4}`))})
    given(cell, hours, hour, ${FAMILIES.join()})
  ON CONFLICT (cell, hours, hour) DO UPDATE
    SET ${eachFamily((family) => `${family} = EXCLUDED.${family}`)}`

export async function writeRollups(sql: Sql, changes: FactChange[]): Promise<void> {
  const rows = differencesOf(changes)
  const slots = (['cell', 'hours', 'hour'] as const).map((part) => rows.map((row) => row[part]))
  const { rows: stored } = await sql.query<Record<Family, string | null>>(READ, slots)
  const columns = FAMILIES.map((family) =>
    rows.map(({ difference }, index) =>
      applied(difference[family], stored[index]?.[family] ?? '{}'),
    ),
  )
  await sql.query(WRITE, [...slots, ...columns.map(asLines)])
}

/** A row holds many more figures than a batch changes, so only those are touched. */
function applied(figures: Figures, stored: string): string {
  if (figures.size === 0) return stored
  const sums = JSON.parse(stored) as Sums
  for (const [name, figure] of figures) {
    const sum = (sums[name] ?? 0) + figure
    if (isZero(sum)) delete sums[name]
    else sums[name] = sum
  }
  return JSON.stringify(sums)
}

function noDifference(): Difference {
  return { counts: new Map(), latency: new Map(), scores: new Map(), usage: new Map() }
}

function addTo(total: Difference, difference: Difference): void {
  for (const family of FAMILIES) {
    const sums = total[family]
    for (const [name, figure] of difference[family]) sums.set(name, (sums.get(name) ?? 0) + figure)
  }
}

/** Only the figures that differ. */
function differenceOf(before: Fact | null, after: Fact | null): Difference {
  const taken = before ? measuresOf(before) : noMeasures()
  const added = after ? measuresOf(after) : noMeasures()
  const difference = noDifference()
  for (const family of FAMILIES) {
    const sums = addSums(added[family], taken[family], -1)
    for (const [name, figure] of Object.entries(sums))
      if (figure !== 0) difference[family].set(name, figure)
  }
  return difference
}

const hourOf = ({ at }: Fact) => Math.floor(at / HOUR_MS)
const whereCounted = (fact: Fact) =>
  JSON.stringify([fact.projectId, fact.environment, hourOf(fact), fact.segments])

/** What to add to each row. */
function differencesOf(changes: FactChange[]): Row[] {
  const byCell = new Map<string, Map<number, Difference>>()
  function count(fact: Fact, difference: Difference): void {
    for (const name of cellNamesOf(fact, fact.segments)) {
      const byHour = byCell.get(name) ?? new Map<number, Difference>()
      byCell.set(name, byHour)
      addTo(differenceAt(byHour, hourOf(fact)), difference)
    }
  }
  for (const { before, after } of changes) {
    if (before && after && whereCounted(before) === whereCounted(after)) {
      count(after, differenceOf(before, after))
      continue
    }
    if (before) count(before, differenceOf(before, null))
    if (after) count(after, differenceOf(null, after))
  }

  const rows: Row[] = []
  for (const [name, byHour] of byCell) {
    const cell = rowKey(name)
    const byDay = new Map<number, Difference>()
    for (const [hour, difference] of byHour) {
      rows.push({ cell, hours: 1, hour, difference })
      addTo(differenceAt(byDay, Math.floor(hour / 24) * 24), difference)
    }
    for (const [hour, difference] of byDay) rows.push({ cell, hours: 24, hour, difference })
  }
  return rows
}

function differenceAt(byHour: Map<number, Difference>, hour: number): Difference {
  const difference = byHour.get(hour) ?? noDifference()
  byHour.set(hour, difference)
  return difference
}
