import { expect, test } from 'vitest'
import { traceKeyOf } from '../../../server/features/traces/index.js'
import { packBatch, openPacked, unpackBatch } from '../../../server/features/traces/otlp/batch.js'
import { spansPast } from '../../../server/features/traces/otlp/unpack.js'
import { removeText } from '../../../server/features/privacy/retention/remove-text.js'
import { inBatchTransaction } from '../../../server/platform/database/transaction.js'
import { useTestServer } from '../../support/use-server.js'
import { packedText, tablesHolding } from '../privacy/stored-text.js'
import { chat, newTraceId, post, read, span, spansBody } from './requests.js'

const app = useTestServer()
const POLICY = `Follow the baggage rules. ${'Be brief and kind. '.repeat(100)}`
const TOOLS = JSON.stringify([{ name: 'find_bag', description: 'Looks for a bag. '.repeat(80) }])

const historyOf = (word, length, from = 0) => [
  { role: 'system', content: POLICY },
  ...Array.from({ length }, (_, at) => ({
    role: at % 2 ? 'assistant' : 'user',
    content: `${word}-${from + at}-said "行李" 🧳\n${'and so on '.repeat(120)}`,
  })),
]
const SHAPES = {
  string: (messages) => ({ 'gen_ai.input.messages': JSON.stringify(messages) }),
  structured: (messages) => ({ 'gen_ai.input.messages': messages }),
  indexed: (messages) =>
    Object.fromEntries(
      messages.flatMap(({ role, content }, at) => [
        [`llm.input_messages.${at}.message.role`, role],
        [`llm.input_messages.${at}.message.content`, content],
      ]),
    ),
}
const partOf = (...spans) => ({
  resource: {},
  segments: {},
  logs: [{ timeMs: 1, body: POLICY, attributes: {} }],
  spans: spans.map((attributes, at) => {
    const events = [{ name: 'prompt', attributes }]
    return { spanId: `${at}`, name: 'chat', startMs: at, endMs: at + 1, attributes, events }
  }),
})
const addedBy = (later, earlier) =>
  [...later.pieces.keys()].filter((key) => !earlier.pieces.has(key))

test.each(Object.keys(SHAPES))(
  'a %s history comes back whole, and adds little as it grows',
  (shape) => {
    const partsOf = (length) => [partOf({ count: 1, ...SHAPES[shape](historyOf('a', length)) })]
    const [earlier, later] = [packBatch(partsOf(1500)), packBatch(partsOf(1502))]
    expect(unpackBatch(later)).toEqual(partsOf(1502))
    expect(addedBy(later, earlier).length).toBeLessThan(8)
    expect(later.bytes).toBeLessThan(8000)
  },
)

test('a history that drops its oldest messages still shares the rest', () => {
  const from = (first) => packBatch([partOf(SHAPES.string(historyOf('a', 500, first)))])
  expect(addedBy(from(2), from(0)).length).toBeLessThan(10)
})

test('only the newest histories that fit are read', () => {
  const calls = Array.from({ length: 30 }, () => SHAPES.string(historyOf('a', 9)))
  const { packed, historyBytes } = packBatch([partOf(...calls)])
  const past = spansPast(historyBytes / 3, openPacked(packed))
  expect([...past.keys()].map(Number).sort((a, b) => a - b)).toEqual([...Array(20).keys()])
})

const callOf = (word, length, attributes = {}) => ({
  ...chat('', `answer ${length}`),
  ...SHAPES.string(historyOf(word, length)),
  'gen_ai.tool.definitions': TOOLS,
  ...attributes,
})

async function converse(word, attributes = {}) {
  const ids = []
  for (const length of [1, 3, 5]) {
    ids.push(newTraceId())
    const identity = { 'session.id': word, 'user.id': `${word}-user`, ...attributes }
    await post(app, spansBody(span(ids.at(-1), callOf(word, length, identity))))
  }
  await app.settle()
  return ids
}

const sentIn = async (id) => (await read(app, `${id}/spans`)).spans[0]?.attributes

test('a conversation stores each message, its policy and its tools once', async () => {
  const ids = await converse('plum')
  const { prisma } = app.context.db
  const raw = Object.values(await packedText(app)).join()
  const traces = await prisma.trace.findMany({ omit: { arrival: true } })
  const built = JSON.stringify([await prisma.message.findMany(), traces.map((one) => one.details)])
  for (const text of ['plum-1-said', 'baggage rules', 'find_bag']) {
    expect([raw.split(text).length - 1, built.split(text).length - 1], text).toEqual([1, 1])
  }
  expect(await sentIn(ids[2])).toMatchObject(callOf('plum', 5))
  const trace = await read(app, ids[2])
  expect(trace.history).toEqual(historyOf('plum', 4).slice(1))
  expect(trace.details.tools).toContain('find_bag')
})

test("erasing a user takes their text and leaves another's whole", async () => {
  await converse('fig')
  const kept = await converse('date')
  const erased = await app.api('POST', '/api/v1/erasures', { userId: 'fig-user', confirm: true })
  expect(erased.status).toBeLessThan(300)
  await app.settle()
  expect(await tablesHolding(app, 'fig-0-said')).toEqual([])
  expect(await sentIn(kept[2])).toMatchObject(callOf('date', 5))
})

test('text expires with the last trace that repeats it', async () => {
  const ids = await converse('lime')
  const expire = (...some) =>
    inBatchTransaction(app.context.db.pool, (sql) =>
      removeText(
        sql,
        some.map((id) => traceKeyOf(app.projectId, id)),
      ),
    )
  await expire(ids[0], ids[2])
  expect(await tablesHolding(app, 'lime-3-said')).toEqual([])
  expect(await sentIn(ids[1])).toMatchObject(callOf('lime', 3))
  expect((await read(app, ids[1])).details.tools).toContain('find_bag')
  await expire(ids[1])
  expect(await tablesHolding(app, 'lime-0-said')).toEqual([])
})

test('a tenant that is named late leaves no piece behind', async () => {
  await app.api('PATCH', '/api/v1/settings/masking', { tenantsWithoutText: ['clinic'] })
  app.clock.advance(5000)
  const id = newTraceId()
  for (const attributes of [callOf('pear', 5), { 'tenant.id': 'clinic' }, callOf('pear', 7)]) {
    await post(app, spansBody(span(id, attributes)))
    await app.settle()
  }
  expect(await tablesHolding(app, 'pear-0-said')).toEqual([])
})

const timed = (at) => ({
  startTimeUnixNano: `${1_700_000_000_000 + at}000000`,
  endTimeUnixNano: `${1_700_000_000_001 + at}000000`,
})

test('a long run is built once a period, and keeps every step and its answer', async () => {
  const id = newTraceId()
  const spans = Array.from({ length: 70 }, (_, at) =>
    span(id, callOf('kiwi', 4 * at + 1), timed(at)),
  )
  for (const one of spans) await post(app, spansBody(one))
  const where = { kind: 'normalize', runAt: { gt: app.clock.now() } }
  expect(await app.context.db.prisma.job.count({ where })).toBe(1)
  app.clock.advance(2000)
  const trace = await read(app, id)
  expect([trace.answer, trace.steps.length, trace.history.length]).toEqual(['answer 277', 70, 276])
  expect(trace.details.overLimit).toBeUndefined()
  const { spans: one } = await read(app, `${id}/spans?spanId=${spans[9].spanId}`)
  expect(one).toMatchObject([{ attributes: callOf('kiwi', 37) }])
})

test('a trace past its limit is marked, and keeps its answer', async () => {
  const id = newTraceId()
  const filler = Array.from({ length: 10_000 }, (_, at) => span(id, {}, timed(at)))
  const last = span(id, chat('Where is it?', 'In Oslo.'), timed(20_000))
  const reply = await (await post(app, spansBody(...filler, last))).json()
  expect(JSON.stringify(reply)).toContain('only its last spans')
  expect(await read(app, id)).toMatchObject({ answer: 'In Oslo.', details: { overLimit: true } })
})
