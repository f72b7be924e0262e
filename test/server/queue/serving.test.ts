import { expect, test } from 'vitest'
import { event, queueOf, storeTraces, trace, unique, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()
const claim = async (fields) =>
  (await app.api('POST', '/api/v1/queue/claim', { annotator: 'first', ...fields })).body.item
const verified = (events) => app.api('POST', '/api/v1/events', { events })
const word = (n) =>
  n
    .toString(26)
    .replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])
    .padEnd(3, 'a') + 'k'
let words = 1000
const distinct = () => Array.from({ length: 8 }, () => word(++words)).join(' ')

/** Returns the ids of the first claims in an environment where `crowd` outweighs one other trace. */
async function servedFirst(crowd, send) {
  const segments = { environment: unique('env') }
  const many = Array.from({ length: 40 }, (_, n) =>
    trace({ segments, input: distinct(), ...crowd(n) }),
  )
  const [rare] = await storeTraces(app, trace({ segments, output: distinct() }), ...many)
  await send(many.flatMap(({ id }) => [vote(id), event('handoff', id)]))
  await verified([vote(rare.id)])
  await app.settle()
  const served = []
  for (let count = 0; count < 4; count++) served.push((await claim(segments)).traceId)
  return { rare: rare.id, served, segments }
}

const copy = (n) => ({
  output: `Order ${n}: refunds are possible for ninety days under our generous policy.`,
})

test('near-duplicates are spread out, counted and labelled together', async () => {
  const { rare, served, segments } = await servedFirst(copy, verified)
  expect(served.slice(0, 2)).toContain(rare)
  const listed = await queueOf(app, `environment=${segments.environment}`)
  expect(listed.at(-1).traceId).toBe(rare)
  expect((await app.api('GET', `/api/v1/review/${served[0]}`)).body.similar).toBe(39)

  const { items } = (await app.api('GET', `/api/v1/review/${served[0]}/similar`)).body
  const traceIds = [served[0], ...items.map(({ traceId }) => traceId)]
  await app.api('POST', '/api/v1/labels/together', {
    traceIds,
    annotator: 'first',
    verdict: 'fail',
  })
  expect(await queueOf(app, `environment=${segments.environment}`)).toMatchObject([
    { traceId: rare },
  ])
})

test('one conversation cannot take over the top', async () => {
  const { rare, served } = await servedFirst(
    () => ({ conversationId: 'one', output: distinct() }),
    verified,
  )
  expect(served).toContain(rare)
})

test('one unverified address cannot take over the top', async () => {
  const { rare, served } = await servedFirst(() => ({ output: distinct() }), app.feedback)
  expect(served).toContain(rare)
})

test('a dismissed item does not come back when its signal is replayed', async () => {
  const id = unique()
  await app.feedback([vote(id)])
  await app.settle()
  await app.api('POST', '/api/v1/queue/dismiss', { traceIds: [id] })
  await app.feedback([vote(id), event('handoff', id)])
  expect(await queueOf(app)).toEqual([])
})

test('a fifth of claims walk all traces in sample order, reusing labels on the way', async () => {
  const traces = Array.from({ length: 60 }, () => trace({ input: distinct(), output: distinct() }))
  await storeTraces(app, ...traces)
  await verified(traces.slice(0, 30).map(({ id }) => vote(id)))
  await app.settle()
  const lanes = []
  for (let count = 0; count < 20; count++) {
    const { traceId, lane } = await claim({})
    lanes.push(lane)
    await app.api('POST', '/api/v1/labels', { traceId, annotator: 'first', verdict: 'fail' })
  }
  expect(lanes.filter((lane) => lane === 'random')).toHaveLength(4)

  const { prisma } = app.context.db
  const sample = await prisma.sample.findMany()
  const lowest = await prisma.trace.findMany({
    where: { environment: 'production' },
    orderBy: { sampleRank: 'asc' },
    take: sample.length,
  })
  expect(new Set(sample.map(({ traceKey }) => traceKey))).toEqual(
    new Set(lowest.map(({ key }) => key)),
  )

  await app.api('POST', '/api/v1/queue/dismiss', { traceIds: traces.map(({ id }) => id) })
  let drawn = 0
  while (await claim({ lane: 'random' })) drawn += 1
  expect(drawn).toBe(40)
  expect(await prisma.sample.count()).toBe(60)
})

test('an item with no trace is served last, and takes its place when the trace comes', async () => {
  await app.context.db.prisma.item.deleteMany()
  const [late, never] = [unique(), unique()]
  const readable = await storeTraces(
    app,
    trace({ output: distinct() }),
    trace({ output: distinct() }),
  )
  await verified([late, never].flatMap((id) => [vote(id), event('handoff', id)]))
  await verified(readable.map(({ id }) => vote(id)))
  await app.settle()
  const next = async () => (await claim({ lane: 'priority' })).traceId
  const readableIds = readable.map(({ id }) => id)
  const listed = await queueOf(app)
  expect([late, never]).toContain(listed[0].traceId)
  expect(readableIds).toContain(await next())

  await storeTraces(app, trace({ id: late, output: 'Yes.' }))
  await app.settle()
  expect(await next()).toBe(late)
  expect(readableIds).toContain(await next())
  expect(await next()).toBe(never)
})
