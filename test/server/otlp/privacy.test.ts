import { expect, test } from 'vitest'
import { traceKeyOf, userHashOf } from '../../../server/features/traces/index.js'
import { useTestServer } from '../../support/use-server.js'
import { packedText } from '../privacy/stored-text.js'
import {
  attributesOf,
  chat,
  logsBody,
  newTraceId,
  post,
  read,
  span,
  spansBody,
} from './requests.js'

const app = useTestServer()
const keyOf = (id) => traceKeyOf(app.projectId, id)

async function send(...spans) {
  expect((await post(app, spansBody(...spans))).status).toBe(200)
  await app.settle()
}

async function everythingStored() {
  await app.settle()
  const { spanBatch, trace, message } = app.context.db.prisma
  const traces = await trace.findMany({ omit: { arrival: true } })
  return JSON.stringify([
    await spanBatch.findMany({ omit: { packed: true, refs: true } }),
    await packedText(app),
    traces,
    await message.findMany(),
  ])
}

test('strings are masked wherever they are, and the user id is not stored', async () => {
  const [id, email] = [newTraceId(), 'mei.lin@shopper.org']
  const attributes = attributesOf({ note: email })
  await send(
    span(
      id,
      { ...chat(`I am\n${email}`), 'user.id': 'person-77', metadata: '{"user_id": "person-77"}' },
      { name: email, events: [{ name: 'sent', attributes }], status: { code: 2, message: email } },
    ),
  )
  const log = { traceId: id, eventName: 'gen_ai.other', body: { stringValue: email }, attributes }
  await post(app, logsBody(log), { path: '/v1/logs' })
  expect(await everythingStored()).not.toMatch(/shopper\.org|person-77/)
  expect((await read(app, id)).question).toMatch(/^I am\n./)
})

test('masking leaves JSON inside an attribute readable', async () => {
  const id = newTraceId()
  const messages = String.raw`[{"role":"user","parts":[{"type":"text","content":"\u7535\u8bdd13912345678\n13912345679"}],"phone":13912345670}]`
  await send(span(id, { ...chat(''), 'gen_ai.input.messages': messages }))
  expect((await read(app, id)).question).toMatch(/^电话/)
  expect(await everythingStored()).not.toContain('1391234567')
})

test('a tenant without text loses it in parts before and after the one that names it', async () => {
  await app.api('PATCH', '/api/v1/settings/attributes', { segments: { tenant: 'app.org' } })
  const changed = await app.api('PATCH', '/api/v1/settings/masking', {
    tenantsWithoutText: ['clinic'],
  })
  expect(changed.status).toBe(200)
  app.clock.advance(5000)
  const id = newTraceId()
  await send(span(id, chat('confidential one')))
  expect(await everythingStored()).toContain('confidential')
  await send(span(id, { 'app.org': 'clinic' }))
  await send(span(id, chat('confidential two')))
  expect(await everythingStored()).not.toContain('confidential')
  expect(await read(app, id)).toMatchObject({
    text: 'withheld',
    details: { requestedModel: 'test-model' },
  })
})

test("an erased user's trace is dropped, whichever part names them", async () => {
  const key = userHashOf(app.context.secrets, app.projectId, 'gone')
  await app.context.db.pool.query('INSERT INTO "Tombstone" (key) VALUES ($1)', [key])
  const id = newTraceId()
  await send(span(id, chat('forgotten one')))
  await send(span(id, { 'user.id': 'gone' }))
  await send(span(id, chat('forgotten two')))
  expect(await everythingStored()).not.toContain('forgotten')
})

test('expired text does not come back with a late part', async () => {
  const id = newTraceId()
  await send(span(id, chat('Hi')))
  const data = { text: 'expired', question: null } as const
  await app.context.db.prisma.trace.update({ where: { key: keyOf(id) }, data })
  await send(span(id, chat('Late')))
  expect(await read(app, id)).toMatchObject(data)
  expect((await read(app, `${id}/spans`)).spans).toEqual([])
})

test('rebuilding applies a new mapping to every trace and keeps their arrival time', async () => {
  const ids = Array.from({ length: 230 }, newTraceId)
  await send(...ids.map((id) => span(id, { ...chat('Hi'), 'app.tier': 'gold', 'app.thread': id })))
  const stored = () =>
    app.context.db.prisma.trace.findMany({ where: { id: { in: ids } }, orderBy: { key: 'asc' } })
  const before = await stored()
  const mapping = { segments: { tier: 'app.tier' }, conversationId: ['app.thread'] }
  await app.api('PATCH', '/api/v1/settings/attributes', mapping)
  app.clock.advance(60_000)
  await app.api('POST', '/api/v1/traces/renormalize')
  await app.settle()
  expect(before).toHaveLength(230)
  expect(await stored()).toMatchObject(
    before.map(({ id, receivedAt }) => ({
      conversationId: id,
      receivedAt,
      segments: { tier: 'gold' },
    })),
  )
})

test('plain spans leave a turn from the JSON API as it is', async () => {
  const id = newTraceId()
  await app.api('POST', '/api/v1/traces', { traces: [{ id, input: 'Hi', output: 'Hello' }] })
  await send(span(id, { 'http.route': '/chat' }))
  expect((await read(app, id)).answer).toBe('Hello')
})
