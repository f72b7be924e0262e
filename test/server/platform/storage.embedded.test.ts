import { once } from 'node:events'
import { chmodSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import {
  checkpointBytes,
  keepHouse,
} from '../../../server/platform/database/embedded/housekeeping.js'
import { openEmbedded } from '../../../server/platform/database/embedded/open.js'
import { StartError } from '../../../server/platform/start-error.js'
import { freshDatabase, silentLog } from '../../support/database.js'

describe('a running engine', () => {
  let fresh, engine
  const value = async (sql) => Object.values((await engine.pool.query(sql)).rows[0])[0]

  beforeAll(async () => {
    fresh = await freshDatabase()
    chmodSync(fresh.env.TELLBACK_DATA_DIR, 0o755)
    engine = await openEmbedded(fresh.env.TELLBACK_DATA_DIR, silentLog)
    await engine.pool.query('CREATE TABLE note (n int)')
  })

  afterAll(async () => {
    await engine.close()
    await fresh.remove()
  })

  test('keeps its directory private', () => {
    expect(statSync(fresh.env.TELLBACK_DATA_DIR).mode & 0o777).toBe(0o700)
  })

  test('refuses a second engine on its directory', async () => {
    const second = openEmbedded(fresh.env.TELLBACK_DATA_DIR, silentLog)
    await expect(second).rejects.toThrow(StartError)
    await expect(second).rejects.toThrow('Another Tellback process is using')
  })

  test('syncs every commit to disk before it answers', async () => {
    const thread = await engine.thread()
    for (let commit = 0; commit < 20; commit++) {
      const before = thread.syncs()
      await engine.pool.query('INSERT INTO note VALUES (1)')
      expect(thread.syncs()).toBeGreaterThan(before)
    }
  })

  test('gives the next client nothing of one that was dropped mid-query', async () => {
    const client = await engine.pool.connect()
    await client.query({ name: 'kept', text: 'SELECT 1' })
    await client.query('BEGIN; INSERT INTO note VALUES (2)')
    const dropped = client.query('SELECT count(*) FROM generate_series(1, 500000)')
    client.release(true)
    await expect(dropped).rejects.toThrow('Connection terminated')

    expect(await value('SELECT count(*)::int FROM note WHERE n = 2')).toBe(0)
    expect(await value({ name: 'kept', text: 'SELECT 7' })).toBe(7)
  })

  test('comes back with every commit after its thread dies', async () => {
    await engine.pool.query('INSERT INTO note VALUES (3)')
    const { worker } = await engine.thread()
    const lost = once(engine.pool, 'error')
    await worker.terminate()
    await lost
    expect(await value('SELECT count(*)::int FROM note WHERE n = 3')).toBe(1)
  })

  test('keeps a churning table small', async () => {
    await engine.pool.query(`
      INSERT INTO "Job" (kind, entries, size, "runAt")
      SELECT 'test', '[]', 1, now() FROM generate_series(1, 5000)`)
    await engine.pool.query('DELETE FROM "Job"')
    await keepHouse(engine.pool)
    expect(await value(`SELECT pg_relation_size('"Job"')::int`)).toBe(0)
  })

  test('tells the planner about a table that grew', async () => {
    await engine.pool.query(
      'CREATE TABLE grown AS SELECT n % 7 AS n FROM generate_series(1, 900) n',
    )
    await keepHouse(engine.pool)
    expect(await value(`SELECT n_distinct FROM pg_stats WHERE tablename = 'grown'`)).toBe(7)
  })

  test('checkpoints a long log', async () => {
    const tenth = Math.ceil(checkpointBytes / 10)
    await engine.pool.query(
      `SELECT pg_logical_emit_message(true, 'test', repeat('x', ${tenth})) FROM generate_series(1, 10)`,
    )
    await keepHouse(engine.pool)
    const behind =
      'SELECT (pg_current_wal_insert_lsn() - redo_lsn)::int FROM pg_control_checkpoint()'
    expect(await value(behind)).toBeLessThan(1_000_000)
  })
})

describe('opening a directory', () => {
  async function dataDir() {
    const fresh = await freshDatabase()
    onTestFinished(() => fresh.remove())
    return fresh.env.TELLBACK_DATA_DIR
  }

  test('starts over after an interrupted first start', async () => {
    const folder = join(await dataDir(), 'first')
    mkdirSync(join(folder, 'pglite.new'), { recursive: true })
    writeFileSync(join(folder, 'pglite.new/PG_VERSION'), '19\n')
    const engine = await openEmbedded(folder, silentLog)
    const databases = await engine.pool.query('SELECT datname FROM pg_database')
    await engine.close()
    expect(databases.rows).toEqual([{ datname: 'postgres' }])
    expect(readdirSync(folder).toSorted()).toEqual(['lock', 'pglite'])
  })

  test('names both versions when the data is from another PostgreSQL', async () => {
    const folder = await dataDir()
    writeFileSync(join(folder, 'pglite/PG_VERSION'), '18\n')
    await expect(openEmbedded(folder, silentLog)).rejects.toThrow(/PostgreSQL 18 .* PostgreSQL 19/)
  })

  test('reports a damaged database without crashing', async () => {
    const folder = await dataDir()
    writeFileSync(join(folder, 'pglite/global/pg_control'), 'damaged')
    await expect(openEmbedded(folder, silentLog)).rejects.toThrow(
      'Cannot open the embedded database',
    )
  })

  test('says so when the path is a file', async () => {
    const file = join(await dataDir(), 'lock')
    await expect(openEmbedded(file, silentLog)).rejects.toThrow(`Cannot use ${file}`)
  })
})
