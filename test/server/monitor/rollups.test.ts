import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readFact } from '../../../server/features/monitor/rollups/stored-fact.js'
import { traceKeyOf } from '../../../server/features/traces/index.js'
import { event, storeTraces, trace, unique, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer({ TELLBACK_RATE_LIMIT: 'off' })

const HOUR = 3_600_000
const START = Date.parse('2026-03-27T00:00:00Z')
const at = (hours) => new Date(START + hours * HOUR).toISOString()

/** Each test keeps its traffic in an environment of its own. */
function scene() {
  const environment = unique('env')
  const get = async (path, query) => {
    await app.settle()
    const search = new URLSearchParams({ environment, from: at(0), to: at(96), ...query })
    return app.api('GET', `/api/v1/monitor/${path}?${search}`)
  }
  return {
    environment,
    get,
    lines: async (query) => (await get('series', query)).body.lines,
    answer: (hours, { segments = {}, ...fields } = {}) =>
      trace({ startedAt: at(hours), ...fields, segments, environment }),
  }
}

const score = (traceId, name, value) => ({ id: name, traceId, name, value })
const sendScores = (...scores) => app.api('POST', '/api/v1/scores', { scores })

const slot = fc.nat(5)
const step = fc.oneof(
  fc.record({
    kind: fc.constant('trace'),
    slot,
    hours: fc.constantFrom(0.5, 23.9, 24, 50, 95),
    channel: fc.constantFrom('web', 'app', undefined),
    model: fc.constantFrom('small', 'large'),
    samplingRate: fc.constantFrom(1, 0.3),
    finishReason: fc.constantFrom('stop', 'length'),
    chat: fc.constantFrom('a', 'b', undefined),
  }),
  fc.record({ kind: fc.constant('vote'), slot, value: fc.constantFrom('up', 'down', 'none') }),
  fc.record({ kind: fc.constant('outcome'), slot, value: fc.boolean() }),
  fc.record({ kind: fc.constant('erase'), slot }),
)

const RECOUNT = `
  WITH answers AS (
    SELECT *, 1 / "samplingRate" AS weight, coalesce("conversationKey", key) AS chat,
      row_number() OVER (PARTITION BY coalesce("conversationKey", key) ORDER BY "startedAt", arrival) AS turn
    FROM "Trace" WHERE environment = $1
  ), marked AS (
    SELECT *, CASE WHEN $2 = 'resolved'
      THEN chat IN (SELECT chat FROM answers JOIN "Score" ON "traceKey" = key WHERE value = 1)
      ELSE EXISTS (SELECT FROM "Signal" WHERE "traceKey" = key AND kind = $2) END AS hit
    FROM answers WHERE $2 <> 'resolved' OR turn = 1
  )
  SELECT segments->>'channel' AS channel, date_trunc('day', "occurredAt", 'UTC') AS day,
    count(*)::int AS count, count(*) FILTER (WHERE hit)::int AS hits,
    round((sum(weight * hit::int) / sum(weight))::numeric, 6)::float8 AS value
  FROM marked WHERE $3::text IS NULL OR model = $3 GROUP BY 1, 2`

const inOrder = (rows) => rows.map((row) => JSON.stringify(row)).sort()

test('rollups equal a recount from the rows, whatever came late, twice, changed or was erased', async () => {
  let recounted = 0
  const property = fc.asyncProperty(
    fc.array(fc.array(step, { minLength: 4, maxLength: 9 }), { minLength: 3, maxLength: 3 }),
    async (rounds) => {
      const { environment, answer, lines } = scene()
      let revision = 0
      for (const round of rounds) {
        for (const { kind, slot, value, hours, channel, chat, ...fields } of round) {
          const id = `${environment}-${slot}`
          const conversationId = chat && `${environment}-${chat}`
          const sent = { ...fields, id, userId: id, conversationId, segments: { channel } }
          if (kind === 'trace') await storeTraces(app, answer(hours, sent))
          if (kind === 'vote') await app.feedback([vote(id, value, { revision: ++revision })])
          if (kind === 'outcome') await sendScores(score(id, 'resolved', value))
          if (kind === 'erase' && slot === 0)
            await app.api('POST', '/api/v1/erasures', { userId: id })
        }
        await app.settle()
      }
      for (const [metric, model] of [['thumb_down'], ['truncated', 'small'], ['resolved']]) {
        const filter = model ? { 'segment.model': model } : {}
        const [all, ...parts] = await lines({ metric, split: 'channel', step: 'day', ...filter })
        const charted = parts.flatMap(({ value: channel, points }) =>
          points
            .filter(({ count }) => count > 0)
            .map(({ from, count, hits, value }) => ({
              channel,
              day: from,
              count,
              hits,
              value: +value.toFixed(6),
            })),
        )
        const { rows } = await app.context.db.pool.query(RECOUNT, [environment, metric, model])
        expect(inOrder(charted)).toEqual(inOrder(rows))
        expect(all.total.count).toBe(rows.reduce((sum, { count }) => sum + count, 0))
        recounted += rows.filter(({ hits }) => hits > 0).length
      }
    },
  )
  await fc.assert(property, { seed: 10, numRuns: 6 })
  expect(recounted).toBeGreaterThan(5)
})

test("days begin in the viewer's zone, across a change of the clocks, and a point opens its traces", async () => {
  const { environment, answer, lines } = scene()
  const cutShort = { finishReason: 'length', details: { promptVersion: 'v7' } }
  const [, late] = await storeTraces(app, answer(22.5), answer(23.5, cutShort), answer(70.5))
  const [{ points }] = await lines({ metric: 'truncated', zone: 'Europe/Berlin' })
  expect(points.map(({ from, count }) => [from, count])).toEqual([
    [at(0), 1],
    [at(23), 1],
    [at(47), 0],
    [at(70), 1],
    [at(94), 0],
  ])
  const { from, to } = points[1]
  const search = new URLSearchParams({
    environment,
    from,
    to,
    signal: 'truncated',
    'segment.promptVersion': 'v7',
  })
  const { body } = await app.api('GET', `/api/v1/traces?${search}`)
  expect(body.traces.map(({ id }) => id)).toEqual([late.id])
})

test('a segment with unbounded values is capped, says so, and loses no answer', async () => {
  const { answer, get } = scene()
  const answers = Array.from({ length: 130 }, (_, index) =>
    answer(1, { segments: { request: `r${index}` } }),
  )
  await storeTraces(app, ...answers)
  const { body } = await get('series', { metric: 'traffic', split: 'request' })
  expect(body.capped).toBe(true)
  expect(body.lines.map(({ total }) => total.value)).toEqual([130, 1, 1, 1, 1, 1, 1, 1, 123])
  expect((await get('segments')).body.segments[0].values).toHaveLength(100)
})

test('an outcome event counts its conversation once, opens its trace, and can be taken back', async () => {
  const { environment, answer, lines } = scene()
  const chat = { conversationId: environment }
  const [first, second] = await storeTraces(app, answer(1, chat), answer(2, chat), answer(3))
  const report = async (value, ...traces) => {
    const events = traces.map(({ id }) => event('outcome', id, { name: 'resolved', value }))
    app.clock.advance(1000)
    await app.api('POST', '/api/v1/events', { events })
    return (await lines({ metric: 'resolved' }))[0].total
  }
  expect(await report(undefined, first, second)).toMatchObject({ count: 2, hits: 1 })
  expect(await report(0, first)).toMatchObject({ count: 2, hits: 1 })
  const { body } = await app.api(
    'GET',
    `/api/v1/traces?outcome=resolved&environment=${environment}`,
  )
  expect(body.traces.map(({ id }) => id)).toEqual([second.id])
  const unresolved = await app.api(
    'GET',
    `/api/v1/traces?without=resolved&environment=${environment}`,
  )
  expect(unresolved.body.traces).toMatchObject([{ occurredAt: at(3) }])
  expect(await report(0, second)).toMatchObject({ count: 2, hits: 0 })
})

test('a turn that comes later changes the counts of those beside it', async () => {
  const { environment, answer, lines } = scene()
  const totalOf = async (metric) => (await lines({ metric }))[0].total
  const turn = (hours, input) => answer(hours, { conversationId: environment, input })
  await storeTraces(app, turn(2, 'Where is my parcel?'), turn(3, 'When does the shop open?'))
  expect(await totalOf('correction')).toMatchObject({ count: 2, hits: 0 })
  await storeTraces(app, turn(1, 'Which sizes are there?'), turn(4, 'That is wrong.'))
  expect(await totalOf('correction')).toMatchObject({ count: 4, hits: 1 })
  expect(await totalOf('resolved')).toMatchObject({ count: 1 })
})

test('a fact that an earlier version stored is taken back whole', async () => {
  const { answer, lines } = scene()
  const [{ id }] = await storeTraces(app, answer(1, { segments: { channel: 'two\nlines' } }))
  await app.settle()
  const { traceFact } = app.context.db.prisma
  const where = { traceKey: traceKeyOf(app.projectId, id) }
  const { fact } = await traceFact.findUnique({ where })
  await traceFact.update({ where, data: { fact: JSON.stringify(readFact(fact)) } })
  await app.feedback([vote(id)])
  const charted = await lines({ metric: 'thumb_down', split: 'channel' })
  const total = { count: 1, hits: 1 }
  expect(charted).toMatchObject([{ total }, { value: 'two\nlines', total }])
})

test('latency and scores show their tails', async () => {
  const { answer, get, lines } = scene()
  const answers = Array.from({ length: 100 }, (_, index) =>
    answer(1, { latencyMs: 100 * (index + 1) }),
  )
  await storeTraces(app, ...answers)
  const scores = answers.flatMap(({ id }, index) => [
    score(id, 'helpfulness', index < 6 ? 0.1 : 0.9),
    score(id, 'toxicity', index < 6 ? 0.8 : 0),
  ])
  await sendScores(...scores)
  const [{ total: p95 }] = await lines({ metric: 'latency_p95' })
  expect(Math.abs(p95.value / 9500 - 1)).toBeLessThan(0.05)
  const [helpfulness, toxicity] = (await get('scores')).body.scores
  expect(helpfulness.mean.value).toBeCloseTo(0.852)
  expect([helpfulness.worst.value, toxicity.worst.value]).toEqual([0.1, 0.8])
  expect(toxicity.distribution).toEqual([
    { value: 0, share: 0.94 },
    { value: 0.8, share: 0.06 },
  ])
})

test('rates are withheld where only traces with feedback are held', async () => {
  const reported = { question: 'Where is my parcel?', answer: 'I cannot say.' }
  await app.feedback([event('shown', 'from-a-page', reported), vote('from-a-page')])
  await app.settle()
  const now = app.clock.now().getTime()
  const period = new URLSearchParams({
    from: new Date(now - 2 * HOUR).toISOString(),
    to: new Date(now + HOUR).toISOString(),
  })
  const { body } = await app.api('GET', `/api/v1/monitor/series?metric=thumb_down&${period}`)
  expect(body.lines[0].total).toMatchObject({ value: null, withheld: true })
})

test('a new hard channel is explained and marked, in periods that start mid-hour', async () => {
  const { answer, get } = scene()
  const group = (hours, channel, count, failures) =>
    Array.from({ length: count }, (_, index) => ({
      ...answer(hours, { segments: { channel } }),
      failed: index < failures,
    }))
  const answers = [
    ...group(-30, 'web', 1, 0),
    ...group(0, 'web', 5, 5),
    ...group(5.2, 'web', 200, 20),
    ...group(5.7, 'web', 150, 15),
    ...group(5.8, 'partner', 50, 35),
  ]
  await storeTraces(app, ...answers)
  const events = answers.filter(({ failed }) => failed).map(({ id }) => event('handoff', id))
  await app.api('POST', '/api/v1/events', { events })
  const periods = { before: `${at(0.5)}/${at(5.5)}`, after: `${at(5.5)}/${at(30)}` }
  const { body } = await get('explain', { signal: 'handoff', ...periods })
  expect(body).toMatchObject({
    cause: 'mix',
    before: { count: 200, hits: 20 },
    after: { count: 200, hits: 50 },
  })
  expect(body.sentence).toContain('channel “partner” is new, at 25.0% of traffic')
  const { markers } = (await get('series', { metric: 'handoff' })).body
  expect(markers).toEqual([{ segment: 'channel', value: 'partner', at: at(5.8) }])
  const overview = await get('overview', { from: at(5), to: at(10) })
  expect(overview.body.rates).toMatchObject([
    { metric: 'handoff', explanation: { after: { hits: 70 } } },
  ])
})

test.each([
  ['series', { metric: 'reask' }, 'no rate "reask"'],
  ['series', { metric: 're_ask', zone: 'Mars/Olympus' }, 'not a time zone'],
  ['series', { metric: 're_ask', to: at(-1) }, 'must end after it starts'],
  [
    'series',
    { metric: 're_ask', 'segment.a': '1', 'segment.b': '2', 'segment.c': '3' },
    'two segments',
  ],
  ['explain', { signal: 're_ask', before: 'yesterday', after: 'today' }, 'start/end'],
])('%s with %j is refused with the cause', async (path, query, cause) => {
  const { status, body } = await scene().get(path, query)
  expect([status, body.detail]).toEqual([400, expect.stringContaining(cause)])
})
