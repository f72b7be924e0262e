import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { event, queueOf, storeTraces, trace, unique, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()
const label = (traceId, fields = {}) =>
  app.api('POST', '/api/v1/labels', { traceId, annotator: 'first', verdict: 'fail', ...fields })
const labelsOf = async (id) => (await app.api('GET', `/api/v1/labels?traceId=${id}`)).body.labels
const revisionsOf = (labelId) =>
  app.context.db.prisma.labelRevision.findMany({ where: { labelId }, orderBy: { revision: 'asc' } })

test('a labelled trace leaves the queue, and later signals do not bring it back', async () => {
  const [queued, quiet] = await storeTraces(app, trace(), trace())
  await app.feedback([vote(queued.id)])
  expect(await queueOf(app)).toHaveLength(1)
  await label(queued.id)
  await label(quiet.id)
  await app.feedback([event('handoff', queued.id), vote(quiet.id)])
  expect(await queueOf(app)).toEqual([])
})

test('revisions are kept with the text that each one judged', async () => {
  const [{ id }] = await storeTraces(app, trace({ output: 'first answer' }))
  await Promise.all([label(id, { note: 'wrong' }), label(id, { note: 'wrong' })])
  await storeTraces(app, trace({ id, output: 'second answer' }))
  const { body } = await label(id, { verdict: 'pass' })
  expect(body).toMatchObject({ revision: 2, verdict: 'pass', note: null, settled: true })
  expect(await revisionsOf(body.id)).toMatchObject([
    { note: 'wrong', pinned: { answer: 'first answer' } },
    { note: null, pinned: { answer: 'second answer' } },
  ])
})

test('a revision keeps the categories that it does not mention', async () => {
  const [{ id }] = await storeTraces(app, trace())
  const category = (await app.api('POST', '/api/v1/categories', { name: 'Invented policy' })).body
  await label(id, { categoryIds: [category.id] })
  expect((await label(id, { note: 'better words' })).body.categoryIds).toEqual([category.id])
  expect((await label(id, { categoryIds: [] })).body.categoryIds).toEqual([])
})

test('one label is settled while annotators agree, and none while they do not', async () => {
  const [{ id }] = await storeTraces(app, trace())
  const settled = async () => (await labelsOf(id)).filter((one) => one.settled).length
  await Promise.all([label(id), label(id, { annotator: 'second' })])
  expect(await settled()).toBe(1)
  await label(id, { annotator: 'second', verdict: 'pass' })
  expect(await settled()).toBe(0)
  await label(id, { verdict: 'pass' })
  expect(await settled()).toBe(1)
})

test('an unknown trace or category is named, and nothing is saved', async () => {
  const [{ id }] = await storeTraces(app, trace())
  await app.feedback([vote(id)])
  expect((await label(unique())).status).toBe(404)
  expect((await label(id, { categoryIds: [randomUUID()] })).body.code).toBe('unknown_category')
  expect(await labelsOf(id)).toEqual([])
  expect((await queueOf(app)).map(({ traceId }) => traceId)).toContain(id)
})

test("a listed label has the start of its trace's question", async () => {
  const [{ id }] = await storeTraces(app, trace({ input: 'Why? '.repeat(100) }))
  await label(id)
  expect(await labelsOf(id)).toMatchObject([{ question: 'Why? '.repeat(24) }])
})
