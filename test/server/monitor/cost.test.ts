import { describe, expect, test } from 'vitest'
import { sampleQuestions } from '../../../server/features/monitor/topics/sample-questions.js'
import { DAY_MS } from '../../../server/platform/clock.js'
import { storeTraces, trace, unique } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

const PRICES = '/api/v1/monitor/prices'
const TODAY = Math.floor(Date.now() / DAY_MS) * DAY_MS
const daysAgo = (days) => new Date(TODAY - days * DAY_MS).toISOString()
const MILLION = 1_000_000

const setPrice = (price) => app.api('PUT', PRICES, { from: null, ...price })

/** Each test keeps its traffic in an environment of its own. */
function traffic() {
  const environment = unique('env')
  async function send(...calls) {
    const traces = calls.map(({ segments, ...call }) =>
      trace({
        startedAt: daysAgo(2),
        tokens: { input: MILLION, output: 0 },
        segments: { environment, ...segments },
        ...call,
      }),
    )
    return storeTraces(app, ...traces)
  }
  async function read(route, more = {}) {
    await app.settle()
    const query = new URLSearchParams({ environment, from: daysAgo(7), to: daysAgo(0), ...more })
    const reply = await app.api('GET', `/api/v1/monitor/${route}?${query}`)
    expect(reply.status, JSON.stringify(reply.body)).toBe(200)
    return reply.body
  }
  return { send, read }
}

const costsOf = ({ rows }) => Object.fromEntries(rows.map(({ value, cost }) => [value, cost]))

describe('cost', () => {
  test('a late price covers the past, and a cut leaves it alone', async () => {
    const { send, read } = traffic()
    await send(
      { model: 'cut', startedAt: Date.parse(daysAgo(3)) - 1 },
      { model: 'cut', startedAt: daysAgo(3) },
    )
    const unknown = await read('cost')
    expect(unknown.total).toMatchObject({ cost: null, unpricedCalls: 2 })
    expect(unknown.unpriced).toEqual([{ model: 'cut', calls: 2 }])

    await setPrice({ model: 'cut', input: 10, output: 0 })
    expect((await read('cost')).total).toMatchObject({ cost: 20, partial: false })
    const from = daysAgo(3).slice(0, 10)
    await setPrice({ model: 'cut', from, input: 1, output: 0 })
    expect((await read('cost')).total.cost).toBe(11)
    expect((await read('series', { metric: 'cost' })).lines[0].total.value).toBe(11)

    await app.api('DELETE', `${PRICES}?model=cut`)
    expect((await read('cost')).total).toMatchObject({ cost: 1, partial: true, unpricedCalls: 1 })
    const entries = await app.context.db.prisma.auditEntry.findMany({ orderBy: { id: 'desc' } })
    expect(entries.slice(0, 2)).toMatchObject([
      { action: 'price.remove', subject: 'cut' },
      { action: 'price.set', subject: 'cut', detail: { from, input: 1 } },
    ])
  })

  test('each kind of token has its own price, and sampling is weighed', async () => {
    const { send, read } = traffic()
    await setPrice({ model: 'parts', input: 1, cachedInput: 10, cacheWrite: 100, output: 1000 })
    await setPrice({ model: 'flat', input: 1, output: 1000 })
    const tokens = { input: 6e6, cacheRead: 3e6, cacheWrite: 2e6, output: 4e6 }
    await send({ model: 'parts', tokens }, { model: 'flat', tokens, samplingRate: 0.1 })
    const report = await read('cost')
    expect(costsOf(report)).toEqual({ parts: 4231, flat: 40_060 })
    expect(report.total).toMatchObject({ calls: 11, cacheHitRate: 0.5 })
  })

  test('a price covers dated snapshots that have none, and no other model', async () => {
    const { send, read } = traffic()
    await setPrice({ model: ' GPT-4o ', input: 2, output: 0 })
    await setPrice({ model: 'gpt-4o-2024-05-13', input: 5, output: 0 })
    const expected = {
      'GPT-4o': 2,
      'gpt-4o-2024-08-06': 2,
      'gpt-4o-20241120': 2,
      'gpt-4o-2024-05-13': 5,
      'gpt-4o-mini': null,
      'gpt-4o-mini-2024-07-18': null,
      'gpt-4o-8192': null,
    }
    await send(...Object.keys(expected).map((model) => ({ model })))
    expect(costsOf(await read('cost'))).toEqual(expected)
  })

  test('a call with text and no count is estimated, and says so', async () => {
    const { send, read } = traffic()
    await setPrice({ model: 'guessed', input: 1000, output: 10_000 })
    const text = { input: 'q'.repeat(384), output: '答'.repeat(40) }
    const [{ id }] = await send({ model: 'guessed', tokens: null, ...text })
    const { tokens } = (await app.api('GET', `/api/v1/traces/${id}`)).body
    expect(tokens).toEqual({ input: 100, output: 30, estimated: true })
    expect((await read('cost')).total).toMatchObject({
      cost: 0.4,
      estimatedCalls: 1,
      cacheHitRate: null,
      partial: false,
    })
  })

  test("a trace's own model and tokens win over its steps'", async () => {
    await setPrice({ model: 'own', input: 10, output: 0 })
    await setPrice({ model: 'title', input: 1, output: 0 })
    async function costsWith(tokens) {
      const { send, read } = traffic()
      await send({ model: 'own', steps: [{ kind: 'model', model: 'title', tokens }] })
      return costsOf(await read('cost'))
    }
    expect(await costsWith(undefined)).toEqual({ own: 10 })
    expect(await costsWith({ input: 200_000, output: 0 })).toEqual({ own: 8, title: 0.2 })
    expect(await costsWith({ input: 2 * MILLION, output: 0 })).toEqual({ own: 10 })
  })

  test("Vertex's path and numeric finish reason are read", async () => {
    const { send, read } = traffic()
    await setPrice({ model: 'gemini-x', input: 3, output: 0 })
    const model = 'projects/shop/locations/us-central1/publishers/google/models/gemini-x'
    const [{ id }] = await send({ model, finishReason: 2 })
    const { body } = await app.api('GET', `/api/v1/traces/${id}`)
    expect(body).toMatchObject({ model: 'gemini-x', finishReason: 'length' })
    expect(costsOf(await read('cost'))).toEqual({ 'gemini-x': 3 })
  })

  test('a call with no token count and no answer is unknown, and a free one is not', async () => {
    const { send, read } = traffic()
    await setPrice({ model: 'free', input: 0, output: 0 })
    await setPrice({ model: 'silent', input: 1, output: 1 })
    await send({ model: 'free' }, { model: 'silent', tokens: null, output: null })
    const { total, rows, unpriced } = await read('cost')
    expect(total).toMatchObject({ partial: true, uncountedCalls: 1, unpricedCalls: 0 })
    expect(rows).toMatchObject([
      { value: 'free', cost: 0, partial: false },
      { value: 'silent', cost: null, inputTokens: null, cacheHitRate: null },
    ])
    expect(unpriced).toEqual([])
  })

  test('segments add up to the total, each with its cost per resolved conversation', async () => {
    const { send, read } = traffic()
    await setPrice({ model: 'even', input: 1, output: 0 })
    const turn = (conversationId, segments) => ({ model: 'even', conversationId, segments })
    const [, resolved] = await send(
      turn('solved', { tenant: 'acme' }),
      turn('solved', { tenant: 'acme' }),
      turn('open', { tenant: 'acme', operation: 'summarize' }),
      turn('other', { tenant: 'zenith' }),
      turn('anonymous', {}),
    )
    const scores = [{ id: 's', traceId: resolved.id, name: 'resolved', value: true }]
    await app.api('POST', '/api/v1/scores', { scores })
    const report = await read('cost', { by: 'tenant' })
    expect(costsOf(report)).toEqual({ acme: 3, zenith: 1, null: 1 })
    expect(report.total).toMatchObject({ cost: 5, resolved: 1, costPerResolved: 5 })
    expect(report.rows.map((row) => row.costPerResolved)).toEqual([3, null, null])
    const within = await read('cost', { by: 'operation', 'segment.tenant': 'acme' })
    expect(costsOf(within)).toEqual({ chat: 2, summarize: 1 })
  })

  test.each([
    [{ input: -1 }, 'input: must not be negative'],
    [{ from: '2027-02-30' }, 'from: must be a date'],
    [{ from: undefined }, 'from: must be a date'],
    [{ cached_input: 1 }, 'cached_input'],
  ])('the price %j is refused', async (fault, message) => {
    const reply = await setPrice({ model: 'bad', input: 1, output: 1, ...fault })
    expect(reply.status).toBe(400)
    expect(reply.body.detail).toContain(message)
  })
})

describe('topics', () => {
  const ASKS = ['please', 'today', 'thanks', 'again', 'friend', 'quickly', 'kindly', 'now']
  const asking = (question, days, count, more = {}) =>
    Array.from({ length: count }, (_, index) => ({
      input: `${question} ${ASKS[index % ASKS.length]}`,
      startedAt: daysAgo(days),
      ...more,
    }))
  const usual = (days) => [
    ...asking('Where is the parcel that I ordered', days, 20),
    ...asking('Reset my forgotten account password', days, 20),
  ]

  test('a new topic is listed with examples, which erasure takes away', async () => {
    const { send, read } = traffic()
    await send(
      ...usual(9),
      ...usual(2),
      ...asking('Who pays customs duty on imports', 2, 24, { userId: 'importer' }),
      ...asking('Explain gift voucher balance rules', 2, 30, { conversationId: 'one-long-chat' }),
    )
    const { topics, sampled } = await read('topics')
    expect(sampled).toEqual({ before: 40, after: 65 })
    expect(topics).toMatchObject([{ isNew: true, before: { count: 0 }, after: { count: 24 } }])
    expect(topics[0].examples[0].question).toContain('customs duty')

    await app.api('POST', '/api/v1/erasures', { userId: 'importer', confirm: true })
    expect((await read('topics')).topics).toEqual([])
  })

  test('with no earlier period, nothing is called new', async () => {
    const { send, read } = traffic()
    await send(...usual(2))
    expect(await read('topics')).toMatchObject({ unknown: 'too_few_questions', topics: [] })
  })

  test('a large period is sampled in proportion to the traffic of its weeks', async () => {
    const { pool } = app.context.db
    await pool.query(
      `INSERT INTO "Trace" (key, "projectId", id, source, "sampleRank", "samplePeriod", environment,
         "startedAt", "historyLength", "occurredAt", "receivedAt", question, steps, tokens, segments,
         details, text, "hasModelStep")
       SELECT md5(n::text)::uuid, $1, n, 'backend', hashint4(n), week, 'production', at, 0, at, at,
         week, '[]', '{}', '{}', '{}', 'kept', true
       FROM generate_series(1, 10400) n, LATERAL (SELECT 2900 + (n % 4 = 0)::int AS week) weeks,
         to_timestamp(week * 604800) at`,
      [app.projectId],
    )
    const period = { from: 2900 * 7 * DAY_MS, to: 2902 * 7 * DAY_MS }
    const scope = { environment: 'production', segments: {} }
    const sample = await sampleQuestions(pool, app.projectId, scope, period)
    expect(sample).toHaveLength(2000)
    expect(sample.filter(({ text }) => text === '2901').length / 2000).toBeCloseTo(0.25, 1)
  })
})
