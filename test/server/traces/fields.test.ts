import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { callServer } from '../../../server/cli/client.js'
import { traceKeyOf, userHashOf } from '../../../server/features/traces/index.js'
import { unknownFieldFinder } from '../../../server/platform/http/unknown-fields.js'
import { createTellback } from '../../../server/sdk/index.js'
import { assistant, trace, user, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

const DAY_MS = 86_400_000
const startedAt = new Date(Date.now() - DAY_MS).toISOString()
const tokens = {
  input: 90,
  output: 20,
  cacheRead: 30,
  cacheWrite: 10,
  reasoning: 5,
  estimated: true,
}
const shared = {
  startedAt,
  userId: 'user-7',
  model: 'large',
  promptVersion: 'v7',
  segments: { channel: 'web' },
  environment: 'staging',
}
const details = {
  requestedModel: 'large-latest',
  provider: 'acme',
  parameters: { temperature: 0.2 },
  tools: '[{"name":"find"}]',
  promptVersion: 'v7',
  contextLength: 90,
  compacted: true,
  fallback: true,
  error: 'Slow',
  rootInput: 'Asked',
  rootOutput: 'Said',
  truncated: true,
  overLimit: true,
  prompt: 'Answer this: How long?',
  questionFrom: 'root',
  answerFrom: 'root',
  shape: { id: 'shape-1', calls: [{ id: 'write', spanId: 'span-1' }] },
  resumed: true,
  regenerated: true,
  opensChat: true,
  reasoning: 'Thirty days is a month.',
}
const step = {
  kind: 'model',
  name: 'write',
  input: 'In',
  output: 'Out',
  error: 'Retried',
  callId: 'call-1',
  documents: [
    {
      id: 'd1',
      score: 0.5,
      title: 'Returns',
      url: 'https://shop.example/returns',
      content: 'Thirty days.',
    },
  ],
  startMs: 3,
  durationMs: 40,
  depth: 1,
  spanId: 'span-1',
  agent: 'helper',
  model: 'large',
  tokens,
  finishReason: 'stop',
}
const readBack = {
  id: 'whole',
  conversationId: 'chat-1',
  finishReason: 'length',
  tokens,
  details,
  steps: [step],
  latencyMs: 900,
}
const whole = { ...readBack, ...shared, input: 'How long?', output: 'A month.', samplingRate: 0.5 }
const conversation = {
  id: 'talk',
  messages: [user('How long?'), assistant('A month.')],
  system: 'Be brief.',
  tools: details.tools,
  ...shared,
}
const score = { id: 's', name: 'tone', value: 0.5, label: 'warm', comment: 'Kind' }
const wholeScore = { ...score, traceId: 'whole', samplingRate: 0.25 }

const read = async (path) => (await app.api('GET', `/api/v1/${path}`)).body
const send = async (resource, ...items) =>
  (await app.api('POST', `/api/v1/${resource}`, { [resource]: items })).body

/** The documented fields that a value lacks. */
function missingFrom(value, schema, path = '') {
  const { properties, items } = schema.anyOf?.find((one) => one.properties ?? one.items) ?? schema
  if (Array.isArray(value) && items) return missingFrom(value[0], items, path)
  if (typeof value !== 'object') return []
  return Object.entries(properties ?? {}).flatMap(([name, inner]) =>
    name in value ? missingFrom(value[name], inner, `${path}${name}.`) : path + name,
  )
}

test('the samples hold every field of the manual and of OpenAPI', async () => {
  const { paths } = await (await fetch(`${app.url}/api/openapi.json`)).json()
  const samples = { traces: whole, conversations: conversation, scores: wholeScore }
  for (const [resource, sample] of Object.entries(samples)) {
    const { schema } = paths[`/api/v1/${resource}`].post.requestBody.content['application/json']
    expect(missingFrom({ [resource]: [sample] }, schema)).toEqual([])
  }
  const table = /\| Field .*?\n\n/s.exec(readFileSync('docs/traces.md', 'utf8'))[0]
  const named = table
    .match(/^\|[^|]+/gm)
    .join()
    .match(/(?<=`)\w+(?=`)/g)
  expect(Object.keys(whole)).toEqual(expect.arrayContaining(named))
})

test('every field is read back, and the prompt version reaches Monitor', async () => {
  expect(await send('traces', whole)).toEqual({ accepted: 1 })
  expect(await send('conversations', conversation)).toEqual({ accepted: 1 })
  expect(await send('scores', wholeScore)).toEqual({ accepted: 1 })
  const { model, segments, environment, promptVersion } = shared
  const both = { model, segments, environment, details: { promptVersion }, occurredAt: startedAt }
  const said = { question: 'How long?', answer: 'A month.' }
  expect(await read('traces/whole')).toMatchObject({
    ...both,
    ...said,
    ...readBack,
    scores: [score],
  })
  expect(await read('traces/talk:1')).toMatchObject({
    ...both,
    ...said,
    conversationId: 'talk',
    details: { promptVersion, tools: details.tools },
    systemPrompt: 'Be brief.',
  })

  const { prisma } = app.context.db
  const key = traceKeyOf(app.projectId, 'whole')
  expect(await prisma.trace.findUnique({ where: { key } })).toMatchObject({
    userHash: userHashOf(app.context.secrets, app.projectId, shared.userId),
    samplingRate: 0.5,
  })
  expect((await prisma.score.findFirst({ where: { traceKey: key } })).samplingRate).toBe(0.25)

  await send('traces', trace({ startedAt, environment, promptVersion: 8 }))
  await app.settle()
  const [from, to] = [-3, 0].map((days) => new Date(Date.now() + days * DAY_MS).toISOString())
  const query = new URLSearchParams({ environment, from, to, by: 'promptVersion' })
  const { rows } = await read(`monitor/cost?${query}`)
  expect(rows.map(({ value }) => value).toSorted()).toEqual(['8', 'v7'])
})

test('every field of every event is stored', async () => {
  const kinds = {
    vote: { voter: 'v1', revision: 2, value: 'down', comment: 'Wrong', reasons: ['wrong'] },
    shown: { answerLength: 8 },
    message: { text: 'Are you sure?', afterMs: 900 },
    leave: { streaming: true, dwellMs: 40 },
    outcome: { name: 'refunded', value: 12 },
    signal: { kind: 'slow_tool' },
  }
  for (const [type, fields] of Object.entries(kinds)) {
    const data = { ...fields, conversationId: 'chat-2', at: 1_700_000_000_000 }
    const sent = { id: type, type, traceId: 'eventful', ...data }
    expect(await send('events', sent)).toEqual({ accepted: 1, rejected: [] })
    const row = await app.context.db.prisma.event.findFirst({ where: { id: type } })
    // A voter's name may be stored as a hash.
    expect(row.data).toMatchObject({ ...data, ...(fields.voter && { voter: expect.any(String) }) })
  }
})

test('unknown fields are named once, at any depth, and the rest is stored', async () => {
  const odd = {
    prompt_version: 'v1',
    input: [{ ...user('Hello'), cache_control: { type: 'ephemeral' } }],
    tokens: { input: 1, total: 2 },
    steps: [{ kind: 'tool', input: { free: 'form' }, took: 4 }],
    segments: { any: 'name' },
  }
  expect(await send('traces', trace(odd), trace({ ...odd, id: 'odd' }))).toEqual({
    accepted: 2,
    unknownFields: ['traces[].prompt_version', 'traces[].tokens.total', 'traces[].steps[].took'],
  })
  expect((await read('traces/odd')).question).toBe('Hello')
})

test('events name them by the fields of their own type, from a backend or a browser', async () => {
  const events = [vote('odd', 'down', { text: 'A message has this' }), null, { type: 'wave' }]
  const named = { accepted: 1, unknownFields: ['events[].text'] }
  expect(await send('events', ...events)).toMatchObject(named)
  const body = JSON.stringify({ key: app.publicKey, events })
  const reply = await fetch(`${app.url}/v1/feedback`, { method: 'POST', body })
  expect(await reply.json()).toMatchObject(named)
})

test('the names are bounded in number and length', () => {
  const find = unknownFieldFinder(z.object({ id: z.string() }))
  const names = Array.from({ length: 5000 }, (_, index) => `${index}`.padEnd(500, 'x'))
  const found = find(Object.fromEntries(names.map((name) => [name, 1])))
  expect(found).toEqual(names.slice(0, 50).map((name) => name.slice(0, 64)))
  expect(find(JSON.parse('{"__proto__": 1, "constructor": 2}'))).toEqual([
    '__proto__',
    'constructor',
  ])
})

test('the SDK and the CLI report each one once', async () => {
  const access = { url: app.url, secretKey: app.secretKey }
  const onError = vi.fn()
  const printed = vi.spyOn(console, 'error').mockImplementation(() => {})
  const tellback = createTellback({ ...access, onError })
  for (const cost of [1, 2]) {
    tellback.trace(trace({ cost }))
    await tellback.flush()
    const reply = await callServer('POST', '/api/v1/traces', { traces: [trace({ cost })] }, access)
    expect(await reply.json()).toMatchObject({ accepted: 1 })
  }
  const naming = expect.stringContaining('traces[].cost')
  expect(onError.mock.calls.map(([error]) => error.message)).toEqual([naming])
  expect(printed.mock.calls).toEqual([[naming]])
  printed.mockRestore()
})
