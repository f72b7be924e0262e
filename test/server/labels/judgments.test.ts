import { beforeEach, expect, test } from 'vitest'
import { rejudgeMissing } from '../../../server/features/labels/index.js'
import { storeTraces, trace, unique } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

const send = (path, body) => app.api('POST', `/api/v1/${path}`, body)
async function post(path, body) {
  const reply = await send(path, body)
  expect(reply.status, JSON.stringify(reply.body)).toBe(200)
  return reply.body
}
const get = async (path) => (await app.api('GET', `/api/v1/${path}`)).body
const secondShare = (share) => app.api('PATCH', '/api/v1/settings/review', { secondShare: share })

const newTrace = async () => (await storeTraces(app, trace()))[0].id
const newCategory = async () => (await post('categories', { name: unique('Category ') })).id
const label = (traceId, annotator, verdict, words = {}) =>
  post('labels', { traceId, annotator, verdict, ...words })
const undo = (traceId, annotator) => post('labels/undo', { traceId, annotator })
const file = ({ id }, filing) => post('taxonomy/filings', { labelIds: [id], ...filing })
const change = async (wanted) => (await post('taxonomy/changes', { change: wanted })).version
const judged = async (traceId) => (await get(`judgments?traceId=${traceId}`)).judgments[0]

/** How many failures each page puts in a category. */
async function countsOf(id) {
  const find = ({ categories }) => categories.find((category) => category.id === id)
  return [
    find(await get('categories')).labelCount,
    find(await get('taxonomy/insights')).failures,
    (await get(`labels?category=${id}`)).labels.length,
    (await get(`traces?category=${id}`)).traces.length,
  ]
}

beforeEach(async () => {
  await secondShare(0)
  await app.context.db.prisma.label.deleteMany()
})

test('a second annotator who agrees adds a correction, and loses no note, step or category', async () => {
  const steps = [{ kind: 'tool', name: 'refund' }]
  const [{ id: traceId }] = await storeTraces(app, trace({ steps }))
  const [filed, chosen] = [await newCategory(), await newCategory()]
  const words = { note: 'Invented 90 days', failingStep: 0, categoryIds: [chosen] }
  await file(await label(traceId, 'ann', 'fail', words), { add: [filed] })
  await label(traceId, 'bo', 'fail', { correction: '30 days' })

  expect(await judged(traceId)).toMatchObject({
    annotator: 'bo',
    note: 'Invented 90 days',
    correction: '30 days',
    failingStep: 0,
    categoryIds: [filed, chosen].toSorted((a, b) => a.localeCompare(b)),
  })
  expect(await countsOf(filed)).toEqual([1, 1, 1, 1])
})

test('a failure that is settled as a pass leaves its category, until that is undone', async () => {
  const [traceId, category] = [await newTrace(), await newCategory()]
  const failed = await label(traceId, 'ann', 'fail')
  await file(failed, { add: [category] })
  const passed = await label(traceId, 'bo', 'pass')
  expect(await countsOf(category)).toEqual([0, 0, 0, 0])

  await post('labels/settle', { labelId: passed.id })
  expect(await countsOf(category)).toEqual([0, 0, 0, 0])
  expect(await file(failed, { add: [category] })).toEqual({ notFailures: [failed.id] })
  await post('labels/settle', { labelId: failed.id })
  expect(await countsOf(category)).toEqual([1, 1, 1, 1])
  await post('labels/unsettle', { traceId })
  expect(await judged(traceId)).toMatchObject({ state: 'disputed', categoryIds: [] })
  expect((await send('labels/unsettle', { traceId })).status).toBe(404)
})

test('a lead is told when a colleague settled first, or the label changed', async () => {
  const traceId = await newTrace()
  const [failed, passed] = [await label(traceId, 'ann', 'fail'), await label(traceId, 'bo', 'pass')]
  await post('labels/settle', { labelId: passed.id, annotator: 'cy', was: null })
  const late = await send('labels/settle', { labelId: failed.id, was: null })
  expect([late.status, late.body.detail]).toEqual([409, 'cy settled this on pass meanwhile.'])
  await label(traceId, 'ann', 'fail', { note: 'More' })
  expect((await send('labels/settle', { labelId: failed.id, revision: 1 })).status).toBe(409)
  expect(await judged(traceId)).toMatchObject({ verdict: 'pass', settledBy: 'cy' })
})

test("no edit or undo of an annotator's touches what a lead filed or took out", async () => {
  const [traceId, filed, removed] = [await newTrace(), await newCategory(), await newCategory()]
  const first = await label(traceId, 'ann', 'fail', { categoryIds: [removed] })
  await file(first, { add: [filed], remove: [removed] })
  await label(traceId, 'ann', 'fail', { note: 'Edited', categoryIds: [] })
  expect((await judged(traceId)).categoryIds).toEqual([filed])
  await undo(traceId, 'ann')
  expect((await judged(traceId)).categoryIds).toEqual([filed])
  await undo(traceId, 'ann')
  expect(await judged(traceId)).toBeUndefined()
  await label(traceId, 'ann', 'fail')
  expect((await judged(traceId)).categoryIds).toEqual([filed])
})

test('a slip that was undone, or mended before the second label, is not a disagreement', async () => {
  for (const [index, verdict] of ['pass', 'fail', 'pass', 'fail'].entries()) {
    const traceId = await newTrace()
    const slip = verdict === 'pass' ? 'fail' : 'pass'
    if (index < 2) await label(traceId, 'ann', slip)
    if (index === 0) await undo(traceId, 'ann')
    await label(traceId, 'ann', verdict)
    if (index === 2) await label(traceId, 'bo', slip).then(() => undo(traceId, 'bo'))
    await label(traceId, 'bo', verdict)
    // Made with the other label in view.
    if (index === 3) await label(traceId, 'ann', slip)
  }
  const { pairs } = await get('team/agreement')
  expect(pairs).toMatchObject([{ shared: 4, verdict: { agreement: 1, kappa: 1 } }])
})

test('a label that awaits its second opinion is in no count or export, until the share is lowered', async () => {
  await secondShare(1)
  const [traceId, category] = [await newTrace(), await newCategory()]
  const own = await label(traceId, 'ann', 'fail', { note: 'Blind', categoryIds: [category] })
  expect(own.settled).toBe(false)
  expect(await judged(traceId)).toMatchObject({ state: 'waiting', note: null, annotator: null })
  expect(await countsOf(category)).toEqual([0, 0, 0, 0])
  expect(await get('labels/export?allowEmpty=true')).toBe('')
  expect((await app.api('DELETE', `/api/v1/categories/${category}`)).status).toBe(409)

  await secondShare(0)
  expect(await countsOf(category)).toEqual([1, 1, 1, 1])
  expect((await get('queue')).items.map((item) => item.traceId)).not.toContain(traceId)
  await secondShare(1)
  await label(traceId, 'ann', 'fail', { note: 'Revised' })
  expect(await judged(traceId)).toMatchObject({ state: 'settled', note: 'Revised' })
})

test('notes of an archived category, or of an undone starter set, are listed as unfiled', async () => {
  const archived = await newCategory()
  await label(await newTrace(), 'ann', 'fail', { categoryIds: [archived] })
  await change({ kind: 'archive', id: archived })
  const starter = { kind: 'starter', set: 'rag' }
  const version = await change(starter)
  const { id } = (await get('categories')).categories.at(-1)
  await file(await label(await newTrace(), 'ann', 'fail'), { add: [id] })
  await post('taxonomy/undo', { version })

  const unfiled = async () => (await get('judgments?category=none&verdict=fail')).judgments.length
  expect([await unfiled(), (await get('taxonomy/insights')).unfiled]).toEqual([2, 2])
  await change(starter)
  expect(await unfiled()).toBe(1)
})

test('undoing a merge finds a label that was revised meanwhile', async () => {
  const [traceId, source, targetId] = [await newTrace(), await newCategory(), await newCategory()]
  await label(traceId, 'ann', 'fail', { categoryIds: [source] })
  const version = await change({ kind: 'merge', sourceIds: [source], targetId })
  await label(traceId, 'ann', 'fail', { note: 'Reworded', categoryIds: [targetId] })
  await post('taxonomy/undo', { version })
  expect((await judged(traceId)).categoryIds).toEqual([source])
})

test('undoing a split and then a merge returns a re-sorted note to where it began', async () => {
  const [source, targetId] = [await newCategory(), await newCategory()]
  const [moved, kept] = [await newTrace(), await newTrace()]
  const labels = [await label(moved, 'ann', 'fail'), await label(kept, 'ann', 'fail')]
  for (const one of labels) await file(one, { add: [source] })
  const merge = await change({ kind: 'merge', sourceIds: [source], targetId })
  const split = await change({ kind: 'split', id: targetId, parts: [{ name: unique('Part ') }] })
  const part = (await get('categories')).categories.at(-1)
  await file(labels[0], { add: [part.id], remove: [targetId] })
  await file(labels[1], { add: [targetId] })

  for (const version of [split, merge]) await post('taxonomy/undo', { version })
  expect([await countsOf(source), await countsOf(targetId)].flat()).toEqual([
    2, 2, 2, 2, 0, 0, 0, 0,
  ])
})

test('judgments are a cache that the next start rebuilds', async () => {
  const traceId = await newTrace()
  await file(await label(traceId, 'ann', 'fail', { note: 'Wrong' }), { add: [await newCategory()] })
  const { judgment } = app.context.db.prisma
  const before = await judgment.findMany()
  await judgment.deleteMany()
  await rejudgeMissing(app.context)
  expect(await judgment.findMany()).toEqual(before)
  expect(before).toHaveLength(1)
})
