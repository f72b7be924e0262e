import { beforeEach, expect, test } from 'vitest'
import { storeTraces, trace } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

beforeEach(async () => {
  await app.context.db.prisma.label.deleteMany()
  await app.context.db.prisma.category.deleteMany()
  await app.api('PATCH', '/api/v1/settings/review', { secondShare: 0 })
})

async function label(note, { input = 'Hi', verdict = 'fail', categoryIds = [] } = {}) {
  const [{ id: traceId }] = await storeTraces(app, trace({ input, output: 'Hello' }))
  const body = { traceId, annotator: 'ann', verdict, note, categoryIds }
  expect((await app.api('POST', '/api/v1/labels', body)).status).toBe(200)
  return traceId
}

async function labelAll(notes) {
  const traceIds = []
  for (const note of notes) traceIds.push(await label(note))
  return traceIds
}

const groups = async () => (await app.api('GET', '/api/v1/taxonomy/suggestions')).body.groups
const groupOf = (all, traceId) => all.find(({ traceIds }) => traceIds.includes(traceId))
const category = async (name, definition = '') =>
  (await app.api('POST', '/api/v1/categories', { name, definition })).body.id
const classify = async (...notes) =>
  (await app.api('POST', '/api/v1/taxonomy/classify', { notes })).body.categoryIds

test.each([
  {
    first: ['Invented a policy', 'The policy is invented', 'Invents policies again'],
    second: ['Rude tone', 'Tone was rude and curt', 'Very rude, bad tone'],
    odd: 'Slow',
    names: [/invented/, /rude/],
  },
  {
    first: ['编造了退款政策', '政策是编造的', '又在编造政策'],
    second: ['语气生硬', '语气太生硬，不礼貌', '回复的语气很生硬'],
    odd: '超时',
    names: [/编造/, /语气/],
  },
])('groups and names notes like "$first.0", and leaves an odd one out', async (notes) => {
  const expected = [await labelAll(notes.first), await labelAll(notes.second)]
  await label(notes.odd)
  const found = await groups()
  expect(found).toHaveLength(2)
  expected.forEach((traceIds, index) => {
    const group = groupOf(found, traceIds[0])
    expect(new Set(group.traceIds)).toEqual(new Set(traceIds))
    expect(group.name).toMatch(notes.names[index])
  })
  expect(groupOf(found, expected[0][0]).sample.toSorted()).toEqual(notes.first.toSorted())
  expect(await groups()).toEqual(found)
})

test('groups by the failure, not by the topic of the trace', async () => {
  const topics = [
    'annual premium plan renewal',
    'damaged parcel courier claim',
    'hotel room late checkout',
  ]
  const invented = []
  for (const input of topics) {
    invented.push(await label(`${input}: invented facts`, { input }))
    await label(`${input}: rude tone`, { input })
  }
  const group = groupOf(await groups(), invented[0])
  expect(new Set(group.traceIds)).toEqual(new Set(invented))
  expect(group.name).toBe('invented facts')
})

test('groups only standing, unfiled notes of failed labels', async () => {
  expect(await groups()).toEqual([])
  const [withdrawn, ...kept] = await labelAll(Array(3).fill('Rude tone'))
  await label('Rude tone', { verdict: 'pass' })
  await label('Rude tone', { categoryIds: [await category('Tone')] })
  await app.api('POST', '/api/v1/labels/undo', { traceId: withdrawn, annotator: 'ann' })
  await app.api('PATCH', '/api/v1/settings/review', { secondShare: 1 })
  await label('Rude tone')
  expect((await groups()).map(({ traceIds }) => traceIds)).toEqual([kept])
})

test('classifies by definitions, by a filing just made, and never into an archived category', async () => {
  expect(await classify('Rude')).toEqual([[]])
  const facts = await category('Invented facts', 'States what no document says')
  const tone = await category('语气', '回复生硬或不礼貌')
  const best = async (...notes) => (await classify(...notes)).map(([id]) => id)
  expect(await best('invents a fact', '太生硬了', 'sarcastic')).toEqual([facts, tone, undefined])

  await label('Sarcastic reply', { categoryIds: [tone] })
  expect(await best('sarcastic')).toEqual([tone])

  await app.context.db.prisma.category.update({ where: { id: tone }, data: { archived: true } })
  expect(await classify('sarcastic', 'invented')).toEqual([[], [facts]])
})

test.each([0, 201])('refuses to classify %i notes', async (count) => {
  const reply = await app.api('POST', '/api/v1/taxonomy/classify', {
    notes: Array(count).fill('a'),
  })
  expect(reply.status).toBe(400)
})

test('a shared "is" joins no notes, and "says" or "not" names no group', async () => {
  const notesOf = {
    'Can I get a refund after many days?': [
      'Says 90 days, refund policy is 30',
      'Wrong refund window',
    ],
    'Is shipping free?': ['Shipping is not free, it is $5', 'Claims free shipping'],
  }
  const expected = []
  for (const [input, [common, rare]] of Object.entries(notesOf)) {
    const traceIds = []
    for (const note of [common, common, common, rare, rare])
      traceIds.push(await label(note, { input }))
    expected.push(traceIds)
  }
  const found = await groups()
  for (const traceIds of expected) {
    const group = groupOf(found, traceIds[0])
    expect(new Set(group.traceIds)).toEqual(new Set(traceIds))
    expect(group.name).not.toMatch(/says|claims|\bnot(,|$)/)
  }
})
