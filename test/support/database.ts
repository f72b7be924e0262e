import { createHash, randomBytes } from 'node:crypto'
import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs'
import { cp, mkdtemp, rename, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { waitForLock } from 'fs-native-extensions'
import pg from 'pg'
import { pino } from 'pino'
import { readMigrations } from '../../server/platform/database/migrate.js'
import { openDatabase } from '../../server/platform/database/open.js'

// `npm ci` empties this, so a template never outlives the PGlite that made it.
const cache = resolve('node_modules/.cache/tellback')
const schemaHash = createHash('sha256').update(JSON.stringify(readMigrations())).digest('hex')
const templateName = `tellback_template_${schemaHash.slice(0, 16)}`

export const silentLog = pino({ level: 'silent' })

/**
 * A migrated, empty database, copied from a template: on PostgreSQL when given a server's URL,
 * else embedded. `env` holds the settings that point Tellback at it.
 */
export async function freshDatabase(
  serverUrl = process.env.TEST_DATABASE_URL,
  { migrated = true } = {},
) {
  const dataDir = await mkdtemp(join(tmpdir(), 'tellback-test-'))
  const env = { TELLBACK_DATA_DIR: dataDir, DATABASE_URL: '', TELLBACK_SECRET: '' }
  const name = `tellback_test_${randomBytes(8).toString('hex')}`
  if (serverUrl) {
    if (migrated) await oneAtATime(() => makeTemplateDatabase(serverUrl))
    const template = migrated ? `TEMPLATE ${templateName}` : ''
    await administer(serverUrl, `CREATE DATABASE ${name} ${template}`)
    env.DATABASE_URL = databaseUrl(serverUrl, name)
    env.TELLBACK_SECRET = randomBytes(32).toString('hex')
  } else if (migrated) {
    await oneAtATime(makeTemplateDirectory)
    await cp(join(cache, templateName), dataDir, { recursive: true })
  }
  return {
    env,
    async remove() {
      await rm(dataDir, { recursive: true, force: true })
      if (serverUrl) await administer(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`)
    },
  }
}

/** Runs one statement on a connection of its own. */
export async function administer(url, sql) {
  const client = new pg.Client(url)
  await client.connect()
  return client.query(sql).finally(() => client.end())
}

async function makeTemplateDirectory() {
  if (existsSync(join(cache, templateName))) return
  const dataDir = await mkdtemp(join(cache, 'draft-'))
  const database = await openDatabase({ dataDir, databaseUrl: undefined }, silentLog)
  await database.close()
  await rename(dataDir, join(cache, templateName))
}

async function makeTemplateDatabase(serverUrl) {
  const found = await administer(
    serverUrl,
    `SELECT FROM pg_database WHERE datname = '${templateName}'`,
  )
  if (found.rowCount) return
  const draft = `tellback_draft_${randomBytes(8).toString('hex')}`
  await administer(serverUrl, `CREATE DATABASE ${draft}`)
  const config = { dataDir: '', databaseUrl: databaseUrl(serverUrl, draft) }
  const database = await openDatabase(config, silentLog)
  await database.close()
  await administer(serverUrl, `ALTER DATABASE ${draft} RENAME TO ${templateName}`)
}

/** Test files run in processes of their own. */
async function oneAtATime(work) {
  mkdirSync(cache, { recursive: true })
  const lock = openSync(join(cache, 'lock'), 'a')
  await waitForLock(lock)
  await work().finally(() => closeSync(lock))
}

function databaseUrl(serverUrl, name) {
  return Object.assign(new URL(serverUrl), { pathname: name }).href
}
