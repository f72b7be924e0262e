import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { promisify } from 'node:util'
import { expect, onTestFinished, test, vi } from 'vitest'
import { tellback } from '../../support/server-process.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

const call = (method, path, body?) => app.api(method, `/api/v1/${path}`, body)
const label = (traceId, fields = {}) =>
  call('POST', 'labels', { traceId, annotator: 'first', verdict: 'fail', ...fields })
const undo = (traceId) => call('POST', 'labels/undo', { traceId, annotator: 'first' })
const newCategory = async () => (await call('POST', 'categories', { name: randomUUID() })).body.id

async function labelled(fields = {}) {
  const id = randomUUID()
  await call('POST', 'traces', { traces: [{ id, input: 'Returns?', output: 'Open for 90 days.' }] })
  await label(id, fields)
  return id
}

async function newDataset() {
  const name = randomUUID()
  await call('POST', 'datasets', { name })
  const at = (method, path, body?) => call(method, `datasets/${name}${path}`, body)
  return {
    name,
    at,
    add: (...traceIds) => at('POST', '/cases', { traceIds }),
    cases: async (query = '') => (await at('GET', `/cases${query}`)).body.cases,
    summary: async () =>
      (await call('GET', 'datasets')).body.datasets.find((one) => one.name === name),
    resolve: async (action) => (await at('POST', '/cases/resolve', { action })).body,
    async exported(query = '') {
      const headers = { authorization: `Bearer ${app.secretKey}` }
      const reply = await fetch(
        `${app.url}/api/v1/datasets/${name}/export?allowEmpty=true&${query}`,
        { headers },
      )
      const lines = (await reply.text()).split('\n').filter(Boolean)
      return lines.map((line) => JSON.parse(line))
    },
  }
}

async function withCase(fields = {}) {
  const traceId = await labelled({ correction: 'Open for 30 days.', ...fields })
  const dataset = await newDataset()
  await dataset.add(traceId)
  const [{ id }] = await dataset.cases()
  return { ...dataset, traceId, edit: (edit) => dataset.at('PATCH', `/cases/${id}`, edit) }
}

async function withRule(rule) {
  const dataset = await newDataset()
  await dataset.at('PUT', '/rule', { rule })
  await app.settle()
  return dataset
}

test.each([
  [{ verdict: 'pass' }, []],
  [{ correction: 'Open for 14 days.' }, [{ type: 'not_contains', value: '90 days' }]],
])(
  'checks that %j contradicts hold the case, and a refresh does not hide it',
  async (words, left) => {
    const dataset = await withCase({ note: 'Wrong window' })
    await dataset.at('POST', '/cases/accept-checks', {})
    const before = await dataset.exported()
    await label(dataset.traceId, words)
    expect((await dataset.add(dataset.traceId)).body).toMatchObject({ refreshed: 0, onHold: 1 })
    expect(await dataset.cases('?onHold=true')).toMatchObject([{ hold: 'checks', stale: true }])
    expect(await dataset.exported()).toEqual([])

    await undo(dataset.traceId)
    expect(await dataset.exported()).toEqual(before)

    await label(dataset.traceId, words)
    expect(await dataset.resolve('follow')).toEqual({ resolved: 1, onHold: 0 })
    expect(await dataset.exported()).toMatchObject([{ ...words, checks: left }])
  },
)

test('a rubric that quotes the note follows it, and undoing a change that was followed holds nothing', async () => {
  const dataset = await withCase({ correction: undefined, note: 'Wrong widnow' })
  const [{ rubric }] = await dataset.cases()
  await dataset.edit({ checks: [{ type: 'rubric', value: rubric }] })
  const before = await dataset.exported()
  await label(dataset.traceId, { note: 'Wrong window', correction: 'Open for 30 days.' })
  const [{ checks }] = await dataset.exported()
  expect(checks[0].value).toMatch(/Wrong window$/)
  await undo(dataset.traceId)
  expect(await dataset.exported()).toEqual(before)
})

test('an edit holds the case only when the judgment changes that field', async () => {
  const dataset = await withCase()
  await dataset.edit({ correction: 'Mine' })
  await label(dataset.traceId, { correction: 'Open for 30 days.', note: 'Added' })
  expect(await dataset.exported()).toMatchObject([{ correction: 'Mine', note: 'Added' }])

  await label(dataset.traceId, { correction: 'Theirs' })
  expect(await dataset.cases()).toMatchObject([
    { hold: 'edited', conflicts: { fields: ['correction'] }, judgment: { correction: 'Theirs' } },
  ])
  expect((await dataset.add(dataset.traceId)).body.refreshed).toBe(1)
  expect(await dataset.exported()).toMatchObject([{ correction: 'Mine', note: null }])

  await label(dataset.traceId, { verdict: 'pass' })
  expect(await dataset.exported()).toEqual([])
  expect((await dataset.edit({ correction: null })).body).toMatchObject({
    hold: null,
    verdict: 'pass',
  })
})

test('straight after an undo, only earlier versions have the case, and the command names it', async () => {
  const dataset = await withCase()
  const before = await dataset.exported()
  await dataset.at('POST', '/versions', {})
  await undo(dataset.traceId)
  expect(await dataset.exported('format=openai')).toEqual([])
  expect((await dataset.at('POST', '/versions', {})).body.detail).toContain('1 on hold')
  expect(await dataset.summary()).toMatchObject({ caseCount: 0, onHold: 1 })
  expect(await dataset.exported('version=1')).toEqual(before)

  const env = { ...process.env, TELLBACK_URL: app.url, TELLBACK_SECRET_KEY: app.secretKey }
  const run = promisify(execFile)(process.execPath, [...tellback, 'export', dataset.name], { env })
  expect((await run.catch((refusal) => refusal)).stderr).toContain(
    `${before[0].id} "Returns?": its label was withdrawn`,
  )
})

test('a freeze starts again when a label is undone after its case was copied', async () => {
  const dataset = await withCase()
  const { prisma } = app.context.db
  const transact = prisma.$transaction.bind(prisma)
  const publishing = vi.spyOn(prisma, '$transaction')
  onTestFinished(() => publishing.mockRestore())
  await app.settle()
  publishing.mockImplementationOnce(async (work) => {
    await undo(dataset.traceId)
    return transact(work)
  })
  expect((await dataset.at('POST', '/versions', {})).body).toMatchObject({
    code: 'nothing_to_freeze',
  })
})

test('an old export cannot bring back a changed or withdrawn label, in any dataset', async () => {
  const dataset = await withCase()
  const other = await newDataset()
  const cases = (await dataset.exported()).map((line) => ({ ...line, stale: true }))
  await label(dataset.traceId, { correction: 'Open for 14 days.' })
  for (const target of [dataset, other]) {
    await target.at('POST', '/cases/import', { cases })
    expect(await target.exported()).toMatchObject([{ correction: 'Open for 14 days.' }])
  }
  await undo(dataset.traceId)
  await undo(dataset.traceId)
  for (const target of [dataset, other, await newDataset()]) {
    await target.at('POST', '/cases/import', { cases })
    expect(await target.cases()).toMatchObject([{ hold: 'withdrawn' }])
  }
})

test('a case that is kept as its own follows nothing, and names no annotator', async () => {
  const dataset = await withCase()
  await undo(dataset.traceId)
  expect(await dataset.resolve('follow')).toEqual({ resolved: 0, onHold: 1 })
  expect(await dataset.resolve('keep')).toEqual({ resolved: 1, onHold: 0 })
  await label(dataset.traceId, { verdict: 'pass' })
  expect(await dataset.exported()).toMatchObject([
    { verdict: 'fail', origin: { traceId: dataset.traceId, labelId: null, annotator: null } },
  ])
})

test("a rule's case leaves when a lead settles otherwise, unless somebody worked on it", async () => {
  const category = await newCategory()
  const dataset = await withRule({ verdict: 'fail', categoryIds: [category] })
  const traceIds = [
    await labelled({ categoryIds: [category] }),
    await labelled({ categoryIds: [category] }),
  ]
  await app.settle()
  const [, workedOn] = await dataset.cases()
  await dataset.at('PATCH', `/cases/${workedOn.id}`, { critical: true })

  for (const traceId of traceIds) {
    await label(traceId, { annotator: 'second', verdict: 'pass' })
    const { labels } = (await call('GET', `labels?traceId=${traceId}`)).body
    const labelId = labels.find(({ verdict }) => verdict === 'pass').id
    await call('POST', 'labels/settle', { labelId, annotator: 'lead' })
  }
  expect(await dataset.cases()).toMatchObject([{ id: workedOn.id, hold: 'unmatched' }])
  await dataset.resolve('follow')
  expect(await dataset.exported()).toMatchObject([{ verdict: 'pass', critical: true }])
})

test('a merge, saving the rule unchanged and undoing the merge leave the dataset as it was', async () => {
  const [source, target] = [await newCategory(), await newCategory()]
  await labelled({ categoryIds: [source] })
  await labelled({ categoryIds: [target] })
  const dataset = await withRule({ categoryIds: [source] })
  const before = [await dataset.summary(), await dataset.exported()]
  expect(before[1]).toHaveLength(1)

  const change = { kind: 'merge', sourceIds: [source], targetId: target }
  const { version } = (await call('POST', 'taxonomy/changes', { change })).body
  const { rule } = await dataset.summary()
  expect(rule.categoryIds).toEqual([target])
  await dataset.at('PUT', '/rule', { rule })
  await app.settle()
  await call('POST', 'taxonomy/undo', { version })
  expect([await dataset.summary(), await dataset.exported()]).toEqual(before)
})

test('a filter leaves a removed case out, and naming its trace brings it back', async () => {
  const category = await newCategory()
  const dataset = await withCase({ categoryIds: [category] })
  await dataset.at('DELETE', `/cases/${(await dataset.cases())[0].id}`)
  const { body } = await dataset.at('POST', '/cases/from-labels', { category })
  expect(body).toMatchObject({ added: 0, removed: 1 })
  expect((await dataset.add(dataset.traceId)).body.added).toBe(1)
})

test('a case on hold covers no category', async () => {
  const category = await newCategory()
  const dataset = await withCase({ categoryIds: [category] })
  const entryIn = ({ body }) => body.categories.find(({ id }) => id === category)
  await dataset.at('POST', '/cases/accept-checks', {})
  expect(entryIn(await call('GET', 'taxonomy/insights')).cases).toBe(1)
  await label(dataset.traceId, { categoryIds: [category], correction: 'Open for 14 days.' })
  expect(entryIn(await call('GET', 'taxonomy/insights')).cases).toBe(0)
  expect(entryIn(await dataset.at('GET', '/cover'))).toBeDefined()
})

test('a case that arrives with new words and the checks of the old ones is on hold', async () => {
  const dataset = await withCase({ note: 'Wrong window' })
  await dataset.at('POST', '/cases/accept-checks', {})
  const [line] = await dataset.exported()
  await label(dataset.traceId, { verdict: 'pass' })
  const other = await newDataset()
  const cases = [{ ...line, verdict: 'pass', correction: null, note: null }]
  expect((await other.at('POST', '/cases/import', { cases })).body).toMatchObject({ onHold: 1 })
  expect(await other.cases()).toMatchObject([{ conflicts: { checks: line.checks } }])
})
