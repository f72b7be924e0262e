import { expect, test } from 'vitest'
import { userHashOf } from '../../../server/features/traces/index.js'
import { assistant, storeTraces, trace, turnsOf, unique, user } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()
const read = async (id) => (await app.api('GET', `/api/v1/traces/${encodeURIComponent(id)}`)).body

test('what is not known reads as null', async () => {
  const [{ id }] = await storeTraces(app, trace({ output: null }))
  expect(await read(id)).toMatchObject({
    conversationId: null,
    answer: null,
    model: null,
    finishReason: null,
    tokens: { input: null, output: null },
    environment: 'production',
    steps: [],
  })
})

test('a list of messages gives the system prompt, the history and the last question', async () => {
  const input = [
    { role: 'developer', content: 'Be brief.' },
    user('Hi'),
    assistant('Hello'),
    user('退款？'),
  ]
  const details = { finishReason: 'MAX_TOKENS', tokens: { input: 0, output: 7 } }
  const [{ id }] = await storeTraces(app, trace({ id: 'a/b c', input, ...details }))
  expect(await read(id)).toMatchObject({
    systemPrompt: 'Be brief.',
    history: [user('Hi'), assistant('Hello')],
    question: '退款？',
    finishReason: 'length',
    tokens: { input: 0, output: 7 },
  })
})

test('the same id again replaces the trace, also within one request', async () => {
  const [{ id }] = await storeTraces(app, trace({ model: 'old' }))
  await storeTraces(app, trace({ id, output: 'second' }), trace({ id, output: 'third' }))
  expect(await read(id)).toMatchObject({ answer: 'third', model: null })
})

test('history that each turn repeats is stored once', async () => {
  const { message } = app.context.db.prisma
  const before = await message.count()
  const turns = turnsOf(Array.from({ length: 30 }, (_, n) => [`question ${n}`, `answer ${n}`]))
  for (const turn of turns) await storeTraces(app, turn)
  expect((await message.count()) - before).toBe(29)
  expect((await read(turns[29].id)).history).toEqual(turns[29].input.slice(0, -1))
})

test('a user id is stored only as a hash', async () => {
  const [{ id }] = await storeTraces(app, trace({ userId: 'customer-8841' }))
  const row = await app.context.db.prisma.trace.findFirst({ where: { id } })
  expect(row.userHash).toMatch(/^[\da-f]{32}$/)
})

test('a bad trace fails its request with the place of the fault', async () => {
  const traces = [trace(), trace({ input: [{ role: 'robot', content: 'x' }] })]
  const { status, body } = await app.api('POST', '/api/v1/traces', { traces })
  expect(status).toBe(400)
  expect(body.detail).toContain('traces[1].input[0].role: "robot" is not a role')
})

test('a conversation becomes one trace a question, with its tool calls as steps', async () => {
  const id = unique('row')
  const call = (callId, name) => ({
    id: callId,
    function: { name, arguments: '{"n":107505301260286111}' },
  })
  const messages = [
    assistant('Welcome'),
    user('Where is my order?'),
    { role: 'assistant', content: 'Looking.', tool_calls: [call('a', 'find'), call('b', 'track')] },
    { role: 'tool', tool_call_id: 'b', content: 'in transit' },
    { role: 'tool', tool_call_id: 'a', content: 'found' },
    assistant('It is on its way.'),
    user('That took long'),
  ]
  const reply = await app.api('POST', '/api/v1/conversations', {
    conversations: [{ id, messages }],
  })
  expect(reply.body).toEqual({ accepted: 2 })
  expect(await read(`${id}:1`)).toMatchObject({
    source: 'backend',
    conversationId: id,
    history: [assistant('Welcome')],
    answer: 'It is on its way.',
    steps: [
      { kind: 'model', output: 'Looking.' },
      { kind: 'tool', name: 'find', input: '{"n":107505301260286111}', output: 'found' },
      { kind: 'tool', name: 'track', output: 'in transit' },
    ],
  })
  expect(await read(`${id}:2`)).toMatchObject({ question: 'That took long', answer: null })
})

test('a turn that ends in a tool call keeps what it said as its answer', async () => {
  const transfer = { function: { name: 'transfer_to_human' } }
  const messages = [
    user('Refund?'),
    { ...assistant('I will transfer you.'), tool_calls: [transfer] },
  ]
  await app.api('POST', '/api/v1/conversations', { conversations: [{ id: 'ends', messages }] })
  expect(await read('ends:1')).toMatchObject({
    answer: 'I will transfer you.',
    steps: [{ kind: 'tool', name: 'transfer_to_human' }],
  })
})

test('a trace sent with no history reads with the turns before it', async () => {
  const conversationId = unique('c')
  const turns = ['Hi', 'Refund?'].map((input) => trace({ conversationId, input, output: 'Yes' }))
  await storeTraces(app, ...turns)
  expect((await read(turns[1].id)).history).toEqual([user('Hi'), assistant('Yes')])
})

test('a trace that moves to another conversation leaves no history behind', async () => {
  const input = [user('Left behind?'), assistant('No'), user('Good')]
  const [sent] = await storeTraces(app, trace({ input, conversationId: unique('c') }))
  await storeTraces(app, { ...sent, conversationId: unique('c') })
  const where = { body: { path: ['0', 'content'], equals: 'Left behind?' } }
  expect(await app.context.db.prisma.message.count({ where })).toBe(1)
  expect((await read(sent.id)).history).toHaveLength(2)
})

test('an address is masked in a URL too, and a search for it finds its trace', async () => {
  const [{ id }] = await storeTraces(app, trace({ input: 'See /a?to=jane%40example.com' }))
  expect((await read(id)).question).toMatch(/^See \/a\?to=\[email:\w+\]$/)
  const { body } = await app.api('GET', '/api/v1/traces?search=jane@example.com')
  expect(body.traces.map((found) => found.id)).toEqual([id])
})

test('an import names the rows of a user who was erased', async () => {
  const row = { id: unique(), question: 'Hi', answer: 'Hello', user: 'gone' }
  const key = userHashOf(app.context.secrets, app.projectId, 'gone')
  await app.context.db.pool.query('INSERT INTO "Tombstone" VALUES ($1)', [key])
  const groups = [{ layout: 'questions', rows: [{ line: 2, cells: row }] }]
  const { body } = await app.api('POST', '/api/v1/imports', { groups, timeZone: 'UTC' })
  expect(body).toMatchObject({
    traces: 0,
    faults: [{ line: 2, reason: expect.stringContaining('erased') }],
  })
})
