import { afterEach, describe, expect, test } from 'vitest'
import { storeTraces, trace, unique, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()
const post = async (path, body) => (await app.api('POST', `/api/v1/${path}`, body)).body
const get = async (path) => (await app.api('GET', `/api/v1/${path}`)).body
const secondOpinions = (secondShare) => app.api('PATCH', '/api/v1/settings/review', { secondShare })
const questionsOn = async (id) =>
  (await get('queue/questions')).questions.filter(({ traceId }) => traceId === id)
afterEach(() => secondOpinions(0))

function annotatorIn(environment, annotator) {
  const send = (path, body) => post(path, { annotator, ...body })
  return {
    claim: async (fields) => (await send('queue/claim', { environment, ...fields })).item?.traceId,
    hold: async (traceId) => (await send('queue/hold', { traceIds: [traceId] })).holds[0],
    release: (traceId, fields) => send('queue/release', { traceId, ...fields }),
    label: (traceId, fields) => send('labels', { traceId, verdict: 'fail', ...fields }),
    skip: (traceId) => send('queue/release', { traceId, skip: true }),
    dismiss: (traceId) => send('queue/dismiss', { traceIds: [traceId] }),
    ask: (traceId) => send('queue/ask', { traceId, question: 'Is it ours?' }),
    undo: (undo, traceId) =>
      send(undo === 'label' ? 'labels/undo' : 'queue/take-back', { traceId, undo }),
    together: (traceIds, fields) =>
      send('labels/together', { traceIds, verdict: 'pass', ...fields }),
    read: (path) => get(`${path}annotator=${annotator}&environment=${environment}`),
  }
}

/** Each test has an environment, and so a queue, of its own. */
async function queueWith(count, fields = () => ({})) {
  const environment = unique('env')
  const traces = Array.from({ length: count }, (_, n) =>
    trace({ segments: { environment, ...fields(n) } }),
  )
  await storeTraces(app, ...traces)
  await app.feedback(traces.map(({ id }) => vote(id)))
  await app.settle()
  const [ann, bo, cy] = ['ann', 'bo', 'cy'].map((name) => annotatorIn(environment, name))
  const list = async () => (await get(`queue?environment=${environment}`)).items
  return { ids: traces.map(({ id }) => id), id: traces[0].id, ann, bo, cy, list, environment }
}

describe.each(['label', 'skip', 'dismiss', 'ask'])('undoing a step: %s', (step) => {
  test('leases the item to its annotator again, as it was', async () => {
    const { id, ann, bo, list } = await queueWith(1)
    const before = await list()
    await ann.claim()
    await ann[step](id)
    await ann.undo(step, id)
    await ann.undo(step, id)
    await app.settle()
    expect(await bo.claim()).toBeUndefined()
    expect(await bo.hold(id)).toMatchObject({ state: 'taken', holder: 'ann' })
    expect(await list()).toEqual(before)
    expect(await questionsOn(id)).toEqual([])
  })

  test('keeps a random draw in its lane, and out of the priority order', async () => {
    await storeTraces(app, trace())
    await app.settle()
    const ann = annotatorIn('production', 'ann')
    const id = await ann.claim({ lane: 'random' })
    await ann[step](id)
    await ann.undo(step, id)
    expect((await ann.hold(id)).state).toBe('yours')
    expect((await get('queue')).items).toEqual([])
    const label = await ann.label(id)
    const stored = await app.context.db.prisma.label.findUnique({ where: { id: label.id } })
    expect(stored.lane).toBe('random')
  })
})

test('an undo after a colleague was served the item names them', async () => {
  const { id, ann, bo } = await queueWith(1)
  await ann.skip(await ann.claim())
  await bo.claim()
  expect((await ann.undo('skip', id)).holds).toEqual([
    { traceId: id, state: 'taken', holder: 'bo' },
  ])
  await bo.release(id)
  expect((await ann.hold(id)).state).toBe('yours')
})

test('holds and claims at once leave one holder', async () => {
  const { id, environment } = await queueWith(1)
  const people = Array.from({ length: 12 }, (_, n) => annotatorIn(environment, `person-${n}`))
  const won = await Promise.all(
    people.map(async (one, n) => (n % 2 ? one.claim() : (await one.hold(id)).state === 'yours')),
  )
  expect(won.filter(Boolean)).toHaveLength(1)
})

test('a reserved item is served only to its annotator for a few seconds', async () => {
  const { id, ann, bo } = await queueWith(1)
  await ann.release(await ann.claim(), { reserve: true })
  expect(await bo.claim()).toBeUndefined()
  expect(await ann.claim()).toBe(id)
  await ann.release(id, { reserve: true })
  app.clock.advance(5001)
  expect(await bo.claim()).toBe(id)
})

test("a colleague's item is neither dismissed nor asked about, and their steps stand", async () => {
  const { id, ann, bo, list } = await queueWith(1)
  await ann.claim()
  expect(await bo.dismiss(id)).toEqual({ dismissed: 0, held: [id] })
  expect(await bo.ask(id)).toMatchObject({ status: 409, detail: 'ann is reviewing this item.' })
  await ann.dismiss(id)
  expect((await bo.undo('dismiss', id)).holds).toMatchObject([{ state: 'closed' }])
  expect(await list()).toEqual([])
})

test("a lead's dismissal closes a question, and its undo brings the question back", async () => {
  const { id, ann, bo: lead, list } = await queueWith(1)
  await ann.ask(await ann.claim())
  await lead.dismiss(id)
  expect(await questionsOn(id)).toEqual([])
  await lead.undo('dismiss', id)
  expect(await questionsOn(id)).toMatchObject([{ annotator: 'ann' }])
  expect(await list()).toEqual([])

  await post('queue/items', { traceIds: [id] })
  expect(await questionsOn(id)).toEqual([])
  expect(await ann.claim()).toBe(id)
})

test('a trace sent to review reaches its saved queues, with no signal too', async () => {
  const environment = unique('env')
  const { id: queue } = await post('queues', { name: unique(), filter: { words: ['zeppelin'] } })
  const traces = ['Zeppelin fares?', 'Bus fares?'].map((input) =>
    trace({ input, segments: { environment } }),
  )
  await storeTraces(app, ...traces)
  await app.settle()
  await post('queue/items', { traceIds: traces.map(({ id }) => id) })
  await app.settle()
  expect((await get(`queue?environment=${environment}&queue=${queue}`)).items).toMatchObject([
    { traceId: traces[0].id, reasons: [{ kind: 'requested' }] },
  ])
})

test('dismissing a second opinion settles the first label, until it is undone', async () => {
  await secondOpinions(1)
  const { id, ann, bo, cy } = await queueWith(1)
  await ann.label(await ann.claim())
  const waiting = async (one) => (await one.read('queue/counts?')).waiting
  expect([await waiting(ann), await waiting(bo)]).toEqual([0, 1])
  const seenByOthers = async () => (await cy.read(`labels?traceId=${id}&`)).labels

  await bo.dismiss(await bo.claim())
  expect(await seenByOthers()).toMatchObject([{ annotator: 'ann', settled: true }])
  expect((await post('queue/items', { traceIds: [id] })).labelled).toEqual([id])

  expect((await bo.undo('dismiss', id)).holds).toMatchObject([{ state: 'yours' }])
  expect(await seenByOthers()).toEqual([])
  expect((await ann.read(`labels?traceId=${id}&`)).labels).toMatchObject([{ settled: false }])
})

test('similar items are those that the annotator could be served', async () => {
  await secondOpinions(1)
  const filter = { segments: [{ name: 'channel', value: 'web' }] }
  const { id: queue } = await post('queues', { name: unique(), filter })
  const { ids, ann, bo } = await queueWith(7, (n) => ({ channel: n === 6 ? 'mail' : 'web' }))
  const [shown, labelled, skipped, held, ahead, free, outside] = ids
  await ann.label(labelled, { correction: '30 days' })
  for (const id of [shown, skipped, ahead]) await ann.hold(id)
  await ann.skip(skipped)
  await bo.hold(held)

  expect((await ann.read(`review/${shown}?queue=${queue}&`)).similar).toBe(2)
  const { items } = await ann.read(`review/${shown}/similar?queue=${queue}&`)
  expect(new Set(items.map(({ traceId }) => traceId))).toEqual(new Set([ahead, free]))
  expect(await ann.together(ids.slice(1), { queue })).toEqual({
    labelled: 2,
    leftOut: [
      { traceId: labelled, reason: 'labelled' },
      { traceId: skipped, reason: 'skipped' },
      { traceId: held, reason: 'held' },
      { traceId: outside, reason: 'outside_queue' },
    ],
  })
  const { labels } = await ann.read(`labels?traceId=${labelled}&`)
  expect(labels).toMatchObject([{ verdict: 'fail', correction: '30 days', revision: 1 }])
})

test('a refused label for several items leaves none of them leased', async () => {
  const { id, ann, bo } = await queueWith(1)
  const refused = await ann.together([id], { verdict: 'fail', categoryIds: [crypto.randomUUID()] })
  expect(refused.status).toBeGreaterThanOrEqual(400)
  expect(await bo.claim()).toBe(id)
})

test.each([0, 1])(
  'undoing the label that answered a question asks it again, with a second-opinion share of %i',
  async (share) => {
    await secondOpinions(share)
    const { id, ann, bo, cy, list } = await queueWith(1)
    await ann.claim()
    await ann.ask(id)
    await bo.label(id)
    expect(await questionsOn(id)).toEqual([])

    await bo.undo('label', id)
    expect(await questionsOn(id)).toMatchObject([{ annotator: 'ann', question: 'Is it ours?' }])
    expect(await cy.claim()).toBeUndefined()

    await ann.undo('ask', id)
    expect(await questionsOn(id)).toEqual([])
    expect(await list()).toMatchObject([{ traceId: id }])
  },
)

test('undoing a label on a dismissed item leaves it dismissed, until that is undone too', async () => {
  const { id, ann, bo, cy, list } = await queueWith(1)
  await ann.claim()
  await ann.dismiss(id)
  await bo.label(id)
  await bo.undo('label', id)
  expect(await cy.claim()).toBeUndefined()
  expect(await bo.claim()).toBeUndefined()

  await ann.undo('dismiss', id)
  expect(await list()).toMatchObject([{ traceId: id }])
})
