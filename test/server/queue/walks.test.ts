import { beforeAll, expect, test } from 'vitest'
import { PAGE_SIZE } from '../../../server/features/queue/ranked-pages.js'
import { requeueProject, rescoreProject } from '../../../server/features/queue/requeue.js'
import { removeText } from '../../../server/features/privacy/retention/remove-text.js'
import { deleteTraceRows } from '../../../server/features/privacy/trace-tables.js'
import { inBatchTransaction } from '../../../server/platform/database/transaction.js'
import { storeTraces, trace, turnsOf, unique, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()
const rows = async (text, values?) => (await app.context.db.pool.query(text, values)).rows
const items = () => rows('SELECT * FROM "Item" ORDER BY "traceKey"')
const configure = (change) => app.api('PATCH', '/api/v1/settings/ranking', change)

const FAILING = 'Your parcel was routed through the legacy depot.'
const PASSING = 'Your parcel arrives on Tuesday morning.'
const parcels = Array.from({ length: PAGE_SIZE + 60 }, (_, n) =>
  trace({ output: n % 2 ? FAILING : PASSING, segments: { plan: n % 3 ? 'free' : 'pro' } }),
)
const chat = () =>
  turnsOf([
    ['Find me a table for two.', 'Casa Verde has one at seven.'],
    ["Hmm, I don't like that place.", '抱歉，无法预订。'],
    ['还没收到确认短信，怎么办？', 'Understood.'],
  ])

async function deriveAgain() {
  await requeueProject(app.context.db.pool, app.projectId, app.clock.now())
  await app.settle()
}

beforeAll(async () => {
  await storeTraces(app, ...parcels, ...chat())
  await app.feedback([...parcels.slice(0, 45).map(({ id }) => vote(id)), vote(unique())])
  const filter = { words: ['depot'], signals: ['learned'] }
  await app.context.db.prisma.savedQueue.create({
    data: { projectId: app.projectId, name: 'Depots', filter: { ...filter, segments: [] } },
  })
  await deriveAgain()
})

test('a new model and new settings read no text, and rank as a full derivation does', async () => {
  // Were the text read, no trace would differ from another.
  await rows('CREATE TABLE kept AS SELECT key, question, answer FROM "Trace"')
  await rows(`UPDATE "Trace" SET question = 'hidden', answer = 'hidden'`)
  for (const { id, output } of parcels.slice(0, 40)) {
    const verdict = output === FAILING ? 'fail' : 'pass'
    await app.api('POST', '/api/v1/labels', { traceId: id, annotator: 'ana', verdict })
  }
  await configure({ boosts: [{ segment: 'plan', value: 'pro', by: 2 }] })
  await app.settle()
  const rescored = await items()
  const learned = rescored.filter(({ reasons }) => reasons.includes('learned'))
  expect(learned.length).toBeGreaterThan(PAGE_SIZE / 2)
  expect(learned.some(({ queueIds, groupKey }) => queueIds && groupKey)).toBe(true)

  await rows(`UPDATE "Trace" SET question = kept.question, answer = kept.answer
              FROM kept WHERE kept.key = "Trace".key`)
  await rows('DROP TABLE kept')
  await deriveAgain()
  expect(await items()).toEqual(rescored)
})

test('traces stored without features get them from the next walk', async () => {
  const features = () => rows('SELECT * FROM "RankingFeatures" ORDER BY "traceKey"')
  const before = await features()
  expect(before).toHaveLength(parcels.length + 3)
  await rows('DELETE FROM "RankingFeatures"')
  await configure({ mutedKinds: ['wording'] })
  await app.settle()
  expect(await features()).toEqual(before)
  expect((await items()).flatMap(({ reasons }) => reasons)).not.toContain('wording')
})

test('however often it is asked for, a walk is one entry of backlog', async () => {
  const { pool } = app.context.db
  const later = new Date(+app.clock.now() + 60_000)
  for (let request = 0; request < 20; request++) await rescoreProject(pool, app.projectId, later)
  expect(await rows(`SELECT size FROM "Job" WHERE kind = 'rescore'`)).toEqual([{ size: 1 }])
  expect((await app.api('GET', '/readyz')).body.backlog).toBe(1)
  app.clock.advance(60_000)
  await app.settle()
})

test('a walk queues one page at a time, and reaches every trace once', async () => {
  const derived = []
  let mostWaiting = 0
  app.context.jobs.handle('derive', async (sql, keys) => {
    const waiting = await sql.query(`SELECT sum(size)::int FROM "Job" WHERE kind = 'derive'`)
    mostWaiting = Math.max(mostWaiting, keys.length + waiting.rows[0].sum)
    derived.push(...keys)
  })
  await deriveAgain()
  expect(mostWaiting).toBeLessThanOrEqual(PAGE_SIZE)
  // With the three turns, and the item that has no trace.
  expect([derived.length, new Set(derived).size]).toEqual(Array(2).fill(parcels.length + 4))
})

test.each([
  ['retention', removeText, 2],
  ['an erasure', deleteTraceRows, 1],
])('%s takes the features of a turn and of the one before it', async (_, remove, index) => {
  const turns = await rows(
    'SELECT key FROM "Trace" WHERE "conversationKey" IS NOT NULL ORDER BY "historyLength"',
  )
  const keys = turns.map(({ key }) => key)
  await rows(
    `INSERT INTO "RankingFeatures" SELECT unnest($1::uuid[]), '', '' ON CONFLICT DO NOTHING`,
    [keys],
  )
  await inBatchTransaction<unknown>(app.context.db.pool, (sql) => remove(sql, [keys[index]]))
  const left = await rows('SELECT "traceKey" FROM "RankingFeatures" WHERE "traceKey" = ANY($1)', [
    keys,
  ])
  expect(left).toEqual(keys.toSpliced(index - 1, 2).map((traceKey) => ({ traceKey })))
})
