import { createHash, randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import pg from 'pg'
import { StartError } from '../start-error.js'
import type { Sql } from './types.js'

// The lock and the table are Prisma Migrate's own, so its command line accepts the database.
const lockKey = 72_707_369
const createHistory = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`

const schemaObjects = {
  TABLE: 'SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()',
  TYPE: `SELECT typname AS name FROM pg_type JOIN pg_namespace n ON n.oid = typnamespace
    WHERE typtype = 'e' AND nspname = current_schema()`,
}

interface Migration {
  name: string
  checksum: string
}

type MigrationFile = Migration & { sql: string }

export function readMigrations(): MigrationFile[] {
  const folder = join(createRequire(import.meta.url).resolve('#package'), '../prisma/migrations')
  const names = readdirSync(folder).filter((name) => /^\d/.test(name))
  return names.toSorted().map((name) => {
    const sql = readFileSync(join(folder, name, 'migration.sql'), 'utf8')
    return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') }
  })
}

/** Applies all that is missing, or nothing. */
export function migrate(pool: pg.Pool): Promise<void> {
  return inSchemaTransaction(pool, (sql) => applyMissing(sql, readMigrations()))
}

/** Replicas that start together take turns. A database from an unknown build is refused. */
export async function inSchemaTransaction(pool: pg.Pool, work: (sql: Sql) => Promise<void>) {
  const known = readMigrations()
  const client = await pool.connect()
  try {
    await client.query('BEGIN ISOLATION LEVEL READ COMMITTED')
    await client.query('SELECT pg_advisory_xact_lock($1)', [lockKey])
    await client.query(createHistory)
    for (const migration of await readApplied(client)) refuseUnknown(migration, known)
    await work(client)
    await client.query('COMMIT')
  } finally {
    // Dropping the connection rolls back whatever did not commit.
    client.release(true)
  }
}

export async function readApplied(sql: Sql): Promise<Migration[]> {
  const { rows } = await sql.query<Migration>(
    `SELECT migration_name AS name, checksum FROM _prisma_migrations
     WHERE rolled_back_at IS NULL ORDER BY 1`,
  )
  return rows
}

export async function applyMissing(sql: Sql, wanted: MigrationFile[]): Promise<void> {
  const applied = await readApplied(sql)
  for (const migration of wanted) {
    if (applied.some(({ name }) => name === migration.name)) continue
    await sql.query(migration.sql)
    await sql.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), migration.checksum, migration.name],
    )
  }
}

/** Drops the tables and enums that the migrations made. Others in the schema stay. */
export async function dropMigrated(sql: Sql): Promise<void> {
  const scripts = readMigrations().map((migration) => migration.sql)
  const isOurs = (name: string) => scripts.some((script) => script.includes(name))
  for (const [kind, listing] of Object.entries(schemaObjects)) {
    const { rows } = await sql.query<{ name: string }>(listing)
    const names = rows.map(({ name }) => pg.escapeIdentifier(name)).filter(isOurs)
    if (names.length > 0) await sql.query(`DROP ${kind} ${names.join(', ')}`)
  }
  await sql.query('DELETE FROM _prisma_migrations')
}

function refuseUnknown(applied: Migration, known: Migration[]) {
  const ours = known.find(({ name }) => name === applied.name)
  if (!ours) {
    throw new StartError(
      `The database is newer than this build of Tellback: it has the migration ${applied.name}. ` +
        'Run the newer build. Nothing was changed.',
    )
  }
  if (ours.checksum !== applied.checksum) {
    throw new StartError(
      `The database was made by a build of Tellback with a different migration ${applied.name}. ` +
        'Run that build, or start with an empty data directory or database. Nothing was changed.',
    )
  }
}
