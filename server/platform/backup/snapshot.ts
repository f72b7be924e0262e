import pg from 'pg'
import type { Sql } from '../database/types.js'
import { listTables, type Table } from './catalogue.js'
import type { Row } from './format.js'

/** The database's rows as they stood at one instant. */
export interface Snapshot {
  sql: Sql
  tables: Table[]
  pagesOf(table: Table): AsyncIterable<Row[]>
  close(): Promise<void>
}

const PAGE_ROWS = 200
/** A row with bytes, such as an image, can take megabytes. */
const PAGE_ROWS_WITH_BYTES = 4
const BEGIN_SNAPSHOT = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL extra_float_digits = 3;
  SET LOCAL bytea_output = hex;
  SET LOCAL idle_in_transaction_session_timeout = 0`

export function columnsAsText({ columns }: Table): string {
  return columns.map(({ name }) => `source.${pg.escapeIdentifier(name)}::text`).join(', ')
}

/** Writes nothing, and keeps one connection until it is closed. */
export async function transactionSnapshot(pool: pg.Pool): Promise<Snapshot> {
  const sql = await pool.connect()
  // Dropping the connection ends the snapshot, and any read that a failed output left behind.
  const close = async () => sql.release(true)
  try {
    await sql.query(BEGIN_SNAPSHOT)
    return { sql, tables: await listTables(sql), pagesOf: (table) => pagesOf(sql, table), close }
  } catch (error) {
    await close()
    throw error
  }
}

async function* pagesOf(sql: Sql, table: Table) {
  await sql.query(
    `DECLARE backup NO SCROLL CURSOR FOR
     SELECT ${columnsAsText(table)} FROM ${pg.escapeIdentifier(table.name)} source`,
  )
  // A `packed` column is compressed text, and no larger than other text.
  const hasBytes = table.columns.some(({ name, type }) => type === 'bytea' && name !== 'packed')
  const pageRows = hasBytes ? PAGE_ROWS_WITH_BYTES : PAGE_ROWS
  for (;;) {
    const { rows } = await sql.query<Row>({ text: `FETCH ${pageRows} backup`, rowMode: 'array' })
    yield rows
    if (rows.length < pageRows) break
  }
  await sql.query('CLOSE backup')
}
