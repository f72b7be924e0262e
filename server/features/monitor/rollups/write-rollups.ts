import { HOUR_MS } from '../../../platform/clock.js'
import { rowKey } from '../../../platform/database/row-key.js'
import type { Sql } from '../../../platform/database/types.js'
import { cellNamesOf } from './cells.js'
import type { Fact, FactChange } from './fact.js'
import { measuresOf } from './measures.js'
import { addMeasures, FAMILIES, noMeasures, withoutZeros, type Measures } from './sums.js'

interface Row extends Measures {
  cell: string
  hours: number
  hour: number
}

const slotOf = ({ cell, hours, hour }: Row) => `${cell} ${hours} ${hour}`

export async function writeRollups(sql: Sql, changes: FactChange[]): Promise<void> {
  const rows = differencesOf(changes)
  const { rows: stored } = await sql.query<Row>(
    `SELECT held.* FROM json_to_recordset($1::json) AS wanted(cell uuid, hours int, hour int), LATERAL (
       SELECT * FROM "Rollup" WHERE (cell, hours, hour) = (wanted.cell, wanted.hours, wanted.hour) LIMIT 1) held`,
    [JSON.stringify([...rows.values()], ['cell', 'hours', 'hour'])],
  )
  for (const held of stored) {
    const row = rows.get(slotOf(held))
    if (row) addMeasures(row, held)
  }
  for (const row of rows.values()) {
    for (const family of FAMILIES) row[family] = withoutZeros(row[family])
  }
  await sql.query(
    `INSERT INTO "Rollup" SELECT * FROM json_populate_recordset(NULL::"Rollup", $1::json)
     ON CONFLICT (cell, hours, hour) DO UPDATE
       SET ${FAMILIES.map((family) => `${family} = EXCLUDED.${family}`).join()}`,
    [JSON.stringify([...rows.values()])],
  )
}

/** What to add to each row, by its slot. */
function differencesOf(changes: FactChange[]): Map<string, Row> {
  const byCell = new Map<string, Map<number, Measures>>()
  function count(fact: Fact | null, times: number): void {
    if (!fact) return
    const hour = Math.floor(fact.at / HOUR_MS)
    const measures = measuresOf(fact)
    for (const name of cellNamesOf(fact, fact.segments)) {
      const byHour = byCell.get(name) ?? new Map<number, Measures>()
      byHour.set(hour, addMeasures(byHour.get(hour) ?? noMeasures(), measures, times))
      byCell.set(name, byHour)
    }
  }
  for (const { before, after } of changes) {
    count(before, -1)
    count(after, 1)
  }

  const rows = new Map<string, Row>()
  for (const [name, byHour] of byCell) {
    const cell = rowKey(name)
    for (const [hour, measures] of byHour) {
      const hourly = { cell, hours: 1, hour, ...measures }
      rows.set(slotOf(hourly), hourly)
      const fresh = { cell, hours: 24, hour: Math.floor(hour / 24) * 24, ...noMeasures() }
      const daily = rows.get(slotOf(fresh)) ?? fresh
      addMeasures(daily, measures)
      rows.set(slotOf(daily), daily)
    }
  }
  return rows
}
