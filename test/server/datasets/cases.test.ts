import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { evalCase } from '../../../server/contract/cases.js'
import { tellback } from '../../support/server-process.js'
import { useTestServer } from '../../support/use-server.js'
import { newMember, signedInAdmin } from '../access/visitor.js'

const app = useTestServer()

const at = (name) => `/api/v1/datasets/${encodeURIComponent(name)}`
const add = (name, ...traceIds) => app.api('POST', `${at(name)}/cases`, { traceIds })
const casesOf = async (name) => (await app.api('GET', `${at(name)}/cases`)).body.cases
const datasets = async () => (await app.api('GET', '/api/v1/datasets')).body.datasets
const newCategory = async (name) => (await app.api('POST', '/api/v1/categories', { name })).body.id

function download(name, format = 'jsonl') {
  const headers = { authorization: `Bearer ${app.secretKey}` }
  return fetch(`${app.url}${at(name)}/export?format=${format}&allowEmpty=true`, { headers })
}

async function exported(name, format = 'jsonl') {
  const lines = (await (await download(name, format)).text()).split('\n').slice(0, -1)
  return lines.map((line) => JSON.parse(line))
}

function sendTrace(id, fields = {}) {
  const trace = { id, input: 'How long can I return it?', output: '90 days.', ...fields }
  return app.api('POST', '/api/v1/traces', { traces: [trace] })
}

function reportHandoff(traceId) {
  return app.feedback([{ id: 'e1', type: 'handoff', traceId }])
}

async function label(traceId, fields = {}) {
  const sent = { traceId, annotator: 'first', verdict: 'fail', ...fields }
  return (await app.api('POST', '/api/v1/labels', sent)).body
}

async function labelledTrace(fields = {}) {
  const id = randomUUID()
  await sendTrace(id)
  await label(id, fields)
  return id
}

test('a case holds a replayable input, the evidence, the judgement and its origin', async () => {
  const id = '4BF92F35-77B3-4DA6-A3CE-929D0E0E4736'
  const call = { id: 'c1', type: 'function', function: { name: 'order', arguments: '{"n":7}' } }
  const input = [
    { role: 'system', content: 'You help shoppers.' },
    { role: 'user', content: 'Find order 7' },
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', content: 'delivered', tool_call_id: 'c1' },
    { role: 'assistant', content: 'It was delivered.' },
    { role: 'user', content: '还能退吗？🙂' },
  ]
  const documents = [{ id: 'returns', score: 0, content: 'Returns: 30 days' }]
  const steps = [
    { kind: 'retrieval', name: 'search', documents },
    { kind: 'tool', name: 'refund', input: '{}', error: 'timed out' },
  ]
  await sendTrace(id, { input, steps, conversationId: 'c', model: 'm', segments: { route: 'web' } })
  const categoryId = await newCategory('Invented policy')
  const otherSpelling = id.replaceAll('-', '').toLowerCase()
  await label(otherSpelling, {
    note: 'It is 30',
    correction: '30 days.',
    categoryIds: [categoryId],
  })

  await add('whole', otherSpelling)
  expect(await exported('whole')).toEqual([
    {
      id: expect.any(String),
      verdict: 'fail',
      input,
      rootInput: null,
      tools: null,
      highlights: [],
      checks: [],
      critical: false,
      split: expect.any(String),
      retired: false,
      toolResults: [{ name: 'refund', arguments: '{}', result: null, error: 'timed out' }],
      documents,
      answer: '90 days.',
      correction: '30 days.',
      note: 'It is 30',
      segments: { route: 'web' },
      origin: {
        traceId: id,
        conversationId: 'c',
        model: 'm',
        annotator: 'first',
        labelId: expect.any(Number),
        taxonomyVersion: 0,
      },
      categories: [{ id: categoryId, name: 'Invented policy', definition: '' }],
      stale: false,
    },
  ])
})

test('a repeat adds nothing, in one request or in several at once', async () => {
  const id = await labelledTrace({ verdict: 'pass' })
  const replies = await Promise.all([add('twice', id, id.toUpperCase()), add('twice', id)])
  expect(replies.map(({ body }) => body)).toEqual(
    expect.arrayContaining([
      { added: 1, refreshed: 0, unchanged: 0 },
      { added: 0, refreshed: 0, unchanged: 1 },
    ]),
  )
  expect(await datasets()).toContainEqual({
    name: 'twice',
    caseCount: 1,
    onHold: 0,
    rule: null,
    schedule: null,
  })
})

test('names the traces that cannot be cases, and adds nothing', async () => {
  const good = await labelledTrace()
  await sendTrace('unlabelled')
  await reportHandoff('late')
  await label('late')

  expect(await add('refused', good, 'unlabelled')).toMatchObject({
    status: 422,
    body: { detail: 'These traces have no settled label: unlabelled. Nothing was added.' },
  })
  expect(await add('refused', good, 'late')).toMatchObject({
    status: 422,
    body: { code: 'trace_not_arrived', detail: expect.stringContaining(': late.') },
  })
  expect((await download('refused')).status).toBe(404)

  await sendTrace('late')
  expect((await add('refused', good, 'late')).body.added).toBe(2)
})

test('keeps the answer that was judged when the trace is replaced', async () => {
  const id = await labelledTrace()
  await sendTrace(id, { output: 'Something else' })
  await add('pinned', id)
  expect(await casesOf('pinned')).toMatchObject([{ answer: '90 days.' }])
})

test('shows a category filed after adding, without going stale', async () => {
  await sendTrace('filed-later')
  const labelIds = [(await label('filed-later')).id]
  await add('live', 'filed-later')
  await app.api('POST', '/api/v1/taxonomy/filings', { labelIds, add: [await newCategory('Late')] })
  expect(await exported('live')).toMatchObject([{ categories: [{ name: 'Late' }], stale: false }])
})

test('a case follows its revised label by itself', async () => {
  const traceId = await labelledTrace({ note: 'Old' })
  await add('revised', traceId)
  const [before] = await exported('revised')
  await label(traceId, { note: 'New' })
  expect(await exported('revised')).toMatchObject([{ id: before.id, note: 'New', stale: false }])
  expect((await add('revised', traceId)).body).toEqual({ added: 0, refreshed: 0, unchanged: 1 })
})

test('a case is on hold, and cannot be refreshed, while annotators disagree', async () => {
  const traceId = await labelledTrace()
  await add('disputed', traceId)
  await label(traceId, { annotator: 'second', verdict: 'pass' })
  expect(await casesOf('disputed')).toMatchObject([{ verdict: 'fail', stale: true }])
  expect((await add('disputed', traceId)).status).toBe(422)
})

test('adds matching labels in batches, and lists and exports them across pages', async () => {
  const category = await newCategory('Many')
  const ids = Array.from({ length: 105 }, (_, index) => `many-${index}`)
  const traces = ids.map((id) => ({ id, input: 'Q', output: 'A' }))
  await app.api('POST', '/api/v1/traces', { traces })
  await reportHandoff('never-came')
  for (const id of [...ids, 'never-came']) await label(id, { categoryIds: [category] })
  await labelledTrace({ verdict: 'pass', categoryIds: [category] })
  await labelledTrace()

  const batch = async (cursor?) => {
    const filter = { verdict: 'fail', category, cursor }
    return (await app.api('POST', `${at('many')}/cases/from-labels`, filter)).body
  }
  const first = await batch()
  expect(first.added).toBe(100)
  expect(await batch(first.nextCursor)).toMatchObject({
    added: 5,
    missingTraceIds: ['never-came'],
    nextCursor: null,
  })

  const { body: page } = await app.api('GET', `${at('many')}/cases?limit=60`)
  const { body: rest } = await app.api('GET', `${at('many')}/cases?cursor=${page.nextCursor}`)
  const listed = [...page.cases, ...rest.cases]
  expect(listed.map(({ origin }) => origin.traceId)).toEqual(ids)
  expect(await exported('many')).toEqual(listed.map((view) => evalCase.parse(view)))
  expect(await (await download('many')).text()).toBe(await (await download('many')).text())
})

test('refuses a misspelt filter, a bad cursor and an unknown format', async () => {
  await add('strict', await labelledTrace())
  const replies = await Promise.all([
    app.api('POST', `${at('strict')}/cases/from-labels`, { categoryId: randomUUID() }),
    app.api('GET', `${at('strict')}/cases?cursor=9999999999`),
    download('strict', 'xlsx'),
  ])
  expect(replies.map(({ status }) => status)).toEqual([400, 400, 400])
})

test('removes a case only from its own dataset, and deletes a dataset', async () => {
  const traceId = await labelledTrace()
  await Promise.all([add('left', traceId), add('right', traceId)])
  const [{ id }] = await casesOf('left')

  expect((await app.api('DELETE', `${at('right')}/cases/${id}`)).status).toBe(404)
  await app.api('DELETE', `${at('left')}/cases/${id}`)
  expect([await exported('left'), await exported('right')]).toMatchObject([[], [{}]])
  await app.api('DELETE', at('right'))
  expect((await download('right')).status).toBe(404)
})

test.each([
  ['../a "b"; c/d', 'filename=a-b-c-d.jsonl'],
  ['退款', "filename*=UTF-8''%E9%80%80%E6%AC%BE.jsonl"],
  ['🙂', 'filename=dataset.jsonl'],
])('downloads the dataset %j under a safe file name', async (name, disposition) => {
  await app.api('POST', '/api/v1/datasets', { name })
  expect((await app.api('POST', '/api/v1/datasets', { name })).status).toBe(409)
  expect((await download(name)).headers.get('content-disposition')).toContain(disposition)
})

test('an annotator can add a labelled trace to a dataset, and only a lead can export it', async () => {
  const traceIds = [await labelledTrace()]
  const admin = await signedInAdmin(app)
  async function statusesFor(role) {
    const member = await newMember(app, admin, role)
    const added = await member.call('POST', `${at('guarded')}/cases`, { traceIds })
    return [added.status, (await member.call('GET', `${at('guarded')}/export`)).status]
  }
  expect(await statusesFor('lead')).toEqual([200, 200])
  expect(await statusesFor('annotator')).toEqual([200, 403])
})

test('the command saves the export, and keeps the file when the server refuses', async () => {
  await add('by command', await labelledTrace())
  const folder = await mkdtemp(join(tmpdir(), 'tellback-test-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  const file = join(folder, 'tests.jsonl')
  const env = { ...process.env, TELLBACK_URL: app.url, TELLBACK_SECRET_KEY: app.secretKey }
  const command = [...tellback, 'export', '--format', 'promptfoo']
  const run = (name) =>
    promisify(execFile)(process.execPath, [...command, name, '--output', file], { env })

  await run('by command')
  await expect(run('absent')).rejects.toThrow('There is no dataset named "absent".')
  expect(await readFile(file, 'utf8')).toBe(
    await (await download('by command', 'promptfoo')).text(),
  )
})
