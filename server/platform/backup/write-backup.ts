import { createHash } from 'node:crypto'
import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { constants, createGzip } from 'node:zlib'
import pg from 'pg'
import type { Config } from '../config.js'
import { readApplied } from '../database/migrate.js'
import type { Sql } from '../database/types.js'
import { requireStoredSecret } from '../secret-fingerprint.js'
import { listTables, readSequences, type Table } from './catalogue.js'
import { FORMAT, FORMAT_VERSION, toLine, type Counts, type Entry, type Row } from './format.js'
import { describeSecret } from './instance-secret.js'

const PAGE_ROWS = 200
/** A row with bytes, such as an image, can take megabytes. */
const PAGE_ROWS_WITH_BYTES = 4
const BEGIN_SNAPSHOT = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL extra_float_digits = 3;
  SET LOCAL bytea_output = hex;
  SET LOCAL idle_in_transaction_session_timeout = 0`

/** Streams the database as it stood at one instant. */
export async function writeBackup(pool: pg.Pool, config: Config, now: Date, output: Writable) {
  const connection = await pool.connect()
  try {
    await connection.query(BEGIN_SNAPSHOT)
    const gzip = createGzip({ level: constants.Z_BEST_SPEED })
    await pipeline(sealedLines(connection, config, now), gzip, output)
  } finally {
    // Dropping the connection ends the snapshot, and any read that a failed output left behind.
    connection.release(true)
  }
}

async function* sealedLines(sql: Sql, config: Config, now: Date) {
  const digest = createHash('sha256')
  function digested(entry: Entry): string {
    const text = toLine(entry)
    digest.update(text)
    return text
  }

  const applied = await readApplied(sql)
  const secret = describeSecret(config)
  await requireStoredSecret(sql, config)
  yield digested({
    format: FORMAT,
    version: FORMAT_VERSION,
    createdAt: now.toISOString(),
    migrations: applied.map(({ name }) => name),
    ...secret,
  })
  const counts: Counts = {}
  for (const table of await listTables(sql)) {
    yield digested({ table: table.name, columns: table.columns.map(({ name }) => name) })
    let count = 0
    for await (const rows of pagesOf(sql, table)) {
      count += rows.length
      for (const row of rows) yield digested(row)
    }
    counts[table.name] = count
  }
  // Sequences ignore the snapshot. Read last, they are past every id in it.
  yield digested({ sequences: await readSequences(sql) })
  yield toLine({ counts, sha256: digest.digest('hex') })
}

async function* pagesOf(sql: Sql, table: Table) {
  const values = table.columns.map(({ name }) => `${pg.escapeIdentifier(name)}::text`)
  await sql.query(
    `DECLARE backup NO SCROLL CURSOR FOR
     SELECT ${values.join(', ')} FROM ${pg.escapeIdentifier(table.name)}`,
  )
  const hasBytes = table.columns.some(({ type }) => type === 'bytea')
  const pageRows = hasBytes ? PAGE_ROWS_WITH_BYTES : PAGE_ROWS
  for (;;) {
    const { rows } = await sql.query<Row>({ text: `FETCH ${pageRows} backup`, rowMode: 'array' })
    yield rows
    if (rows.length < pageRows) break
  }
  await sql.query('CLOSE backup')
}
