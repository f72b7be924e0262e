import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { runDataset } from '../../../server/cli/run-dataset.js'
import { event, storeTraces, trace, unique } from '../../support/builders.js'
import { HOUR, storeRegression } from '../../support/regression.js'
import { startStandIn } from '../../support/stand-in.js'
import { useTestServer } from '../../support/use-server.js'
import { visitor } from '../access/visitor.js'

const CANARY = '/api/v1/canary'
const PLAN = { dataset: 'core', version: 1, everyHours: 24 }
const GOOD = 'Within 30 days.'

const app = useTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
let shop, receiver, admin
beforeAll(async () => {
  ;[shop, receiver] = [await startStandIn(), await startStandIn()]
  admin = visitor(app.url, app.projectId)
  await admin.signIn(app.admin)
})
afterAll(() => [shop, receiver].forEach((server) => server.close()))

const get = async (path) => (await app.api('GET', path)).body
const runs = async () => (await get(`${CANARY}/runs`)).items
const countIn = (environment) => app.context.db.prisma.trace.count({ where: { environment } })

/** `answer` gives a reply's JSON, or a status. */
function shopAnswers(answer) {
  shop.requests.length = 0
  shop.respond = async (response) => {
    const { headers, body } = shop.requests.at(-1)
    const { message, chat } = JSON.parse(body)
    const reply = await answer({ headers, message, chat, index: parseInt(message) })
    if (typeof reply === 'number') return response.writeHead(reply).end(message)
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply))
  }
}

async function nextRun(start = () => app.api('POST', `${CANARY}/run`)) {
  const before = (await runs()).length
  await start()
  await expect.poll(async () => (await runs()).length, { timeout: 10_000 }).toBe(before + 1)
  await expect.poll(async () => (await get(CANARY)).canary.running).toBe(false)
  await app.settle()
  return (await runs())[0]
}

async function freeze(name, count) {
  const cases = Array.from({ length: count }, (_, index) => ({
    input: [{ role: 'user', content: `${index}. How long do returns take? Mail ann@example.com` }],
    checks: [{ type: 'contains', value: '30 days' }],
  }))
  await app.api('POST', `/api/v1/datasets/${name}/cases/import`, { cases })
  await app.api('POST', `/api/v1/datasets/${name}/versions`, {})
}

function sendOtlp(traceId, input, parentSpanId?) {
  const attributes = Object.entries({
    'openinference.span.kind': 'LLM',
    'llm.input_messages.0.message.role': 'user',
    'llm.input_messages.0.message.content': `Context: none. ${input}`,
    'llm.output_messages.0.message.role': 'assistant',
    'llm.output_messages.0.message.content': GOOD,
  }).map(([key, stringValue]) => ({ key, value: { stringValue } }))
  const now = `${app.clock.now().getTime()}000000`
  const times = { startTimeUnixNano: now, endTimeUnixNano: now }
  const spans = [
    { traceId, spanId: '1'.repeat(16), parentSpanId, name: 'chat', attributes, ...times },
  ]
  return fetch(`${app.url}/v1/traces`, {
    method: 'POST',
    headers: { authorization: `Bearer ${app.secretKey}`, 'content-type': 'application/json' },
    body: JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }),
  })
}

test('only a signed-in admin sets a canary, of 20 to 50 cases, and its target is sealed', async () => {
  await freeze('core', 20)
  await freeze('tiny', 19)
  const target = {
    type: 'http',
    url: `${shop.url}/private-path`,
    headers: { authorization: 'Bearer shop-secret' },
    body: { message: '{{question}}', chat: '{{id}}' },
    answerPath: 'text',
  }
  const put = (fields) => admin.call('PUT', CANARY, { ...PLAN, target, ...fields })
  expect((await app.api('PUT', CANARY, { ...PLAN, target })).status).toBe(403)
  expect((await put({ dataset: 'tiny' })).body.detail).toContain('has 19')
  expect((await put({ target: { type: 'command', command: 'true' } })).status).toBe(400)

  shopAnswers(() => ({ text: GOOD }))
  const run = await nextRun(() => put())
  expect(run).toMatchObject({ status: 'ran', passRate: 1, baselineRunId: null })
  expect((await app.api('GET', `/api/v1/runs/${run.runId}/results`)).status).toBe(200)
  expect(shop.requests[0].headers.authorization).toBe('Bearer shop-secret')
  const held = JSON.stringify([await app.context.db.prisma.canary.findMany(), await get(CANARY)])
  expect(held).not.toMatch(/shop-secret|private-path/)
  expect((await app.api('DELETE', '/api/v1/datasets/core')).body.code).toBe('dataset_in_use')
})

test('its traces stay out of production however the app names them, and users’ stay in', async () => {
  // The calls of the last run, which left no traces, are then long past. It is the start of an
  // hour, so that this run and the next share a point of the series.
  app.clock.advance(2 * HOUR - (app.clock.now().getTime() % HOUR))
  const late = []
  const unrelated = { input: 'Reworded', finishReason: 'length' }
  const ways = [
    ({ headers, message }) => sendOtlp(headers.traceparent.split('-')[1], message),
    ({ chat }) => storeTraces(app, trace({ ...unrelated, conversationId: chat })),
    async () => ({ traceId: (await storeTraces(app, trace(unrelated)))[0].id }),
    ({ message }) => storeTraces(app, trace({ input: message, output: GOOD })),
    ({ message }) => late.push(trace({ input: message, output: GOOD, finishReason: 'length' })),
  ]
  shopAnswers(async (request) => {
    const { traceId } = await ways[request.index % ways.length](request)
    return { text: GOOD, traceId }
  })
  await nextRun()
  await storeTraces(app, ...late)
  await app.settle()
  expect([await countIn('canary'), await countIn('production')]).toEqual([20, 0])
  expect((await get('/api/v1/queue')).items).toEqual([])

  const [sameAsCanary, named] = [{ ...late[0], id: unique() }, trace()]
  await storeTraces(app, sameAsCanary, named)
  const conversationId = shop.requests[0].headers['tellback-canary']
  expect((await app.feedback([event('copy', named.id, { conversationId })])).body.accepted).toBe(1)
  await app.settle()
  await app.feedback([event('copy', named.id)])
  await app.settle()
  const [from, to] = [-2, 2].map((hours) => new Date(+app.clock.now() + hours * HOUR).toISOString())
  expect((await get(`/api/v1/monitor/overview?from=${from}&to=${to}`)).answers).toBe(2)
})

test('errors are left out of the pass rate, and an unreachable target has none', async () => {
  shopAnswers(({ index }) => (index < 4 ? 400 : { text: GOOD }))
  expect(await nextRun()).toMatchObject({ status: 'ran', passRate: 1, passed: 16, errors: 4 })

  shopAnswers(() => 404)
  app.clock.advance(2 * HOUR)
  const lost = await nextRun()
  expect(lost).toMatchObject({ status: 'unreachable', passRate: null })
  expect(lost.error).toBe('The target answered 404')
  const [from, to] = [-9, 1].map((hours) => new Date(+app.clock.now() + hours * HOUR).toISOString())
  const { points } = await get(`/api/v1/monitor/canary?from=${from}&to=${to}`)
  expect(points.at(-2)).toMatchObject({ value: 1, count: 20, unreachable: false })
  expect(points.at(-1)).toMatchObject({ value: null, unreachable: true })
})

test('it runs once when it is due, and waiting for the app is no backlog', async () => {
  let release
  const held = new Promise((resolve) => (release = resolve))
  shopAnswers(() => held.then(() => ({ text: GOOD })))
  await nextRun(async () => {
    app.clock.advance(80 * HOUR)
    await app.settle()
    await expect.poll(() => shop.requests.length).toBe(4)
    await app.settle()
    expect((await app.api('POST', `${CANARY}/run`)).body.canary.running).toBe(true)
    release()
  })
  expect(shop.requests).toHaveLength(20)
})

test('an alert runs it, and says that the system changed when it falls too', async () => {
  await admin.call('PUT', '/api/v1/monitor/webhook', { url: receiver.url })
  app.clock.advance(2 * HOUR)
  await app.settle()
  shopAnswers(({ index }) => ({ text: index < 8 ? 'No idea.' : GOOD }))
  const { hour } = await storeRegression(app, 'app')
  app.clock.advance((hour + 1.25) * HOUR - app.clock.now().getTime())
  await app.settle()
  const incidents = () => get('/api/v1/monitor/incidents')
  await expect.poll(async () => (await incidents()).open, { timeout: 10_000 }).toBe(1)
  const { canary } = (await incidents()).items[0].explanation
  expect(canary).toEqual({ state: 'down', verdict: 'system', cases: 20, before: 1, after: 0.6 })
  await app.context.outbox.drain()
  expect(JSON.parse(receiver.requests[0].body).text).toContain('so the system changed')
})

test('the explanation says that the inputs changed when it holds', async () => {
  shopAnswers(() => ({ text: GOOD }))
  await nextRun(async () => {
    app.clock.advance(25 * HOUR)
    await app.settle()
  })
  const { hour } = await storeRegression(app, 'mail')
  const time = (hours) => new Date((hour + hours) * HOUR).toISOString()
  const query = `signal=truncated&before=${time(-80)}/${time(-27)}&after=${time(-1)}/${time(1)}`
  const explained = await get(`/api/v1/monitor/explain?${query}`)
  expect(explained.canary).toMatchObject({ state: 'flat', verdict: 'inputs' })
  expect((await get(`/api/v1/monitor/explain?${query}&environment=staging`)).canary).toBeNull()
  const { rates } = await get(`/api/v1/monitor/overview?from=${time(-23)}&to=${time(1)}`)
  expect(rates[0].explanation.canary).toMatchObject({ state: 'up', after: 1 })
})

test('a paused canary keeps its target and is not run, and a removed one is gone', async () => {
  const { body } = await admin.call('PUT', CANARY, { ...PLAN, paused: true })
  expect(body.canary).toMatchObject({ running: false, nextRunAt: null })
  expect((await nextRun()).passRate).toBe(1)
  await app.api('DELETE', CANARY)
  expect([await get(CANARY), await runs()]).toEqual([{ canary: null }, []])
  expect((await app.api('POST', `${CANARY}/run`)).body.code).toBe('no_canary')
})

test('an eval run’s traces stay out of production by their marks, or else by its report', async () => {
  app.clock.advance(HOUR)
  await app.context.db.prisma.canaryCall.deleteMany()
  const cases = [0, 1, 2, 3].map((index) => ({
    input: [{ role: 'user', content: `${index}. Mail bo@example.com` }],
  }))
  await app.api('POST', '/api/v1/datasets/working/cases/import', { cases })
  const folder = await mkdtemp(join(tmpdir(), 'tellback-eval-'))
  const file = join(folder, 'cases.jsonl')
  await writeFile(
    file,
    cases
      .slice(0, 2)
      .map((one) => JSON.stringify(one))
      .join('\n'),
  )
  onTestFinished(async () => {
    vi.unstubAllEnvs()
    await rm(folder, { recursive: true })
  })
  const body = { message: '{{question}}', chat: '{{id}}' }
  const target = { type: 'http', url: shop.url, body, answerPath: 'text' }
  const config = { target, concurrency: 1, repeats: 1, retries: 0, timeoutSeconds: 5, secrets: [] }
  const ways = [
    ({ headers, message }) =>
      sendOtlp(headers['x-request-id'], message, headers.traceparent.split('-')[2]),
    ({ chat, message }) =>
      storeTraces(app, trace({ input: message, output: GOOD, conversationId: chat })),
    async () => ({ traceId: (await storeTraces(app, trace()))[0].id }),
    ({ message }) => storeTraces(app, trace({ input: message, output: GOOD })),
  ]
  shopAnswers(async (request) => ({
    text: GOOD,
    traceId: (await ways[request.index](request)).traceId,
  }))
  const live = await countIn('production')
  const counts = async () => {
    await app.settle()
    return [await countIn('eval'), (await countIn('production')) - live]
  }

  vi.stubEnv('TELLBACK_SECRET_KEY', '')
  await runDataset({ ...config, cases: file })
  expect(await counts()).toEqual([2, 0])

  vi.stubEnv('TELLBACK_URL', app.url)
  vi.stubEnv('TELLBACK_SECRET_KEY', app.secretKey)
  await runDataset({ ...config, dataset: 'working' })
  expect(await counts()).toEqual([6, 0])
  const sampled = { environment: 'eval', samplePeriod: { not: null } }
  expect(await app.context.db.prisma.trace.count({ where: sampled })).toBe(0)

  const users = [1, 3].map((index) => trace({ input: cases[index].input[0].content, output: GOOD }))
  await storeTraces(app, ...users)
  const conversationId = shop.requests[0].headers['tellback-eval']
  await app.feedback([event('copy', users[0].id, { conversationId })])
  await app.settle()
  await app.feedback([event('copy', users[0].id)])
  expect(await counts()).toEqual([6, 2])
})
