import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { brotliDecompressSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startServer } from '../../../server/app.js'
import { openWebhook } from '../../../server/features/monitor/alerts/webhook/endpoint.js'
import { langfuseOf } from '../../../server/features/langfuse/connection.js'
import { openTarget } from '../../../server/features/runs/canary/target.js'
import { readBackup } from '../../../server/platform/backup/read-backup.js'
import { restore } from '../../../server/platform/backup/restore.js'
import { readConfig } from '../../../server/platform/config.js'
import { openDatabase } from '../../../server/platform/database/open.js'
import { openEndpoint } from '../../../server/platform/model/endpoint.js'
import { trace } from '../../support/builders.js'
import { administer, freshDatabase, silentLog } from '../../support/database.js'
import { clientOf, testClock } from '../../support/server.js'
import { visitor } from '../access/visitor.js'

// test/support/release/judgments.ts tells what happened to each trace in these files.
const FOLDER = 'test/fixtures/release-0.1.0'
const BACKUP = `${FOLDER}/backup.jsonl.gz`
const unpacked = (name) => brotliDecompressSync(readFileSync(`${FOLDER}/${name}`))
const parseLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const recorded = JSON.parse(unpacked('recording.json.br').toString())

/** Each `Table` or `Table.column` that a migration dropped or rewrote, and where its data went. */
const MOVED = {
  LabelCategory: 'Label.categoryIds, Filing and Unsorted',
  'Label.settled': 'Judgment.labelId',
  'Label.settledBy': 'Settlement',
  'Label.disputed': 'Judgment.state',
  'Label.awaitsSecond': 'Label.needsSecond',
  'Canary.leasedUntil': 'TaskLease',
  'Case.edited': 'where the content differs from Case.basis',
}

/** The release's replies, corrected where a trace's judgment now decides. */
function expectedReplies() {
  const replies = structuredClone(recorded.replies)
  const idOf = (wanted) => replies.categories.categories.find(({ name }) => name === wanted).id
  // A judgment has the categories of all who agree.
  for (const label of replies['labels?limit=100'].labels) {
    if (label.traceId === 'agreed-filed') label.categoryIds = [idOf('Policy')]
    if (label.traceId !== 'agreed') continue
    label.categoryIds = expect.arrayContaining([idOf('Policy'), idOf('Tone')])
  }
  // A failure that is disputed, awaits a second opinion or was settled as a pass is in no count.
  for (const path of ['categories', 'categories?archived=true']) {
    replies[path].categories[0].labelCount = 12
  }
  const categories = expect.arrayContaining([
    expect.objectContaining({ name: 'Policy', failures: 12 }),
    expect.objectContaining({ name: 'Tone', failures: 3 }),
  ])
  replies['taxonomy/insights'] = { failures: 17, unfiled: 1, categories }
  replies.judges.judges[2].calibration = { falsePositives: 2 }
  // A rule shows the category that its own was merged into.
  const byCategory = replies.datasets.datasets.find(({ name }) => name === 'by-category')
  byCategory.rule.categoryIds = [idOf('Policy')]
  // Working sets follow their judgments, and have a test of their own.
  replies.datasets.datasets = replies.datasets.datasets.map(({ name, rule }) => ({ name, rule }))
  return Object.entries(replies).filter(([path]) => !path.endsWith('/cases'))
}

async function openStored({ DATABASE_URL, TELLBACK_DATA_DIR }) {
  if (DATABASE_URL) await administer(DATABASE_URL, unpacked('postgresql.sql.br').toString())
  else execFileSync('tar', ['-xC', TELLBACK_DATA_DIR], { input: unpacked('data.tar.br') })
}

const restoreBackup = (env) => restore(BACKUP, readConfig(env), silentLog)

async function releasedTables() {
  const tables = []
  for await (const entry of readBackup(BACKUP)) {
    if (Array.isArray(entry)) tables.at(-1).rows.push(entry)
    else if ('table' in entry) tables.push({ ...entry, rows: [] })
  }
  return tables
}

/** By table, the released rows that the upgraded database lacks. */
async function lostRows(config) {
  const db = await openDatabase(config, silentLog)
  const sql = await db.pool.connect()
  const lost = {}
  try {
    await sql.query(`SET timezone = 'UTC'`)
    for (const { table, columns, rows } of await releasedTables()) {
      expect(rows, table).not.toEqual([])
      if (table in MOVED) continue
      const isKept = (_, index) => !(`${table}.${columns[index]}` in MOVED)
      const values = columns.filter(isKept).map((column) => `"${column}"::text`)
      const found = await sql.query({
        text: `SELECT ${values.join()} FROM "${table}"`,
        rowMode: 'array',
      })
      const stored = new Set(found.rows.map((row) => JSON.stringify(row)))
      const missing = rows.filter((row) => !stored.has(JSON.stringify(row.filter(isKept))))
      if (missing.length > 0) lost[table] = missing
    }
    return lost
  } finally {
    sql.release()
    await db.close()
  }
}

describe.each([
  ['its database', openStored, { migrated: false }],
  ['its backup in a new database', restoreBackup, { migrated: false }],
  ['its backup in an empty database that has the newest tables', restoreBackup, { migrated: true }],
])('from release 0.1.0, %s', (_, fill, options) => {
  let database, server, lost, admin, key
  const get = async (path) => (await admin.call('GET', `/api/v1/${path}`)).body
  const post = async (path, body) => (await admin.call('POST', `/api/v1/${path}`, body)).body

  beforeAll(async () => {
    database = await freshDatabase(undefined, options)
    // The embedded engine finds the secret in its directory. No private host is allowed, so nothing
    // is sent to the addresses that the release's stand-ins had.
    const secret = database.env.DATABASE_URL && recorded.secret
    const env = { ...database.env, TELLBACK_SECRET: secret, TELLBACK_PORT: '0' }
    await fill(env)
    const config = readConfig({ ...env, TELLBACK_LOG_LEVEL: 'error' })
    lost = await lostRows(config)
    const clock = testClock()
    clock.advance(Date.parse(recorded.now) - Date.now())
    server = await startServer({ config, clock })
    key = clientOf(server.url, 'pk_test', 'sk_test')
    admin = visitor(server.url, 1)
    await admin.signIn(recorded.admin)
    await key.settle()
  }, 120_000)

  afterAll(async () => {
    await server?.close()
    await database.remove()
  })

  test('has every row of every table', () => {
    expect(lost).toEqual({})
  })

  test('gives the replies that the release gave, and frozen versions byte for byte', async () => {
    for (const [path, reply] of expectedReplies()) {
      expect.soft({ reply: await get(path) }, path).toMatchObject({ reply })
    }
  })

  test('has the judgment that its labels, settlements and filings give', async () => {
    const { categories } = await get('categories?archived=true')
    const nameOf = (wanted) => categories.find(({ id }) => id === wanted).name
    const found = {}
    for (const one of (await get('judgments?limit=100')).judgments) {
      const names = one.categoryIds.map(nameOf).toSorted()
      found[one.traceId] = [one.verdict ?? one.state, ...names, one.settledBy].join(' ').trim()
    }
    expect(found).toMatchObject({
      undone: 'fail Policy',
      filed: 'fail Policy',
      unfiled: 'fail Policy',
      agreed: 'fail Policy Tone',
      'agreed-filed': 'fail Policy',
      disputed: 'disputed',
      awaiting: 'waiting',
      'settled-pass': 'pass lea@example.com',
      'settled-fail': 'fail Tone lea@example.com',
      'split-sorted': 'fail Dates',
      'split-unsorted': 'fail Broad',
      merged: 'fail Policy',
      archived: 'fail Old',
    })
    expect(found).not.toHaveProperty('withdrawn')
    const { id } = categories.find(({ name }) => name === 'Broad')
    const { judgments } = await get(`judgments?category=${id}&unsorted=true`)
    expect(judgments).toMatchObject([{ traceId: 'split-unsorted' }])
  })

  test('keeps its cases, changing those whose judgment stands only by a cut', async () => {
    for (const dataset of ['refunds', 'by-rule', 'by-category']) {
      const path = `datasets/${dataset}/cases`
      for (const released of recorded.replies[path].cases) {
        const isRejudged = released.stale || /^(agreed|awaiting)/.test(released.origin?.traceId)
        // Proposals are worked out on each read, and are no part of what was stored.
        const { proposedChecks: _proposed, ...stored } = released
        const isFlagged = released.origin?.traceId === 'plain'
        const cut = { documents: [], afterCut: { documents: released.documents }, hold: null }
        const expected = isRejudged
          ? { input: released.input }
          : { ...stored, ...(isFlagged && cut) }
        expect.soft(await get(`${path}/${released.id}`), path).toMatchObject(expected)
      }
    }
  })

  test('holds the cases of its export that cannot follow their judgment', async () => {
    const cases = parseLines(readFileSync(`${FOLDER}/refunds.jsonl`, 'utf8'))
    await post('datasets/again/cases/import', { cases })
    expect((await get('datasets/again/cases?onHold=true')).cases).toMatchObject([
      { origin: { traceId: 'case-stale' }, hold: 'checks' },
      { origin: { traceId: 'case-flipped' }, hold: 'checks' },
      { origin: { traceId: 'case-withdrawn' }, hold: 'withdrawn' },
    ])
  })

  test("holds cases that their judgment contradicts, and keeps a person's edit", async () => {
    const ann = visitor(server.url, 1)
    await ann.signIn({ ...recorded.admin, email: 'ann@example.com' })
    const label = { traceId: 'case-edited', verdict: 'fail', correction: 'It is 21 days.' }
    await ann.call('POST', '/api/v1/labels', label)
    await key.settle()
    const { cases } = await get('datasets/refunds/cases?onHold=true')
    expect(cases).toMatchObject([
      { origin: { traceId: 'case-stale' }, hold: 'checks' },
      { origin: { traceId: 'case-flipped' }, hold: 'checks' },
      { origin: { traceId: 'case-withdrawn' }, hold: 'withdrawn' },
      { correction: 'You have 30 days, with a receipt.', hold: 'edited' },
    ])
    const exported = parseLines(await get('datasets/by-rule/export'))
    const verdictOf = (id) => exported.find(({ origin }) => origin.traceId === id)?.verdict
    expect(['plain', 'settled-pass'].map(verdictOf)).toEqual(['fail', 'pass'])
    expect(['disputed', 'awaiting', 'case-withdrawn'].filter(verdictOf)).toEqual([])
  })

  test('opens its sealed credentials', async () => {
    const { context } = server
    const canary = await context.db.prisma.canary.findFirst()
    expect((await openEndpoint(context, 1)).key).toBe('model-key')
    expect((await openWebhook(context, 1)).url).toContain('/hooks/private-path')
    expect((await openTarget(context, canary)).headers.authorization).toBe('Bearer shop-key')
    expect((await langfuseOf(context, 1)).publicKey).toBe('pk-lf-stand-in')
  })

  test('finishes the work that was waiting', async () => {
    const { api } = clientOf(server.url, '', recorded.otherKey)
    expect((await api('GET', '/api/v1/queue')).body.items).toMatchObject([{ traceId: 'voted' }])
    const { labels } = (await api('GET', '/api/v1/labels')).body
    expect(labels).toMatchObject([{ traceId: 'labelled', verdict: 'fail' }])
  })

  test('can still undo the merge, and a label', async () => {
    const [merge] = (await get('taxonomy/versions')).versions
    expect(merge.kind).toBe('merge')
    await post('taxonomy/undo', { version: merge.number })
    const { id } = (await get('categories')).categories.find(({ name }) => name === 'Duplicate')
    expect((await get(`labels?category=${id}`)).labels).toMatchObject([{ traceId: 'merged' }])
    const { rule } = (await get('datasets')).datasets.find(({ name }) => name === 'by-category')
    expect(rule.categoryIds).toEqual([id])

    const ann = visitor(server.url, 1)
    await ann.signIn({ ...recorded.admin, email: 'ann@example.com' })
    await ann.call('POST', '/api/v1/labels/undo', { traceId: 'revised' })
    expect((await get('labels?traceId=revised')).labels).toMatchObject([{ verdict: 'pass' }])
  })

  test('takes new data with the old keys, and still refuses an erased user', async () => {
    const traces = [trace({ id: 'new' }), trace({ id: 'refused', userId: 'leaver' })]
    await key.api('POST', '/api/v1/traces', { traces })
    const events = [{ id: 'e', type: 'handoff', traceId: 'new' }]
    expect((await key.feedback(events)).body.accepted).toBe(1)
    expect(await post('labels', { traceId: 'new', verdict: 'pass' })).toMatchObject({ revision: 1 })
    expect((await get('traces/new')).question).toBe(traces[0].input)
    expect((await get('traces/refused')).status).toBe(404)
  })

  test('reads its dataset export and its run file', async () => {
    const exported = parseLines(readFileSync(`${FOLDER}/refunds.jsonl`, 'utf8'))
    await post('datasets/copy/cases/import', { cases: exported })
    const contents = exported.map(({ input, checks, correction }) => ({
      input,
      checks,
      correction,
    }))
    expect((await get('datasets/copy/cases')).cases).toMatchObject(contents)

    const run = JSON.parse(readFileSync(`${FOLDER}/run.json`, 'utf8'))
    expect(await post('runs', run)).toMatchObject({ id: 1, url: '/runs?run=1&project=1' })
    const { id } = await post('runs', { ...run, name: 'again' })
    expect((await get(`runs/${id}/results`)).results).toHaveLength(run.results.length)
  })
})
