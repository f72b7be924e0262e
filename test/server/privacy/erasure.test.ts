import { expect, test } from 'vitest'
import { TRACE_TABLES } from '../../../server/features/privacy/trace-tables.js'
import { traceKeyOf, userHashOf } from '../../../server/features/traces/index.js'
import { event, storeTraces, symptom, trace, turnsOf, user, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { newMember, signedInAdmin } from '../access/visitor.js'
import { storeSpans, tablesHolding } from './stored-text.js'

const app = useTestServer()
const erase = (userId) => app.api('POST', '/api/v1/erasures', { userId, confirm: true })
const audit = async (query = '') => (await app.api('GET', `/api/v1/audit?${query}`)).body

test('an erasure takes all that the preview counted, and sending it again stores nothing', async () => {
  const turns = turnsOf(
    [
      ['yuzu?', 'yuzu'],
      ['More?', 'yuzu'],
    ],
    'yuzu-chat',
  )
  turns[0].userId = 'yuzu-user'
  const { id } = turns[1]
  async function send() {
    await storeTraces(app, ...turns)
    await app.feedback([
      vote(id, 'down', { comment: 'yuzu' }),
      event('shown', 'yuzu-lost', { conversationId: 'yuzu-chat' }),
    ])
    await app.api('POST', '/api/v1/scores', {
      scores: [{ id: 's', traceId: id, name: 'n', value: 1 }],
    })
    await app.settle()
  }
  await send()
  await storeTraces(app, trace({ userId: 'other', output: 'pomelo' }))
  await app.api('POST', '/api/v1/queue/claim', { annotator: 'a' })
  await app.api('POST', '/api/v1/labels', {
    traceId: id,
    annotator: 'a',
    verdict: 'fail',
    note: 'yuzu',
  })
  await app.api('POST', '/api/v1/datasets/main/cases', { traceIds: [id] })
  const traceKey = traceKeyOf(app.projectId, 'waiting')
  await storeSpans(app, { traceKey, parts: 'yuzu' })
  await storeSpans(app, {
    traceKey,
    parts: 'yuzu',
    userHash: userHashOf(app.context.secrets, app.projectId, 'yuzu-user'),
  })

  const preview = await app.api('POST', '/api/v1/erasures/preview', { userId: 'yuzu-user' })
  expect(preview.body.counts).toEqual({
    traces: 2,
    messages: 2,
    spanBatches: 2,
    events: 2,
    scores: 1,
    signals: 1,
    items: 1,
    assignments: 1,
    labels: 1,
    cases: 1,
  })
  expect((await erase(' yuzu-user ')).body).toEqual(preview.body)
  expect(await tablesHolding(app, 'yuzu')).toEqual([])

  await send()
  await app.api('POST', '/api/v1/conversations', {
    conversations: [{ id: 'renamed', userId: 'yuzu-user', messages: [user('yuzu')] }],
  })
  expect(await tablesHolding(app, 'yuzu')).toEqual([])
  expect(await tablesHolding(app, 'pomelo')).toEqual(['Trace'])
  expect((await audit()).items).toMatchObject([
    {
      action: 'user.erase',
      actor: expect.stringMatching(/^key: (?!undefined|null)./),
      detail: preview.body.counts,
    },
  ])
})

test('every table with a trace key is on the list that erasure follows', async () => {
  const { rows } = await app.context.db.pool.query(
    `SELECT table_name AS name FROM information_schema.columns WHERE column_name = 'traceKey' AND table_name <> 'Sweep'`,
  )
  expect(rows.length).toBeGreaterThan(5)
  // The monitor removes a trace's fact itself, as it takes the trace out of the rollups.
  expect([...TRACE_TABLES.map(({ table }) => table), 'TraceFact']).toEqual(
    expect.arrayContaining(rows.map(({ name }) => name)),
  )
})

test('an erasure needs an admin, a real id and a confirmation', async () => {
  const lead = await newMember(app, await signedInAdmin(app), 'lead')
  expect((await lead.call('POST', '/api/v1/erasures', { userId: 'u', confirm: true })).status).toBe(
    403,
  )
  expect((await lead.call('GET', '/api/v1/audit')).status).toBe(403)
  expect((await erase('undefined')).body.detail).toMatch(/^userId: must be the id/)
  expect((await app.api('POST', '/api/v1/erasures', { userId: 'u' })).body.detail).toMatch(
    /^confirm:/,
  )
})

test('the audit log pages through the changes that succeeded, without their words', async () => {
  const admin = await signedInAdmin(app)
  for (const change of [{ days: 40 }, { days: 0 }, { highRiskRoutes: ['/pay'] }]) {
    await admin.call('PATCH', '/api/v1/settings/retention', change)
  }
  const first = await audit('limit=1')
  const second = await audit(`limit=1&cursor=${first.nextCursor}`)
  const entry = { actor: app.admin.email, action: 'settings.change', subject: 'retention' }
  expect([...first.items, ...second.items]).toMatchObject([
    { ...entry, detail: { highRiskRoutes: null } },
    { ...entry, detail: { days: 40 } },
  ])
})

test('an id that nothing is stored under is not reported as erased', async () => {
  await storeTraces(app, trace({ userId: 'Typed' }))
  expect((await erase('typed')).body.found).toBe(false)
  expect((await erase('Typed')).body.found).toBe(true)
})

test("feedback on an erased user's later traces goes, whether it comes before them or after", async () => {
  await storeTraces(app, trace({ userId: 'returner', conversationId: 'old-chat' }))
  await erase('returner')
  const said = (id, fields = {}) => [
    vote(id, 'down', { comment: 'feijoa', ...fields }),
    event('message', id, { text: 'feijoa', ...fields }),
    event('shown', id, { question: 'feijoa?', answer: 'feijoa', ...fields }),
  ]
  const later = (id) => trace({ id, userId: 'returner', conversationId: 'new-chat' })
  await app.feedback(said('early'))
  await app.settle()
  await storeTraces(app, later('early'), later('late'))
  await app.settle()
  await app.feedback([
    ...said('late'),
    ...said('never-1', { conversationId: 'old-chat' }),
    ...said('never-2', { conversationId: 'new-chat' }),
    vote('never-3', 'down', { voter: 'returner', comment: 'feijoa' }),
  ])
  await app.settle()
  expect(await tablesHolding(app, 'feijoa')).toEqual([])
})

test("neither a page nor an erased user's reuse of an id erases somebody else", async () => {
  const [kept] = await storeTraces(app, trace({ userId: 'stayer', conversationId: 'shared' }))
  const [nameless] = await storeTraces(app, trace())
  await storeTraces(app, trace({ userId: 'goer', conversationId: 'gone-chat' }))
  await erase('goer')
  await app.feedback([event('shown', nameless.id, { conversationId: 'gone-chat', answer: 'Hi' })])
  await storeTraces(
    app,
    { ...kept, userId: 'goer' },
    trace({ userId: 'goer', conversationId: 'shared' }),
  )
  await app.settle()
  for (const { id } of [kept, nameless]) {
    expect((await app.api('GET', `/api/v1/traces/${id}`)).status).toBe(200)
  }
})

test('a user id in a segment goes too, and values that others share stay', async () => {
  await storeTraces(
    app,
    trace({ userId: 'salak-1', segments: { account: 'of-salak-1', plan: 'rambutan' } }),
    trace({ segments: { user_id: 'salak-1' } }),
    trace({ segments: { plan: 'rambutan' } }),
  )
  await app.settle()
  const incident = {
    openedAt: app.clock.now(),
    seenAt: app.clock.now(),
    symptoms: [symptom(app.clock.now())],
  }
  await app.context.db.prisma.incident.create({
    data: { ...incident, projectId: app.projectId, explanation: { user_id: 'salak-1' } },
  })
  expect((await erase('salak-1')).body.counts.traces).toBe(2)
  await app.settle()
  expect(await tablesHolding(app, 'salak')).toEqual([])
  expect(await tablesHolding(app, 'rambutan')).toContain('SegmentValue')
})

test('labels that are saved while an erasure runs pin nothing', async () => {
  const traces = Array.from({ length: 12 }, () => trace({ userId: 'racer', output: 'jujube' }))
  await storeTraces(app, ...traces)
  await app.settle()
  const label = ({ id }) =>
    app.api('POST', '/api/v1/labels', { traceId: id, annotator: 'a', verdict: 'fail' })
  const replies = await Promise.all([
    ...traces.slice(0, 6).map(label),
    erase('racer'),
    ...traces.slice(6).map(label),
  ])
  expect(replies.filter(({ status }) => status >= 500)).toEqual([])
  await app.settle()
  expect(await tablesHolding(app, 'jujube')).toEqual([])
})
