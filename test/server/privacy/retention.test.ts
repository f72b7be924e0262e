import { beforeEach, expect, test } from 'vitest'
import { traceKeyOf } from '../../../server/features/traces/index.js'
import {
  assistant,
  event,
  kindsOf,
  queueOf,
  storeTraces,
  trace,
  turnsOf,
  unique,
  user,
  vote,
} from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { storeSpans, tablesHolding } from './stored-text.js'

const MINUTE = 60_000
const DAY = 86_400_000
const app = useTestServer()
const read = async ({ id }) => (await app.api('GET', `/api/v1/traces/${id}`)).body
const statesOf = (traces) => Promise.all(traces.map(async (one) => (await read(one)).text))
const configure = (change) => app.api('PATCH', '/api/v1/settings/retention', change)
const label = ({ id }) =>
  app.api('POST', '/api/v1/labels', { traceId: id, annotator: 'a', verdict: 'fail' })
const score = ({ id }, comment?) =>
  app.api('POST', '/api/v1/scores', {
    scores: [{ id: 's', traceId: id, name: 'helpful', value: 1, comment }],
  })
const expiredItems = async () => (await app.api('GET', '/api/v1/retention')).body.expiredItems
const chat = (...questions) => turnsOf(questions.map((question) => [question, 'Noted.']))

async function pass(ms) {
  await app.settle()
  app.clock.advance(ms)
  await app.settle()
}

beforeEach(async () => {
  await configure({ days: 30, tailSampling: false, mostWaiting: 100_000 })
  await pass(31 * DAY)
})

test('all text goes 30 days after arrival, and numbers, signals and scores stay', async () => {
  const [old] = await storeTraces(
    app,
    trace({
      startedAt: '2020-01-01T00:00:00Z',
      input: [
        { role: 'system', content: 'quince' },
        user('quince'),
        assistant('quince'),
        user('quince?'),
      ],
      output: 'quince',
      tokens: { input: 7, output: 3 },
      details: { rootInput: 'quince', error: 'quince', provider: 'acme' },
      steps: [
        { kind: 'tool', name: 'find', input: 'quince', output: 'Error: quince' },
        { kind: 'retrieval', error: 'quince', documents: [{ id: 'd', content: 'quince' }] },
      ],
    }),
  )
  await app.feedback([
    vote(old.id, 'down', { comment: 'quince' }),
    event('message', old.id, { text: 'quince' }),
  ])
  await score(old, 'quince')
  const traceKey = traceKeyOf(app.projectId, old.id)
  await storeSpans(app, { traceKey, parts: 'quince' })
  await storeSpans(app, { traceKey: crypto.randomUUID(), parts: 'quince' })
  const failed = {
    kind: 'failing',
    entries: [traceKey],
    size: 1,
    delayed: true,
    runAt: new Date('2999'),
  }
  await app.context.db.prisma.job.create({ data: { ...failed, lastError: 'quince' } })
  const before = await expiredItems()

  await pass(29 * DAY)
  expect(await tablesHolding(app, 'quince')).toEqual([
    'Event',
    'Job',
    'Message',
    'Score',
    'SpanBatch',
    'Trace',
  ])
  expect(await queueOf(app)).toHaveLength(1)
  const { signals } = await read(old)

  await pass(2 * DAY)
  expect(await tablesHolding(app, 'quince')).toEqual([])
  expect(await read(old)).toMatchObject({
    text: 'expired',
    signals,
    tokens: { input: 7, output: 3 },
    details: { provider: 'acme' },
    scores: [{ value: 1 }],
  })
  expect(await queueOf(app)).toEqual([])
  expect(await expiredItems()).toBe(before + 1)

  await storeTraces(app, old)
  expect(await queueOf(app)).toHaveLength(1)
})

test('signals outlive their text when a turn or its neighbour is derived again', async () => {
  const turns = chat(
    'Where is my parcel today?',
    'Where is my parcel today?',
    'Talk to a human',
    'Hello',
  )
  await storeTraces(app, ...turns.slice(0, 3))
  await pass(31 * DAY)
  await storeTraces(app, turns[3])
  await app.feedback([vote(turns[0].id), event('copy', turns[1].id)])
  expect(await kindsOf(app, turns[0].id)).toEqual(['re_ask', 'thumb_down'])
  expect(await kindsOf(app, turns[1].id)).toEqual(['copy', 'handoff'])
  expect(await queueOf(app)).toEqual([])
})

test('a comment that comes after the text has gone expires too', async () => {
  const [late] = await storeTraces(app, trace())
  await pass(31 * DAY)
  await app.feedback([vote(late.id, 'down', { comment: 'medlar' })])
  await score({ id: unique() }, 'medlar')
  await pass(31 * DAY)
  expect(await tablesHolding(app, 'medlar')).toEqual([])
  expect(await kindsOf(app, late.id)).toEqual(['thumb_down'])
})

test('history stays while a kept turn or a label reaches it', async () => {
  const [first, second] = chat('damson', 'And then?')
  const pinned = chat('sloe', 'And then?')
  await storeTraces(app, first, ...pinned)
  await label(pinned[1])
  await storeTraces(app, trace({ id: pinned[1].id }))
  await pass(20 * DAY)
  await storeTraces(app, second)
  await pass(20 * DAY)
  expect(await statesOf([first, second, pinned[0]])).toEqual(['expired', 'kept', 'expired'])
  expect((await read(second)).history).toMatchObject([user('damson'), assistant('Noted.')])
  await pass(20 * DAY)
  expect(await tablesHolding(app, 'damson')).toEqual([])
  expect(await tablesHolding(app, 'sloe')).toEqual(['Message'])
})

test('labelled conversations and imports stay whole, and do not hold up what follows', async () => {
  const turns = await storeTraces(app, ...chat(...Array.from({ length: 120 }, (_, n) => `${n}`)))
  await label(turns[60])
  const conversations = [{ id: 'imported', messages: [user('Hi'), assistant('Hello')] }]
  await app.api('POST', '/api/v1/conversations', { conversations })
  await app.context.db.prisma.trace.updateMany({
    where: { id: 'imported:1' },
    data: { source: 'import' },
  })
  await storeTraces(app, ...Array.from({ length: 250 }, () => trace({ output: 'loquat' })))
  await configure({ days: 2 })
  await pass(3 * DAY)
  expect(await statesOf([turns[0], turns[119], { id: 'imported:1' }])).toEqual([
    'kept',
    'kept',
    'kept',
  ])
  expect(await tablesHolding(app, 'loquat')).toEqual([])
})

test('text that came as a whole conversation expires', async () => {
  const conversations = [
    { id: 'live', messages: [user('medlar'), assistant('medlar'), user('So?')] },
  ]
  await app.api('POST', '/api/v1/conversations', { conversations })
  await pass(31 * DAY)
  expect(await tablesHolding(app, 'medlar')).toEqual([])
})

test.each([0, 40])('a label that is undone after %i days spares nothing', async (days) => {
  const turns = await storeTraces(app, ...chat('pawpaw?', 'More pawpaw?'))
  const named = { traceId: turns[1].id, annotator: 'a' }
  await app.api('POST', '/api/v1/labels', { ...named, verdict: 'fail', correction: 'pawpaw' })
  await pass(days * DAY)
  expect(await statesOf(turns)).toEqual(['kept', 'kept'])
  await app.api('POST', '/api/v1/labels/undo', named)
  await pass(days ? 2 * MINUTE : 31 * DAY)
  expect(await tablesHolding(app, 'pawpaw')).toEqual([])
})

test('a case spares its trace only until it is removed', async () => {
  const [sent] = await storeTraces(app, trace())
  const id = crypto.randomUUID()
  const cases = [{ id, input: [user('Hi')], origin: { traceId: sent.id } }]
  await app.api('POST', '/api/v1/datasets/spared/cases/import', { cases })
  await pass(40 * DAY)
  expect(await statesOf([sent])).toEqual(['kept'])
  await app.api('DELETE', `/api/v1/datasets/spared/cases/${id}`)
  await pass(DAY + MINUTE)
  expect(await statesOf([sent])).toEqual(['expired'])
})

test('a claim holds a conversation only until it ends', async () => {
  const turns = await storeTraces(app, ...chat('One', 'Two'))
  await app.feedback([vote(turns[1].id)])
  await pass(30 * DAY - MINUTE)
  await app.api('POST', '/api/v1/queue/claim', { annotator: 'a' })
  await pass(2 * MINUTE)
  expect(await statesOf(turns)).toEqual(['kept', 'kept'])
  await pass(5 * MINUTE)
  expect(await statesOf(turns)).toEqual(['expired', 'expired'])
})

test('feedback whose trace never came is capped if unverified, and expires with its item', async () => {
  const waiting = async () => (await queueOf(app)).map(({ traceId }) => traceId).toSorted()
  await configure({ mostWaiting: 1 })
  await app.api('POST', '/api/v1/events', { events: [vote('stray-verified')] })
  await app.feedback([vote('stray-old')])
  await pass(10 * MINUTE)
  await app.feedback([vote('stray-new')])
  await pass(60 * MINUTE)
  expect(await waiting()).toEqual(['stray-new', 'stray-old', 'stray-verified'])
  await pass(120 * MINUTE)
  expect(await waiting()).toEqual(['stray-new', 'stray-verified'])
  // Reading the install check stores the ids that it has gathered.
  await app.api('GET', '/api/v1/widget/status')
  await pass(30 * DAY)
  expect(await tablesHolding(app, 'stray-')).toEqual([])
})

test('tail sampling keeps or drops whole conversations once they are quiet', async () => {
  const [earlier] = await storeTraces(app, trace())
  await pass(MINUTE)
  await configure({ tailSampling: true, sampleShare: 0, highRiskRoutes: ['/refund'] })
  const [plain, voted, scored, risky, going] = Array.from({ length: 5 }, () => chat('One', 'Two'))
  risky[0].segments = { route: '/refund' }
  await storeTraces(app, ...plain, ...voted, ...scored, ...risky, going[0])
  await app.feedback([vote(voted[1].id)])
  await score(scored[0])
  await pass(40 * MINUTE)
  await storeTraces(app, going[1])
  await pass(40 * MINUTE)
  expect(await statesOf([...plain, ...going])).toEqual(['expired', 'expired', 'kept', 'kept'])
  await pass(40 * MINUTE)
  expect(await statesOf(going)).toEqual(['expired', 'expired'])
  expect(new Set(await statesOf([earlier, ...voted, ...scored, ...risky]))).toEqual(
    new Set(['kept']),
  )
})

test('the random sample is the lowest ranks', async () => {
  await configure({ tailSampling: true, sampleShare: 0.25 })
  await storeTraces(app, ...Array.from({ length: 150 }, () => trace({ model: 'sampled' })))
  await pass(61 * MINUTE)
  const rows = await app.context.db.prisma.trace.findMany({ where: { model: 'sampled' } })
  expect(rows).toHaveLength(150)
  for (const { text, sampleRank } of rows)
    expect(text).toBe(sampleRank < -(2 ** 30) ? 'kept' : 'expired')
})
