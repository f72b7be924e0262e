import pg from 'pg'
import type { Logger } from 'pino'
import type { Config } from '../config.js'
import {
  applyMissing,
  dropMigrated,
  inSchemaTransaction,
  readApplied,
  readMigrations,
} from '../database/migrate.js'
import { openEngine } from '../database/open.js'
import type { Sql } from '../database/types.js'
import { storeSecret } from '../secrets.js'
import { StartError } from '../start-error.js'
import { listTables, type Table } from './catalogue.js'
import type { Counts } from './format.js'
import { requireSameSecret } from './instance-secret.js'
import { readBackup, verifyBackup } from './read-backup.js'

const BATCH_CHARACTERS = 2_000_000

/**
 * Fills an empty database in one transaction. The rows go into the schema that they came from, and
 * later migrations then move them as in any upgrade. Returns the backup's rows for each table.
 */
export async function restore(path: string, config: Config, log: Logger): Promise<Counts> {
  const backup = await verifyBackup(path)
  const known = readMigrations()
  const unknown = backup.migrations.find((name) => !known.some((ours) => ours.name === name))
  if (unknown) throw fromAnotherBuild(`the migration ${unknown}`)
  const secret = requireSameSecret(config, backup)
  const isInBackup = ({ name }: { name: string }) => backup.migrations.includes(name)

  const db = await openEngine(config, log)
  try {
    await inSchemaTransaction(db.pool, async (sql) => {
      await lockEmpty(sql, await listTables(sql))
      if (!(await readApplied(sql)).every(isInBackup)) await dropMigrated(sql)
      await applyMissing(sql, known.filter(isInBackup))
      await load(sql, path, await listTables(sql))
      await applyMissing(sql, known)
      // Without it, a server started with no TELLBACK_SECRET would make up another.
      if (db.engine === 'embedded') storeSecret(config, secret)
    })
    return backup.counts
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error
    throw new StartError(`The database refused the backup: ${error.message}. Nothing was restored.`)
  } finally {
    await db.close()
  }
}

function namesOf(parts: { name: string }[]): string {
  return parts.map(({ name }) => pg.escapeIdentifier(name)).join(', ')
}

async function lockEmpty(sql: Sql, tables: Table[]) {
  if (tables.length === 0) return
  const requireEmpty = async () => {
    for (const table of tables) {
      const { rowCount } = await sql.query(`SELECT FROM ${namesOf([table])} LIMIT 1`)
      if (!rowCount) continue
      throw new StartError(
        `The database is not empty: ${table.name} has rows. Restore into a new data directory or ` +
          'database, before Tellback first starts on it. Nothing was changed.',
      )
    }
  }
  // Checked before the lock too, so that a mistaken restore never stalls a running server.
  await requireEmpty()
  await sql.query(`LOCK TABLE ${namesOf(tables)} IN EXCLUSIVE MODE`)
  await requireEmpty()
}

async function load(sql: Sql, path: string, tables: Table[]) {
  let insert = ''
  let batch: string[] = []
  let size = 0
  async function flush() {
    if (batch.length > 0) await sql.query(insert, [`[${batch.join(',')}]`])
    batch = []
    size = 0
  }

  // Planned while the tables are empty, each check of a foreign key would scan.
  await sql.query('SET LOCAL enable_seqscan = off')
  for await (const item of readBackup(path)) {
    if (Array.isArray(item)) {
      const json = JSON.stringify(item)
      batch.push(json)
      size += json.length
      if (size >= BATCH_CHARACTERS) await flush()
      continue
    }
    await flush()
    if ('table' in item) insert = insertStatement(tables, item.table, item.columns)
    if ('sequences' in item) {
      await sql.query(
        'SELECT setval(quote_ident(key)::regclass, value::bigint) FROM jsonb_each_text($1)',
        [item.sequences],
      )
    }
  }
  await sql.query(`SET LOCAL enable_seqscan = on; ANALYZE ${namesOf(tables)}`)
}

/** Columns that the backup lacks take their defaults. */
function insertStatement(tables: Table[], tableName: string, columnNames: string[]): string {
  const table = tables.find(({ name }) => name === tableName)
  if (!table) throw fromAnotherBuild(`the table ${tableName}`)
  const columns = columnNames.map((columnName) => {
    const column = table.columns.find(({ name }) => name === columnName)
    if (!column) throw fromAnotherBuild(`the column ${tableName}.${columnName}`)
    return column
  })
  const values = columns.map(({ type }, index) => `(value ->> ${index})::${type}`)
  return `INSERT INTO ${namesOf([table])} (${namesOf(columns)})
    SELECT ${values.join(', ')} FROM jsonb_array_elements($1)`
}

function fromAnotherBuild(part: string): StartError {
  return new StartError(
    `The backup has ${part}, which this build of Tellback does not know. ` +
      'Restore it with the build that made it, or a newer one. Nothing was restored.',
  )
}
