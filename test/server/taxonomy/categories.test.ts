import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

const create = (name, definition = '') =>
  app.api('POST', '/api/v1/categories', { name, definition })
const file = (filing) => app.api('POST', '/api/v1/taxonomy/filings', filing)
const list = async () => (await app.api('GET', '/api/v1/categories')).body.categories
const find = async (id) => (await list()).find((category) => category.id === id)

async function failedLabel() {
  const label = { traceId: randomUUID(), annotator: 'a', verdict: 'fail', note: 'Wrong fee' }
  const traces = [{ id: label.traceId, input: 'Q', output: 'A' }]
  await app.api('POST', '/api/v1/traces', { traces })
  return (await app.api('POST', '/api/v1/labels', label)).body.id
}

test('lists categories in the order that they were made, whatever their names', async () => {
  const names = ['Zone mix-up', 'tone: rude, "curt"', '编造政策']
  for (const name of names) await create(name, `About ${name}`)
  expect((await list()).slice(-3)).toMatchObject(
    names.map((name) => ({ name, definition: `About ${name}`, labelCount: 0 })),
  )
})

test.each(['Invented policy', ' invented  POLICY '])('refuses %j as a duplicate', async (name) => {
  await create('Invented policy')
  expect(await create(name)).toMatchObject({
    status: 409,
    body: { code: 'category_exists', detail: 'A category named "Invented policy" already exists.' },
  })
})

test('makes one category when several people send its name at once', async () => {
  const replies = await Promise.all(['Slow', 'slow', 'SLOW'].map((name) => create(name)))
  expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409, 409])
})

test('an edit changes only the fields sent, and cannot take a name in use', async () => {
  await create('Taken')
  const { id } = (await create('stale price', 'Quotes an old price')).body
  const edit = (change) =>
    app.api('POST', '/api/v1/taxonomy/changes', { change: { kind: 'edit', id, ...change } })

  await edit({ name: 'Stale price' })
  expect(await find(id)).toMatchObject({ name: 'Stale price', definition: 'Quotes an old price' })
  await edit({ definition: '' })
  expect((await edit({ name: 'taken' })).status).toBe(409)
  expect(await find(id)).toMatchObject({ name: 'Stale price', definition: '' })
})

test('files notes once each, moves them and takes them out', async () => {
  const from = (await create('From')).body.id
  const to = (await create('To')).body.id
  const labelIds = [await failedLabel(), await failedLabel()]
  const counts = async () => [(await find(from)).labelCount, (await find(to)).labelCount]

  await file({ labelIds, add: [from] })
  await file({ labelIds, add: [from] })
  expect(await counts()).toEqual([2, 0])
  await file({ labelIds: [labelIds[0]], add: [to], remove: [from] })
  expect(await counts()).toEqual([1, 1])
  await file({ labelIds, remove: [from, to] })
  expect(await counts()).toEqual([0, 0])
})

test('deletes a category only when no note is filed under it', async () => {
  const { id } = (await create('Short-lived')).body
  const labelIds = [await failedLabel()]
  const remove = () => app.api('DELETE', `/api/v1/categories/${id}`)

  await file({ labelIds, add: [id] })
  expect(await remove()).toMatchObject({ status: 409, body: { code: 'category_in_use' } })
  await file({ labelIds, remove: [id] })
  expect((await remove()).status).toBe(200)
  expect((await remove()).status).toBe(404)
})

test("cannot see, change or file under another project's category", async () => {
  const { prisma } = app.context.db
  const data = { projectId: app.projectId + 1, name: 'Theirs', definition: '' }
  const { id } = await prisma.category.create({ data: { ...data, createdAt: app.clock.now() } })

  expect(await find(id)).toBeUndefined()
  expect(
    (await app.api('POST', '/api/v1/taxonomy/changes', { change: { kind: 'archive', id } })).status,
  ).toBe(404)
  expect((await app.api('DELETE', `/api/v1/categories/${id}`)).status).toBe(404)
  expect((await file({ labelIds: [await failedLabel()], add: [id] })).status).toBe(422)
  expect(await prisma.filing.count({ where: { categoryId: id } })).toBe(0)
})
