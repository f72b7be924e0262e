import { SignJWT } from 'jose'
import { describe, expect, test } from 'vitest'
import {
  event,
  kindsOf,
  storeTraces,
  trace,
  turnsOf,
  unique,
  vote,
} from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer({ TELLBACK_TRUSTED_PROXIES: 'loopback' })
const read = async (id) => (await app.api('GET', `/api/v1/traces/${id}`)).body
const stored = (traceId) => app.context.db.prisma.event.findFirst({ where: { traceId } })
const change = (values) => app.api('PATCH', '/api/v1/settings/feedback', values)

async function tokenFor(traceId, expiry = '1h') {
  const { signingSecret } = (await app.api('GET', '/api/v1/project/signing-secret')).body
  return new SignJWT({ sub: traceId })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime(expiry)
    .sign(Buffer.from(signingSecret))
}

describe('tokens', () => {
  test('a token verifies its own trace only, and is not stored', async () => {
    const [own, other] = [unique(), unique()]
    const token = await tokenFor(own)
    await app.feedback([vote(own, 'down', { token }), vote(other, 'down', { token })])
    expect((await stored(own)).verified).toBe(true)
    expect((await stored(own)).data.token).toBeUndefined()
    expect((await stored(other)).verified).toBe(false)
  })

  test('a project that requires tokens says what is wrong with each', async () => {
    const id = unique()
    const replaced = await tokenFor(id)
    await change({ requireToken: true, signingVersion: 2 })
    const tokens = [undefined, 'x.y.z', await tokenFor(id, '1h ago'), replaced, await tokenFor(id)]
    const { body } = await app.feedback(tokens.map((token) => vote(id, 'down', { token })))
    await change({ requireToken: false })
    expect(body.accepted).toBe(1)
    expect(body.rejected.map(({ reason }) => reason).join()).toMatch(
      /required.*JWT.*expired.*secret/,
    )
  })

  test('a setting that does not exist is named', async () => {
    expect((await change({ requireTokens: true })).body.detail).toContain('requireTokens')
  })
})

describe('traces that a page reports', () => {
  const shown = (id, answer, fields = {}) =>
    event('shown', id, { question: 'Refund?', answer, ...fields })

  test("one is marked as the browser's, and a backend's replaces it for good", async () => {
    const id = unique()
    await app.feedback([shown(id, 'From the page')])
    expect(await read(id)).toMatchObject({ source: 'browser', answer: 'From the page' })
    expect(Object.keys((await stored(id)).data)).toEqual(['reported'])
    await storeTraces(app, trace({ id, output: 'From the backend' }))
    await app.feedback([shown(id, 'Invented')])
    expect(await read(id)).toMatchObject({ source: 'backend', answer: 'From the backend' })
  })

  test("one never joins a backend's conversation", async () => {
    const [turn] = await storeTraces(app, ...turnsOf([['Refund please', 'No.']]))
    const fields = { conversationId: turn.conversationId, question: 'Let me talk to a human' }
    await app.feedback([shown(unique(), 'Invented', fields)])
    expect(await kindsOf(app, turn.id)).toEqual([])
  })
})

test('only a backend names signals and reports outcomes', async () => {
  const id = unique()
  const events = [
    event('signal', id, { kind: 'guardrail' }),
    event('outcome', id, { name: 'resolved' }),
  ]
  expect((await app.feedback(events)).body.accepted).toBe(0)
  expect((await app.api('POST', '/api/v1/events', { events })).body.accepted).toBe(2)
  expect(await kindsOf(app, id)).toEqual(['guardrail'])
})

describe('rate limits', () => {
  const batch = (id?) => Array.from({ length: 100 }, () => event('copy', id ?? unique()))

  test('one address is stopped at 6,000 events a minute while others go on', async () => {
    const from = (address) => app.feedback(batch(), { 'x-forwarded-for': address })
    const replies = await Promise.all(Array.from({ length: 61 }, () => from('192.0.2.1')))
    const refused = replies.filter(({ status }) => status !== 200)
    expect(refused.map(({ status }) => status)).toEqual([429])
    expect(Number(refused[0].headers.get('retry-after'))).toBeGreaterThan(0)
    expect((await from('192.0.2.2')).status).toBe(200)
  })

  test('one trace takes 500 events', async () => {
    const id = unique()
    for (let sent = 0; sent < 5; sent++) await app.feedback(batch(id))
    expect((await app.feedback([vote(id)])).body.rejected[0].reason).toContain('500 events')
  })
})
