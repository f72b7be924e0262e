import { createHmac } from 'node:crypto'
import { Webhook } from 'standardwebhooks'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { checkAlerts } from '../../../server/features/monitor/index.js'
import { event } from '../../support/builders.js'
import { addCase, HOUR, storeRegression } from '../../support/regression.js'
import { startStandIn } from '../../support/stand-in.js'
import { useTestServer } from '../../support/use-server.js'
import { visitor } from '../access/visitor.js'

const INCIDENTS = '/api/v1/monitor/incidents'
const WEBHOOK = '/api/v1/monitor/webhook'
const CHANNEL = '<!channel> & @here'

const app = useTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
let receiver, admin, secret, regression
beforeAll(async () => {
  receiver = await startStandIn()
  admin = visitor(app.url, app.projectId)
  await admin.signIn(app.admin)
})
afterAll(() => receiver.close())

const incidents = async (query = '') => (await app.api('GET', `${INCIDENTS}?${query}`)).body
const replyWith = (status) => (receiver.respond = (response) => response.writeHead(status).end())

test('an admin sets a webhook, which is stored sealed, and tests it', async () => {
  const url = `${receiver.url}/hooks/private-path`
  expect((await app.api('PUT', WEBHOOK, { url })).status).toBe(403)
  secret = (await admin.call('PUT', WEBHOOK, { url })).body.secret
  const stored = JSON.stringify(await app.context.db.prisma.setting.findMany())
  expect(stored).not.toContain('private-path')
  expect(stored).not.toContain(secret)

  expect((await app.api('POST', `${WEBHOOK}/test`)).status).toBe(200)
  const [{ body, headers }] = receiver.requests
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: 'webhook.test' })

  replyWith(404)
  expect((await app.api('POST', `${WEBHOOK}/test`)).body.detail).toContain('status 404')
  receiver.requests.length = 0
})

test('a regression opens one incident, and the public key and other environments open none', async () => {
  regression = await storeRegression(app, CHANNEL)
  await storeRegression(app, 'preview', { segments: { environment: 'staging' } })
  const unaffected = regression.traces.slice(-120).filter((_, index) => index % 2 === 0)
  const handoffs = unaffected.map(({ id }) => event('handoff', id))
  expect((await app.feedback(handoffs)).body.accepted).toBe(60)
  await app.settle()

  app.clock.advance((regression.hour + 1.25) * HOUR - app.clock.now().getTime())
  await app.settle()
  await expect.poll(async () => (await incidents()).open, { timeout: 10_000 }).toBe(1)
  const [incident] = (await incidents()).items
  expect(incident.symptoms).toMatchObject([
    { metric: 'truncated', segments: { channel: CHANNEL }, usualRate: 0.1, rate: 0.8, count: 60 },
  ])
  expect(incident.explanation.cause).toBe('within')
  expect((await incidents('language=zh')).items[0].explanation.sentence).toMatch(/\p{sc=Han}/u)
})

test('a refused delivery shows, and is sent again signed, with the same id and inert text', async () => {
  await app.context.outbox.drain()
  const { troubles } = (await app.api('GET', WEBHOOK)).body
  expect(troubles).toMatchObject([{ failed: true, error: expect.stringContaining('404') }])

  replyWith(200)
  await app.api('POST', '/api/v1/outbox/retry')
  await app.context.outbox.drain()
  expect((await app.api('GET', WEBHOOK)).body.troubles).toEqual([])
  const [refused, { headers, body }] = receiver.requests
  expect(headers['webhook-id']).toBe(refused.headers['webhook-id'])
  // The library's check would refuse a timestamp from the injected clock.
  const signature = createHmac('sha256', Buffer.from(secret.slice('whsec_'.length), 'base64'))
    .update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`)
    .digest('base64')
  expect(headers['webhook-signature']).toBe(`v1,${signature}`)

  const { text, data } = JSON.parse(body)
  expect(data.incident).toEqual((await incidents()).items[0])
  expect(text).toContain('truncated is 80% in channel = &lt;!channel&gt; &amp; @')
  expect(text).not.toMatch(/[<>]|@here/)
})

test('closing takes a case of the project or a reason, and the cause opens nothing more', async () => {
  const [{ id }] = (await incidents()).items
  const close = (body) => app.api('POST', `${INCIDENTS}/${id}/close`, body)
  expect((await close({})).body.detail).toContain('or a reason')
  expect((await close({ caseId: crypto.randomUUID() })).body.code).toBe('unknown_case')

  await addCase(app, regression.traces.at(-1).id, 'cut-off')
  const [choice] = (await app.api('GET', `${INCIDENTS}/cases?dataset=cut-off`)).body.items
  expect(choice.question).toBe(regression.traces.at(-1).input)
  const { closing } = (await close({ caseId: choice.id })).body
  expect(closing.case).toEqual({ id: choice.id, dataset: 'cut-off' })
  expect((await close({ reason: 'Again' })).status).toBe(409)

  await checkAlerts(app.context, { projectId: app.projectId, hour: regression.hour + 2 })
  await app.context.outbox.drain()
  expect(await incidents('status=closed')).toMatchObject({ open: 0, items: [{ ongoing: true }] })
  expect(receiver.requests).toHaveLength(2)

  await checkAlerts(app.context, { projectId: app.projectId, hour: regression.hour + 60 })
  expect((await incidents('status=closed')).items[0].ongoing).toBe(false)
})
