import { randomUUID } from 'node:crypto'
import { expect, onTestFinished, test, vi } from 'vitest'
import { importCaseFile } from '../../../server/cli/import-cases.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

const call = (method, path, body?) => app.api(method, `/api/v1/${path}`, body)
const add = (name, ...traceIds) => call('POST', `datasets/${name}/cases`, { traceIds })
const bring = (name, cases) => call('POST', `datasets/${name}/cases/import`, { cases })
const edit = (name, id, fields) => call('PATCH', `datasets/${name}/cases/${id}`, fields)
const casesOf = async (name, query = '') =>
  (await call('GET', `datasets/${name}/cases?limit=500${query}`)).body.cases
const newCategory = async (name) => (await call('POST', 'categories', { name })).body.id
const asks = (content, fields = {}) => ({ input: [{ role: 'user', content }], ...fields })
const send = (id, fields = {}) =>
  call('POST', 'traces', {
    traces: [{ id, input: 'Can I return it?', output: '🙂 Within 90 days.', ...fields }],
  })
const label = (traceId, fields = {}) =>
  call('POST', 'labels', { traceId, annotator: 'first', verdict: 'fail', ...fields })

async function labelled(fields = {}, trace = {}) {
  const id = randomUUID()
  await send(id, trace)
  await label(id, fields)
  return id
}

function holds(name, traceIds) {
  const read = async () => (await casesOf(name)).map(({ origin }) => origin.traceId)
  return expect.poll(read, { timeout: 15_000 }).toEqual(traceIds)
}

test('a case takes the new label and keeps its checks and cuts', async () => {
  const input = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Returns?' },
  ]
  const id = await labelled({ highlights: [{ start: 9, end: 16 }] }, { input })
  await add('refresh', id)
  const [made] = await casesOf('refresh')
  expect(made).toMatchObject({ highlights: ['90 days'], weak: false, checks: [] })
  const checks = [{ type: 'not_contains', value: '90 days' }]
  await edit('refresh', made.id, { input: input.slice(1), checks })

  await label(id, { correction: '30 days.' })
  expect(await casesOf('refresh')).toMatchObject([
    {
      id: made.id,
      stale: false,
      correction: '30 days.',
      input: input.slice(1),
      checks,
    },
  ])
})

test.each([
  [{ checks: [{ type: 'pattern', value: '(?=a)' }] }, /checks\[0\].*RE2/],
  [{ checks: [{ type: 'json_schema', value: '{type' }] }, /must be a JSON object/],
  [{ corection: 'x' }, /no field "corection"/],
  [{ input: 'hi' }, /^input:/],
])('the edit %j is refused with its cause', async (fields, cause) => {
  await bring('refusals', [asks('Hello')])
  const before = await casesOf('refusals')
  expect((await edit('refusals', before[0].id, fields)).body.detail).toMatch(cause)
  expect(await casesOf('refusals')).toEqual(before)
})

test('a rule adds old, new and late matches, and never brings a case back', async () => {
  const categoryIds = [await newCategory('Ruled')]
  const old = [await labelled({ categoryIds }), await labelled({ categoryIds })]
  await labelled({ categoryIds, verdict: 'pass' })
  const unfiled = await labelled()
  await app.feedback([{ id: 'e1', type: 'handoff', traceId: 'late' }])
  await label('late', { categoryIds })
  await call('POST', 'datasets', { name: 'ruled' })
  const setRule = () =>
    call('PUT', 'datasets/ruled/rule', { rule: { verdict: 'fail', categoryIds } })
  await setRule()
  await holds('ruled', old)

  const [retired, removed] = await casesOf('ruled')
  await edit('ruled', retired.id, { retired: true })
  await call('DELETE', `datasets/ruled/cases/${removed.id}`)
  await setRule()
  await label(unfiled, { categoryIds })
  await holds('ruled', [unfiled])
  await send('late')
  await holds('ruled', [unfiled, 'late'])
  expect(await casesOf('ruled', '&retired=true')).toMatchObject([{ id: retired.id }])
})

test('cases import back whole, once, and erasure reaches the copies', async () => {
  const categoryIds = [await newCategory('tone: rude, "curt"')]
  await add('source', await labelled({ categoryIds, note: '不对' }, { userId: 'leaving' }))
  const cases = await casesOf('source')
  expect((await bring('source', cases)).body).toMatchObject({ unchanged: 1 })
  expect((await bring('copy', cases)).body).toMatchObject({ added: 1 })
  expect((await bring('copy', cases)).body).toMatchObject({ unchanged: 1 })
  expect(await casesOf('copy')).toEqual([{ ...cases[0], id: expect.any(String) }])

  await call('POST', 'erasures', { userId: 'leaving', confirm: true })
  expect(await casesOf('copy')).toEqual([])
  expect((await bring('copy', cases)).body.code).toBe('trace_erased')
})

test('splits are about 70, 15 and 15, and never divide a conversation', async () => {
  const turns = (text, fields = {}) =>
    Array.from({ length: 400 }, (_, n) =>
      asks(text, { origin: { conversationId: `c${n}` }, ...fields }),
    )
  await bring('first-turns', turns('Hello'))
  await bring('later-turns', turns('And then?', { split: 'dev' }))
  const splits = (await casesOf('first-turns')).map(({ split }) => split)
  expect((await casesOf('later-turns')).map(({ split }) => split)).toEqual(splits)
  for (const [name, share] of Object.entries({ train: 0.7, dev: 0.15, test: 0.15 })) {
    expect(splits.filter((split) => split === name).length / 400).toBeCloseTo(share, 1)
  }
})

test('near-duplicates and placeholders are pointed out', async () => {
  const answer = 'Your parcel left our warehouse and arrives tomorrow.'
  await bring('alike', [
    asks('Where is order 17?', { answer }),
    asks('Reset the password of [email:0a1b2c]', { answer: 'Open settings.' }),
    asks('Where is my order 9921', { answer }),
  ])
  const [first, other, second] = await casesOf('alike')
  expect(other.placeholders).toEqual(['[email:0a1b2c]'])
  expect((await call('GET', 'datasets/alike/duplicates')).body.groups).toMatchObject([
    [{ id: first.id, question: 'Where is order 17?' }, { id: second.id }],
  ])
})

test('varied labels are proposed for a category until it has a case', async () => {
  const categoryIds = [await newCategory('Uncovered')]
  const odd = await labelled({ categoryIds }, { input: 'Gift wrapping prices' })
  for (let count = 0; count < 3; count++) await labelled({ categoryIds })
  await call('POST', 'datasets', { name: 'cover' })
  const gap = async () =>
    (await call('GET', 'datasets/cover/cover')).body.categories.find(
      ({ name }) => name === 'Uncovered',
    )
  expect((await gap()).proposals).toMatchObject([
    { question: 'Can I return it?' },
    { traceId: odd },
  ])
  await add('cover', odd)
  expect(await gap()).toBeUndefined()
})

test('a file saved on Windows imports, and a garbled one imports nothing', async () => {
  onTestFinished(() => void vi.unstubAllEnvs())
  vi.stubEnv('TELLBACK_URL', app.url)
  vi.stubEnv('TELLBACK_SECRET_KEY', app.secretKey)
  const run = (bytes) =>
    importCaseFile(new File([bytes], 'cases.jsonl'), 'file', { encoding: 'utf-8' })
  const line = JSON.stringify(asks('能退吗？'))
  await expect(run(`${line}\n{"input":`)).rejects.toThrow('Line 2 is not JSON')
  await expect(run(Buffer.from([0xc4, 0xdc, 0xcd]))).rejects.toThrow('utf-8')
  expect(await run(`\uFEFF${line}\r\n\r\n`)).toContain('added: 1')
  expect(await casesOf('file')).toMatchObject([asks('能退吗？')])
})
