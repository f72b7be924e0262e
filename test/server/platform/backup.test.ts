import { createHash } from 'node:crypto'
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { backUp } from '../../../server/platform/backup/back-up.js'
import { listTables, readSequences } from '../../../server/platform/backup/catalogue.js'
import { restore } from '../../../server/platform/backup/restore.js'
import { readConfig } from '../../../server/platform/config.js'
import { openDatabase } from '../../../server/platform/database/open.js'
import { storeTraces, trace } from '../../support/builders.js'
import { fingerprintOf } from '../../../server/platform/secret-fingerprint.js'
import { freshDatabase, silentLog } from '../../support/database.js'
import { useTestServer } from '../../support/use-server.js'

const SECRET = 's'.repeat(32)
const FIXTURE = 'test/fixtures/release-0.1.0/backup.jsonl.gz'
const AWKWARD = {
  text: `E'"\\\\ ''你好😀\\n\\r\\u2028'`,
  integer: '1',
  bigint: '9007199254740993',
  boolean: 'true',
  'double precision': '0.30000000000000004',
  bytea: `'\\x00ff0a'`,
  jsonb: `'{"big": 12345678901234567890.10, "none": null}'`,
  json: `'{"a\\tb": 1e-7}'`,
  uuid: `'00000000-0000-4000-8000-000000000001'`,
}

const app = useTestServer()
let folder
beforeAll(() => void (folder = mkdtempSync(join(tmpdir(), 'tellback-backup-'))))
afterAll(() => rmSync(folder, { recursive: true }))

async function emptyTarget(serverUrl = process.env.TEST_DATABASE_URL, secret = SECRET) {
  const database = await freshDatabase(serverUrl ?? '')
  onTestFinished(() => database.remove())
  return readConfig({ ...database.env, TELLBACK_SECRET: secret, TELLBACK_PORT: '0' })
}

async function using(config, work) {
  const db = await openDatabase(config, silentLog)
  return work(db.pool).finally(() => db.close())
}

function awkward(type) {
  if (type.endsWith('[]')) return `ARRAY[${awkward(type.slice(0, -2))}, NULL]::${type}`
  if (type.startsWith('timestamp')) return `'2026-03-04 05:06:07.123456+02'::${type}`
  return type in AWKWARD ? `${AWKWARD[type]}::${type}` : `enum_first(NULL::${type})`
}

async function fillEveryTable(sql) {
  for (const { name, columns } of await listTables(sql)) {
    const values = columns.map(({ type }) => awkward(type)).join()
    await sql.query(`INSERT INTO "${name}" VALUES (${values})`)
  }
  const fingerprint = fingerprintOf(readConfig({ TELLBACK_SECRET: SECRET }))
  await sql.query('UPDATE "Instance" SET "secretFingerprint" = $1', [fingerprint])
  await sql.query(`SELECT setval(oid::regclass, 41) FROM pg_class WHERE relkind = 'S'`)
}

async function checksums(sql) {
  const { rows: tables } = await sql.query(
    `SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^_prisma'`,
  )
  const sums = {}
  for (const { tablename } of tables) {
    const { rows } = await sql.query(`SELECT md5(t::text) FROM "${tablename}" t ORDER BY 1`)
    sums[tablename] = rows.map(({ md5 }) => md5).join()
  }
  return { sums, sequences: await readSequences(sql) }
}

function edited(edit, { reseal = false } = {}) {
  let text = edit(gunzipSync(readFileSync(FIXTURE)).toString())
  if (reseal) {
    const body = text.slice(0, text.lastIndexOf('{"counts"'))
    const sha256 = createHash('sha256').update(body).digest('hex')
    text = text.replace(/"sha256":"\w+"}\n$/, `"sha256":"${sha256}"}\n`)
  }
  const path = join(folder, 'edited.gz')
  writeFileSync(path, gzipSync(text))
  return path
}

test('every table and sequence goes from embedded to the tested engine and back', async () => {
  const path = join(folder, 'round-trip.gz')
  let source = await emptyTarget('')
  const original = await using(source, (sql) => fillEveryTable(sql).then(() => checksums(sql)))
  expect(Object.values(original.sums)).not.toContain('')
  expect(Object.values(original.sequences)).toContain('41')
  for (const target of [await emptyTarget(), await emptyTarget('')]) {
    await backUp(path, source, silentLog)
    await restore(path, target, silentLog)
    expect(await using(target, checksums)).toEqual(original)
    source = target
  }
  expect(statSync(path).mode & 0o777).toBe(0o600)
  expect(gunzipSync(readFileSync(path)).toString()).not.toContain(SECRET)
  await expect(restore(path, source, silentLog)).rejects.toThrow('is not empty')
}, 60_000)

test('a backup made while a server writes holds one instant', async () => {
  const { config, db } = app.context
  // The two tables are read first and last, and each write adds a row to both.
  await db.pool.query('CREATE TABLE "A" (n int); CREATE TABLE z (n int)')
  const write = () => db.pool.query('INSERT INTO "A" VALUES (1); INSERT INTO z VALUES (1)')
  await storeTraces(app, trace())
  await write()
  const progress = { done: false }
  const backup = backUp(join(folder, 'live.gz'), config, silentLog)
  void backup.finally(() => (progress.done = true))
  while (!progress.done) await write()
  const counts = await backup
  expect(counts.A).toBeGreaterThan(0)
  expect(counts).toMatchObject({ z: counts.A, Trace: 1 })
})

test('a backup is in the audit log', async () => {
  const backups = async () => {
    const { body } = await app.api('GET', '/api/v1/audit')
    return body.items.filter(({ action }) => action === 'instance.backup')
  }
  const before = await backups()
  await backUp(join(folder, 'audited.gz'), app.context.config, silentLog)
  expect(await backups()).toMatchObject([{ actor: 'tellback backup' }, ...before])
})

test("a project's key cannot make a backup", async () => {
  expect((await app.api('POST', '/api/v1/backup')).status).toBe(401)
})

test.each([
  ['ends too early', (text) => text.slice(0, text.lastIndexOf('{"counts"'))],
  ['checksum is wrong', (text) => text.replace('90 days', '30 days')],
  ['row counts are wrong', (text) => text.replace(/^\[.*\n/m, '')],
  ['backup format 99', (text) => text.replace('"version":1', '"version":99')],
  ['not a Tellback backup', () => 'id,input\n'],
  ['another instance secret', (text) => text],
])('a file is refused with "%s"', async (message, edit) => {
  const config = readConfig({ TELLBACK_DATA_DIR: join(folder, 'none'), TELLBACK_SECRET: SECRET })
  await expect(restore(edited(edit), config, silentLog)).rejects.toThrow(message)
})

test('a backup from another build leaves nothing behind', async () => {
  const config = await emptyTarget('', '')
  const before = await using(config, checksums)
  const restoreWith = (from, to) =>
    restore(
      edited((text) => text.replace(from, to), { reseal: true }),
      config,
      silentLog,
    )
  await expect(restoreWith('0001_init', '9999_later')).rejects.toThrow('migration 9999_later')
  await expect(restoreWith('"User","columns":["id"', '"User","columns":["x"')).rejects.toThrow(
    'column User.x',
  )
  expect(await using(config, checksums)).toEqual(before)
  expect(existsSync(join(config.dataDir, 'secret'))).toBe(false)
  await using(config, (sql) => sql.query('CREATE TABLE somebody_elses (n int)'))
  expect(await restore(FIXTURE, config, silentLog)).toMatchObject({ Project: 2 })
  expect((await using(config, checksums)).sums).toHaveProperty('somebody_elses')
}, 60_000)
