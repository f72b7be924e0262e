import { expect, test } from 'vitest'
import { assistant, event, storeTraces, trace, user, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { packedText } from './stored-text.js'

const app = useTestServer()
const SETTINGS = '/api/v1/settings/masking'
const VALUES = [
  'ana.li@example.org',
  '13812345678',
  '4111111111111111',
  '11010519491231002X',
  `ghp_${'a1B2'.repeat(9)}`,
]
const textFor = (place) => `${place}:\n${VALUES.join('\n')}`

async function dump() {
  await app.settle()
  const { pool } = app.context.db
  const tables = await pool.query(
    `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`,
  )
  const rows = []
  for (const { tablename } of tables.rows) {
    rows.push((await pool.query(`SELECT stored::text FROM "${tablename}" stored`)).rows)
  }
  return JSON.stringify([rows, await packedText(app)])
}

test('no table holds a sensitive value, whichever way it came in', async () => {
  const places = []
  const text = (place) => textFor(places[places.push(`in-${place}`) - 1])
  const post = async (path, body) => expect((await app.api('POST', path, body)).status).toBe(200)
  const history = [
    { role: 'system', content: text('system') },
    user(text('history')),
    assistant('Yes?'),
  ]
  const steps = [
    {
      kind: 'tool',
      input: { phone: 13812345678, note: text('arguments') },
      output: text('result'),
      error: text('error'),
    },
    { kind: 'retrieval', documents: [{ id: VALUES[0], content: text('document') }] },
  ]
  const input = [...history, user(text('question'))]
  await storeTraces(
    app,
    trace({ id: 'one', userId: VALUES[0], input, output: text('answer'), steps }),
  )
  const messages = [user(text('chat')), assistant('Noted.')]
  await post('/api/v1/conversations', { conversations: [{ id: 'chat', messages }] })
  await post('/api/v1/scores', {
    scores: [{ id: 's', traceId: 'one', name: 'tone', value: 1, comment: text('score') }],
  })
  await app.feedback(
    [
      vote('one', 'down', { comment: text('comment') }),
      event('message', 'one', { text: text('message') }),
      event('shown', 'from-page', { question: text('page'), answer: text('reply') }),
    ],
    { origin: 'https://shop.example' },
  )

  const ids = { traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8) }
  const attribute = (key, stringValue) => ({ key, value: { stringValue } })
  const parts = [{ type: 'text', content: text('span') }]
  const attributes = [
    attribute('gen_ai.operation.name', 'chat'),
    attribute('gen_ai.input.messages', JSON.stringify([{ role: 'user', parts }])),
    attribute('app.note', text('attribute')),
    { key: 'app.phone', value: { intValue: VALUES[1] } },
  ]
  const span = {
    ...ids,
    name: 'chat',
    startTimeUnixNano: '1',
    endTimeUnixNano: '2',
    attributes,
    status: { code: 2, message: text('status') },
  }
  const content = attribute('content', text('log'))
  const record = {
    ...ids,
    eventName: 'gen_ai.user.message',
    body: { kvlistValue: { values: [content] } },
  }
  for (const [path, body] of Object.entries({
    '/v1/traces': { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] },
    '/v1/logs': { resourceLogs: [{ scopeLogs: [{ logRecords: [record] }] }] },
  })) {
    const headers = { authorization: `Bearer ${app.secretKey}`, 'content-type': 'application/json' }
    const reply = await fetch(app.url + path, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    })
    expect(reply.status).toBe(200)
  }

  const stored = await dump()
  expect(places.filter((place) => !stored.includes(`${place}:`))).toEqual([])
  expect(VALUES.filter((value) => stored.includes(value))).toEqual([])
})

test('what an annotator types is stored as typed', async () => {
  const [{ id }] = await storeTraces(app, trace())
  const label = {
    traceId: id,
    annotator: 'bo',
    verdict: 'fail',
    note: 'Not bo@example.org',
    correction: 'Call 415-555-0199',
  }
  expect((await app.api('POST', '/api/v1/labels', label)).body).not.toHaveProperty('detail')
  const stored = await dump()
  expect(stored).toContain(label.note)
  expect(stored).toContain(label.correction)
})

test.each([
  ['(a', 'not valid RE2'],
  ['(?=a)b', 'no lookaround'],
  ['a*', 'matches empty text'],
])('refuses the pattern %s and says why', async (pattern, reason) => {
  const reply = await app.api('PATCH', SETTINGS, { patterns: [{ name: 'own', pattern }] })
  expect(reply).toMatchObject({ status: 400, body: { detail: expect.stringContaining(reason) } })
})

test('applies saved patterns, and stores no text for a listed tenant', async () => {
  const patterns = [{ name: 'member', pattern: 'M-\\d{6}' }]
  await app.api('PATCH', SETTINGS, { patterns, tenantsWithoutText: ['clinic'] })
  await storeTraces(
    app,
    trace({ input: 'I am M-204817', segments: { tenant: 'shop' } }),
    trace({ input: 'my diagnosis', segments: { tenant: 'clinic' } }),
  )
  const stored = await dump()
  expect(stored).toMatch(/I am \[member:\w{6}\]/)
  expect(stored).not.toContain('my diagnosis')
})
