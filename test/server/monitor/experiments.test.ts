import { expect, test } from 'vitest'
import { createTellback } from '../../../server/sdk/index.js'
import { storeTraces, trace, unique, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

const DESIGN = {
  primary: { metric: 'thumb_down', better: 'down' },
  variants: [
    { name: 'baseline', weight: 1, text: 'Be thorough.' },
    { name: 'concise', weight: 1, reference: 'support@12' },
  ],
}
const pathOf = (name) => `/api/v1/experiments/${name}`
const put = (name, change = {}) => app.api('PUT', pathOf(name), { ...DESIGN, ...change })
const sdk = () => createTellback({ url: app.url, secretKey: app.secretKey })
const tagged = (variant, userId, fields = {}) =>
  trace({ userId, ...fields, segments: { variant, ...fields.segments } })
const send = (...events) => app.api('POST', '/api/v1/events', { events })
const resultsOf = ({ metrics }, wanted) => metrics.find(({ metric }) => metric === wanted).results

async function start(change = {}) {
  const name = unique('tone')
  expect((await put(name, change)).status).toBe(200)
  return name
}

async function compare(name, query = '') {
  await app.settle()
  return (await app.api('GET', pathOf(name) + query)).body
}

/** A first call gives up waiting on a slow machine. */
async function readyClient(name) {
  const tellback = sdk()
  await expect.poll(async () => (await tellback.assign(name)).text).toBeDefined()
  return tellback
}

test('users assigned by the SDK reach the comparison, and the better variant wins', async () => {
  const name = await start()
  const tellback = await readyClient(name)
  for (let user = 0; user < 260; user++) {
    const { variant, segments } = await tellback.assign(name, user)
    const answer = trace({ userId: String(user), segments })
    tellback.trace(answer)
    if (variant === 'baseline' && user % 2 === 0) tellback.event(vote(answer.id))
  }
  const anonymous = await tellback.assign(name, null)
  expect(anonymous.text).toBe('Be thorough.')
  tellback.trace(trace({ userId: 'known-later', segments: anonymous.segments }))
  await tellback.flush()
  const comparison = await compare(name)
  expect(comparison).toMatchObject({ verdict: 'winner', winner: 'concise', answersWithoutUser: 1 })
  expect(comparison.variants[0].users + comparison.variants[1].users).toBe(260)
})

test('a heavy user counts once, and late and undone events correct the figures', async () => {
  const name = await start()
  const tag = `${name}/1/baseline`
  const heavy = Array.from({ length: 8 }, () => tagged(tag, 'heavy', { latencyMs: 900 }))
  const light = tagged(tag, 'light', { latencyMs: 100 })
  await storeTraces(
    app,
    ...heavy,
    light,
    tagged(tag),
    tagged(tag, 'tester', { segments: { environment: 'staging' } }),
  )
  await app.settle()
  await send(...heavy.map(({ id }) => vote(id)))
  await app.api('POST', '/api/v1/scores', {
    scores: [
      ...[heavy[0], heavy[1], light].map(({ id }, value) => ({
        id: unique(),
        traceId: id,
        name: 'tone',
        value,
      })),
      { id: unique(), traceId: light.id, name: 'resolved', value: true },
    ],
  })
  const comparison = await compare(name)
  expect(comparison.verdict).toBe('too_little_data')
  expect(comparison.variants[0]).toMatchObject({ users: 2, answers: 9 })
  expect(comparison.answersWithoutUser).toBe(1)
  const means = comparison.metrics.map(({ metric, results }) => [metric, results[0].mean?.value])
  expect(Object.fromEntries(means)).toMatchObject({
    thumb_down: 0.5,
    resolved: 0.5,
    latency: 500,
    'score_mean:tone': 1.25,
  })

  await send(...heavy.slice(4).map(({ id }) => vote(id, 'none', { revision: 2 })))
  expect(resultsOf(await compare(name), 'thumb_down')[0].mean.value).toBe(0.25)
})

test('cost is unknown until the model has a price', async () => {
  const name = await start()
  const call = { model: 'small-1', tokens: { input: 1000, output: 500 } }
  await storeTraces(
    app,
    ...['a', 'b'].map((user) => tagged(`${name}/1/baseline`, user, call)),
    ...['c', 'd'].map((user) => tagged(`${name}/1/concise`, user, { model: 'small-1' })),
  )
  expect(resultsOf(await compare(name), 'cost')[0]).toMatchObject({ mean: null, unknownUsers: 2 })
  await app.api('PUT', '/api/v1/monitor/prices', {
    model: 'small-1',
    from: null,
    input: 1,
    output: 4,
  })
  const [priced, uncounted] = resultsOf(await compare(name), 'cost')
  expect(priced.mean.value).toBeCloseTo(0.003, 9)
  expect(uncounted).toMatchObject({ mean: null, unknownUsers: 2 })
})

test('OpenTelemetry attributes carry several experiments at once', async () => {
  const names = [await start(), await start()]
  const tellback = await readyClient(names[0])
  const chosen = await Promise.all(names.map((name) => tellback.assign(name, 'otel-user')))
  const attributes = {
    ...tellback.combine(...chosen).attributes,
    'user.id': 'otel-user',
    'gen_ai.operation.name': 'chat',
    'gen_ai.request.model': 'small-1',
    'gen_ai.output.messages': '[{"role":"assistant","parts":[{"type":"text","content":"Hello"}]}]',
  }
  const span = {
    traceId: tellback.newTraceId(),
    spanId: '00000000000000a1',
    name: 'chat',
    startTimeUnixNano: `${Date.now() - 1000}000000`,
    endTimeUnixNano: `${Date.now()}000000`,
    attributes: Object.entries(attributes).map(([key, stringValue]) => ({
      key,
      value: { stringValue },
    })),
  }
  await fetch(`${app.url}/v1/traces`, {
    method: 'POST',
    headers: { authorization: `Bearer ${app.secretKey}`, 'content-type': 'application/json' },
    body: JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }),
  })
  for (const [index, name] of names.entries()) {
    const counted = (await compare(name)).variants.filter(({ users }) => users === 1)
    expect(counted.map(({ tag }) => tag)).toEqual([chosen[index].tag])
  }
})

test('a change starts a version with data of its own, and a repeat starts none', async () => {
  const name = await start()
  expect((await put(name)).body.version).toBe(1)
  const variants = [{ ...DESIGN.variants[0], weight: 3 }, DESIGN.variants[1]]
  expect((await put(name, { variants, basedOn: 1 })).body.version).toBe(2)
  expect((await put(name, { basedOn: 1 })).body.code).toBe('experiment_changed')
  await storeTraces(app, tagged(`${name}/1/baseline`, 'late'))
  expect((await compare(name)).variants[0]).toMatchObject({ users: 0, expectedShare: 0.75 })
  expect((await compare(name, '?version=1')).variants[0].users).toBe(1)
})

test('stopping gives everybody the baseline uncounted, and a reused name repeats no tag', async () => {
  const name = await start()
  expect((await app.api('DELETE', pathOf(name))).status).toBe(409)
  await app.api('POST', `${pathOf(name)}/stop`)
  const tellback = await readyClient(name)
  for (let user = 0; user < 10; user++) {
    expect(await tellback.assign(name, user)).toEqual({
      variant: 'baseline',
      text: 'Be thorough.',
      segments: {},
      attributes: {},
    })
  }
  await app.api('DELETE', pathOf(name))
  expect((await app.api('GET', pathOf(name))).status).toBe(404)
  expect((await put(name, { basedOn: 0 })).body.version).toBe(2)
})

test('erasure takes a user out, even after their traces have expired', async () => {
  const name = await start()
  const [, expired] = await storeTraces(
    app,
    ...['kept', 'expired', 'present'].map((user) => tagged(`${name}/1/concise`, user)),
  )
  expect((await compare(name)).variants[1].users).toBe(3)
  const { prisma } = app.context.db
  await prisma.trace.deleteMany({ where: { id: expired.id } })
  const stored = await prisma.variantUser.count()
  for (const userId of ['expired', 'present']) {
    expect((await app.api('POST', '/api/v1/erasures', { userId, confirm: true })).status).toBe(200)
  }
  expect((await compare(name)).variants[1]).toMatchObject({ users: 1, answers: 1 })
  expect(await prisma.variantUser.count()).toBe(stored - 2)
})

test.each([
  [{ name: 'Concise v2' }, 'lower-case'],
  [{ name: 'baseline' }, 'share a name'],
  [{ text: 'Both' }, 'either a text or a reference'],
  [{ weight: 0 }, 'weight above 0'],
])('a variant with %j is refused with the cause', async (fault, cause) => {
  const variants = [DESIGN.variants[0], { ...DESIGN.variants[1], ...fault }]
  expect((await put('faulty', { variants })).body.detail).toContain(cause)
})
