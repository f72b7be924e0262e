// Runs a built release, and keeps what it stored and replied. See docs/development.md.
import { execFile, execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { brotliCompressSync, constants } from 'node:zlib'
import { visitor } from '../../server/access/visitor.js'
import { administer } from '../database.js'
import { startLangfuseStandIn } from '../langfuse-stand-in.js'
import { clientOf, testClock } from '../server.js'
import { completion, startStandIn } from '../stand-in.js'
import { labelAndCurate } from './judgments.js'
import { recordReplies } from './replies.js'
import { connectServices, monitorTraffic } from './services.js'

const [build] = process.argv.slice(2)
const serverUrl = process.env.TEST_DATABASE_URL
if (!build || !serverUrl)
  throw new Error('Give the folder of a built release, and TEST_DATABASE_URL.')
const { version } = JSON.parse(readFileSync(join(build, 'package.json'), 'utf8'))
const output = resolve(`test/fixtures/release-${version}`)
const work = mkdtempSync(join(tmpdir(), 'tellback-release-'))
const dataDir = join(work, 'data')
mkdirSync(output, { recursive: true })

const { startServer } = await import(resolve(build, 'dist/server/app.js'))
const { readConfig } = await import(resolve(build, 'dist/server/platform/config.js'))
const admin = { email: 'admin@example.com', password: 'a long test password' }
const clock = testClock()
const config = readConfig({
  TELLBACK_DATA_DIR: dataDir,
  TELLBACK_PORT: '0',
  TELLBACK_LOG_LEVEL: 'warn',
  TELLBACK_RATE_LIMIT: 'off',
  TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1',
  TELLBACK_INIT_PUBLIC_KEY: 'pk_test',
  TELLBACK_INIT_SECRET_KEY: 'sk_test',
  TELLBACK_INIT_ORIGINS: 'https://shop.example',
  TELLBACK_INIT_EMAIL: admin.email,
  TELLBACK_INIT_PASSWORD: admin.password,
})
const server = await startServer({ config, clock })
const app = { ...server, ...clientOf(server.url, 'pk_test', 'sk_test'), clock, projectId: 1 }
const { pool } = server.context.db

function tellback(args, settings = {}) {
  const env = { TELLBACK_URL: app.url, TELLBACK_SECRET_KEY: 'sk_test', ...settings }
  const main = resolve(build, 'dist/server/main.js')
  return promisify(execFile)(process.execPath, [main, ...args], { cwd: work, env })
}

/** Calls the API as a person or a key, and throws unless it succeeds. */
const strict = (send) => async (method, path, body?) => {
  const reply = await send(method, `/api/v1/${path}`, body)
  if (reply.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(reply.body)}`)
  return reply.body
}

function writeCompressed(name, content) {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 }
  writeFileSync(join(output, name), brotliCompressSync(content, { params }))
}

const browser = visitor(app.url, 1)
await browser.signIn(admin)
const people = { admin: strict(browser.call), key: strict(app.api) }
const roles = { ann: 'annotator', ben: 'annotator', lea: 'lead', vic: 'viewer' }
for (const [name, role] of Object.entries(roles)) {
  const { link } = await people.admin('POST', 'invitations', { role })
  const account = { name, email: `${name}@example.com`, password: admin.password }
  people[name] = strict(visitor(app.url, 1).call)
  await people[name]('POST', 'links/accept', { token: link.split('#')[1], account })
}
await people.admin('POST', 'invitations', { role: 'lead', email: 'late@example.com' })

const langfuse = await startLangfuseStandIn({ generation: 'v3', clock })
const [model, shop, receiver] = [await startStandIn(), await startStandIn(), await startStandIn()]
model.respond = completion(JSON.stringify({ reason: 'It says "90 days".', score: 0.1 }))
shop.respond = (response) =>
  response.setHeader('content-type', 'application/json').end('{"answer":"Within 30 days."}')

await monitorTraffic(app, people, receiver)
await labelAndCurate(app, people)
await tellback(['export', 'refunds', '--output', join(output, 'refunds.jsonl')])
const target = { type: 'http', url: shop.url, body: { q: '{{question}}' }, answerPath: 'answer' }
writeFileSync(join(work, 'tellback.yaml'), JSON.stringify({ dataset: 'refunds', target }))
await tellback(['run', '--upload', '--output', join(output, 'run.json')])
await connectServices(app, people, { langfuse, model, target })
const replies = await recordReplies(people.admin)

// A second project holds work that the release acknowledged and had not yet done.
const { id: projectId } = await people.admin('POST', 'projects', { name: 'Unfinished' })
const other = visitor(app.url, projectId)
await other.signIn(admin)
const made = await strict(other.call)('POST', 'keys', { name: 'ci', scopes: ['ingest', 'read'] })
await server.context.jobs.stop()
const otherKey = strict(clientOf(app.url, '', made.key).api)
const late = { input: 'Is it in stock?', output: 'It never was.' }
await otherKey('POST', 'traces', { traces: ['voted', 'labelled'].map((id) => ({ id, ...late })) })
await otherKey('POST', 'events', { events: [{ id: 'e', type: 'handoff', traceId: 'voted' }] })
await strict(other.call)('POST', 'labels', { traceId: 'labelled', verdict: 'fail' })

// No route fills these two: one is the demo's sign-in link, the other a message between replicas.
const { signInLink } = await import(resolve(build, 'dist/server/features/access/index.js'))
await signInLink(server.context, app.url, admin.email)
await pool.query(`INSERT INTO socket_io_attachments (payload) VALUES ('\\x00ff')`)

// After a switch and a checkpoint, the database needs only one nearly empty log segment.
await pool.query('SELECT pg_switch_wal()')
await pool.query('CHECKPOINT')
const { rows } = await pool.query('SELECT pg_walfile_name(pg_current_wal_insert_lsn()) AS name')
const now = clock.now()
await server.close()
for (const standIn of [langfuse, model, shop, receiver]) await standIn.close()
const log = join(dataDir, 'pglite/pg_wal')
for (const name of readdirSync(log)) {
  if (name.startsWith('0') && name !== rows[0].name) rmSync(join(log, name))
}
writeCompressed('data.tar.br', execFileSync('tar', ['-cC', dataDir, '.'], { maxBuffer: Infinity }))

const backup = join(output, 'backup.jsonl.gz')
await tellback(['backup', backup, '--data-dir', dataDir])
const secret = readFileSync(join(dataDir, 'secret'), 'utf8')
const databaseUrl = new URL('/tellback_release', serverUrl).href
await administer(serverUrl, 'CREATE DATABASE tellback_release')
await tellback(['restore', backup], { DATABASE_URL: databaseUrl, TELLBACK_SECRET: secret })
const dumpOptions = ['--inserts', '--rows-per-insert=500', '--no-owner', '--no-privileges']
const dump = execFileSync('pg_dump', [...dumpOptions, databaseUrl], { maxBuffer: Infinity })
// Only psql knows these two commands.
writeCompressed('postgresql.sql.br', dump.toString().replace(/^\\(un)?restrict .*$/gm, ''))
await administer(serverUrl, 'DROP DATABASE tellback_release')

const recording = { now, secret, admin, otherKey: made.key, replies }
writeCompressed('recording.json.br', JSON.stringify(recording))
rmSync(work, { recursive: true })
