import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { caseContent } from '../../../server/contract/cases.js'
import { FORMATS } from '../../../server/features/datasets/formats/index.js'
import { PAGE_SIZE } from '../../../server/features/datasets/versions/case-pages.js'
import { fillDraft } from '../../../server/features/datasets/versions/drafts.js'
import { storeTraces, trace } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()
const DAY_MS = 86_400_000

const prisma = () => app.context.db.prisma
const linesOf = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))
const contentOf = (question, fields = {}) =>
  caseContent.parse({ input: [{ role: 'user', content: question }], answer: 'No.', ...fields })

async function newDataset() {
  const name = randomUUID()
  await app.api('POST', '/api/v1/datasets', { name })
  const { id } = await prisma().dataset.findFirstOrThrow({ where: { name } })
  const call = (method, path, body?) => app.api(method, `/api/v1/datasets/${name}${path}`, body)
  const text = async (query = '') => (await call('GET', `/export?allowEmpty=true&${query}`)).body
  return {
    id,
    name,
    call,
    text,
    freeze: async (body = {}) => (await call('POST', '/versions', body)).body,
    versions: async () => (await call('GET', '/versions')).body.versions,
    questions: async (query = '') =>
      linesOf(await text(query)).map(({ input }) => input[0].content),
    add(question, { split = 'train', ...fields } = {}) {
      const place = { datasetId: id, projectId: app.projectId, createdAt: app.clock.now() }
      return prisma().case.create({
        data: { ...place, split, content: contentOf(question, fields) },
      })
    },
  }
}

const change = ({ id }, data) => prisma().case.update({ where: { id }, data })

async function addLabelled(dataset, traceFields = {}, labelFields = {}) {
  const sent = trace(traceFields)
  await storeTraces(app, sent)
  const label = { traceId: sent.id, annotator: 'first', verdict: 'fail', ...labelFields }
  await app.api('POST', '/api/v1/labels', label)
  await dataset.call('POST', '/cases', { traceIds: [sent.id] })
}

test('the same cases give the same hash, and an unchanged set gives no new version', async () => {
  const dataset = await newDataset()
  const held = await dataset.add('还能退吗？🙂')
  const first = await dataset.freeze({ note: 'First' })
  expect(first).toMatchObject({ number: 1, caseCount: 1, erased: 0, note: 'First' })
  expect(await dataset.freeze()).toEqual(first)
  expect(await prisma().datasetVersion.count({ where: { datasetId: dataset.id } })).toBe(1)

  await change(held, { content: contentOf('Edited') })
  expect((await dataset.freeze()).hash).not.toBe(first.hash)
  await change(held, { content: held.content })
  expect(await dataset.freeze()).toMatchObject({ number: 3, hash: first.hash })
})

test('a version keeps its bytes and category names through renames and removals', async () => {
  const dataset = await newDataset()
  const { id } = (await app.api('POST', '/api/v1/categories', { name: 'Old name' })).body
  await addLabelled(dataset, {}, { categoryIds: [id] })
  const before = await dataset.text()
  expect(before).toContain('Old name')
  await dataset.freeze()

  await prisma().category.update({ where: { id }, data: { name: 'New name' } })
  expect(await dataset.text()).toContain('New name')
  await prisma().case.deleteMany({ where: { datasetId: dataset.id } })
  expect(await dataset.text('version=1')).toBe(before)
})

test('a diff and an export since a version show what was added, changed and retired', async () => {
  const dataset = await newDataset()
  await dataset.add('kept')
  const edited = await dataset.add('edited')
  const retired = await dataset.add('retired')
  await dataset.freeze()
  await change(edited, { content: contentOf('edited', { correction: 'Yes.' }) })
  await change(retired, { retired: true })
  const added = await dataset.add('added', { split: 'test' })

  const diff = (await dataset.call('GET', '/diff?from=1')).body
  expect(diff).toEqual({
    added: 1,
    changed: 1,
    removed: 1,
    cases: [
      {
        id: edited.id,
        change: 'changed',
        question: 'edited',
        fields: ['correction'],
        values: [{ field: 'correction', before: null, after: 'Yes.' }],
      },
      { id: added.id, change: 'added', question: 'added', fields: [] },
      { id: retired.id, change: 'removed', question: 'retired', fields: [] },
    ],
  })
  await dataset.freeze()
  expect((await dataset.call('GET', '/diff?from=1&to=2')).body).toEqual(diff)
  expect(await dataset.questions('version=2')).toEqual(['kept', 'edited', 'added'])
  expect(await dataset.questions('version=2&since=1')).toEqual(['edited', 'added'])
  expect(await dataset.questions('since=1&split=test')).toEqual(['added'])
  expect(await dataset.questions('since=2')).toEqual([])
})

test('quotas limit each category and segment, and later cases displace no pick', async () => {
  const dataset = await newDataset()
  const add = (question, name, plan) =>
    dataset.add(question, { categories: [{ name }], segments: { plan } })
  await add('a', 'Tone', 'free')
  await add('over the category', 'Tone', 'paid')
  await add('b', 'Facts', 'free')
  await add('over the segment', 'Tools', 'free')
  await dataset.add('in no group')
  const quotas = { perCategory: 1, perSegment: { name: 'plan', most: 2 } }
  const first = await dataset.freeze({ quotas })
  expect(await dataset.questions('version=1')).toEqual(['a', 'b', 'in no group'])

  await add('later', 'Facts', 'paid')
  expect(await dataset.freeze({ quotas })).toEqual(first)
})

test('two freezes at once of several pages make one whole version', async () => {
  const dataset = await newDataset()
  const questions = Array.from({ length: PAGE_SIZE + 1 }, (_, index) => `q${index}`)
  const place = { datasetId: dataset.id, projectId: app.projectId, createdAt: app.clock.now() }
  await prisma().case.createMany({
    data: questions.map((question) => ({ ...place, content: contentOf(question) })),
  })
  const [one, other] = await Promise.all([dataset.freeze(), dataset.freeze()])
  expect(one).toEqual(other)
  expect(await dataset.questions('version=1')).toEqual(questions)
})

test('an interrupted freeze shows no version, and a later one clears it away', async () => {
  const dataset = await newDataset()
  await dataset.add('q')
  const blank = { hash: '', caseCount: 0, note: '', author: '', createdAt: app.clock.now() }
  const draft = await prisma().datasetVersion.create({ data: { datasetId: dataset.id, ...blank } })
  await fillDraft(app.context, draft, {})
  expect(await dataset.versions()).toEqual([])
  expect((await dataset.call('GET', '/export?version=1')).status).toBe(404)

  app.clock.advance(2 * DAY_MS)
  expect((await dataset.freeze()).number).toBe(1)
  expect(await prisma().frozenCase.count({ where: { versionId: draft.id } })).toBe(0)
})

test('the list says when an erasure has taken cases out of a version', async () => {
  const dataset = await newDataset()
  await addLabelled(dataset, { userId: 'leaver', input: 'yuzu' })
  await dataset.add('stays')
  await dataset.freeze()
  await app.api('POST', '/api/v1/erasures', { userId: 'leaver', confirm: true })
  expect(await dataset.versions()).toMatchObject([{ caseCount: 2, erased: 1 }])
  expect(await dataset.questions('version=1')).toEqual(['stays'])
})

test('an export counts the cases with an image, and fine-tuning leaves them out', async () => {
  const dataset = await newDataset()
  await dataset.add('What is this? [image:not-kept]', { correction: 'A fern.' })
  await dataset.add('What is a fern?', { correction: 'A plant.' })
  const preview = async (format) =>
    (await dataset.call('GET', `/export/preview?format=${format}`)).body
  expect(await preview('jsonl')).toMatchObject({ cases: 2, withReferences: 1 })
  expect(await preview('openai')).toMatchObject({ cases: 1, leftOut: { attachments: 1 } })
  expect(JSON.stringify(await dataset.text('format=openai'))).not.toContain('image')
})

test('an export names what its format drops, and is in the audit log', async () => {
  const dataset = await newDataset()
  await dataset.add('q')
  await dataset.freeze()
  const { headers } = await dataset.call('GET', '/export?format=promptfoo&version=1')
  expect(JSON.parse(headers.get('tellback-dropped-fields'))).toEqual(FORMATS.promptfoo.drops)
  expect((await dataset.call('GET', '/export?since=9')).body.detail).toContain('no version 9')
  expect(await prisma().auditEntry.findMany({ where: { subject: dataset.name } })).toMatchObject([
    { action: 'dataset.export', detail: { format: 'promptfoo', version: 1 } },
  ])
})

test('a weekly freeze of no cases is skipped, and the audit log says so', async () => {
  const dataset = await newDataset()
  await dataset.call('PUT', '/schedule', { schedule: { weekday: 1, hour: 6, push: false } })
  app.clock.advance(8 * DAY_MS)
  await app.settle()
  const where = { action: 'dataset.freeze_skipped', subject: dataset.name }
  await expect.poll(() => prisma().auditEntry.count({ where }), { timeout: 20_000 }).toBe(1)
  expect(await dataset.versions()).toEqual([])
  await dataset.call('PUT', '/schedule', { schedule: null })
})

test('a schedule freezes once on its day, however many weeks were missed', async () => {
  const dataset = await newDataset()
  await dataset.add('q')
  const weekday = (app.clock.now().getUTCDay() + 2) % 7
  await dataset.call('PUT', '/schedule', { schedule: { weekday, hour: 6, push: true } })
  const next = async () =>
    (await prisma().dataset.findUniqueOrThrow({ where: { id: dataset.id } })).nextFreezeAt
  const first = await next()
  expect([first.getUTCDay(), first.getUTCHours()]).toEqual([weekday, 6])
  const pushes = []
  app.context.jobs.handle('push-dataset', async (_sql, entries) => void pushes.push(...entries))

  app.clock.advance(+first - +app.clock.now() - DAY_MS)
  await app.settle()
  expect(await dataset.versions()).toEqual([])

  app.clock.advance(16 * DAY_MS)
  await app.settle()
  await expect.poll(next, { timeout: 20_000 }).toEqual(new Date(+first + 21 * DAY_MS))
  await dataset.add('for next week')
  app.clock.advance(DAY_MS)
  await app.settle()
  expect(await dataset.versions()).toMatchObject([{ number: 1, author: 'schedule' }])
  expect(pushes).toEqual([{ projectId: app.projectId, name: dataset.name, version: 1 }])

  await dataset.call('PUT', '/schedule', { schedule: null })
  expect(await next()).toBeNull()
})
