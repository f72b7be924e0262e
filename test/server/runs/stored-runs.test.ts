import { expect, test } from 'vitest'
import { runFile } from '../../../server/contract/runs.js'
import { screenProvider } from '../../../server/features/privacy/index.js'
import { saveRun } from '../../../server/features/runs/store/save-run.js'
import { DAY_MS } from '../../../server/platform/clock.js'
import { storeTraces, trace, unique, user } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { tablesHolding } from '../privacy/stored-text.js'

const app = useTestServer()
const get = async (path) => (await app.api('GET', `/api/v1/${path}`)).body
const post = async (path, body = {}) => (await app.api('POST', `/api/v1/${path}`, body)).body
const upload = (results, pins = {}) =>
  post('runs', { datasetHash: 'a1', name: unique('run'), ...pins, results })
const resultsOf = (statuses, fields = () => ({})) =>
  statuses.map((status, index) => ({ caseId: `c${index}`, status, ...fields(index) }))
const listed = async (query = '') => (await get(`runs?${query}`)).runs.map(({ id }) => id)

async function frozenDataset(name, cases) {
  await post(`datasets/${name}/cases/import`, { cases })
  const { hash } = await post(`datasets/${name}/versions`)
  const held = await get(`datasets/${name}/cases`)
  return { datasetHash: hash, ids: held.cases.map(({ id }) => id) }
}

test('the same file adds nothing, even twice at once, and deleting a run takes its results', async () => {
  const file = { datasetHash: 'same', results: resultsOf(['pass', 'error', 'fail']) }
  const [first, second] = await Promise.all([post('runs', file), post('runs', file)])
  expect([second, await post('runs', file)]).toEqual([first, first])
  expect(await app.context.db.prisma.run.count({ where: { datasetHash: 'same' } })).toBe(1)

  const { run, results } = await get(`runs/${first.id}/results`)
  expect(run).toMatchObject({ tied: false, counts: { pass: 1, fail: 1, error: 1, unchecked: 0 } })
  expect(results.map(({ status }) => status)).toEqual(['fail', 'error', 'pass'])

  await app.api('DELETE', `/api/v1/runs/${first.id}`)
  expect(await get(`runs/${first.id}/results`)).toMatchObject({ code: 'run_not_found' })
  expect(await app.context.db.prisma.runResult.count({ where: { runId: first.id } })).toBe(0)
})

test('a run of an exported working set is named by its cases', async () => {
  await post('datasets/unfrozen/cases/import', { cases: [{ input: [user('Hi')] }] })
  const [{ id: caseId }] = (await get('datasets/unfrozen/cases')).cases
  const { id } = await upload([{ caseId, status: 'pass' }])
  expect((await get(`runs/${id}/results`)).run).toMatchObject({ dataset: 'unfrozen', tied: false })
})

test('every text of a result is masked', async () => {
  const text = 'Write to kumquat@example.org'
  const checks = [{ type: 'contains', value: text, passed: false, reason: text }]
  const { id } = await upload([
    { caseId: 'c', status: 'fail', question: text, output: text, error: text, checks },
  ])
  expect((await get(`runs/${id}/results`)).results[0].output).toMatch(/^Write to \[email:/i)
  expect(await tablesHolding(app, 'kumquat')).toEqual([])
})

test('a large run is not listed until it is whole, and a failed save leaves nothing', async () => {
  const before = await listed()
  const file = runFile.parse({
    datasetHash: 'large',
    results: resultsOf(Array(600).fill('pass'), (index) => ({ output: String(index) })),
  })
  let midway = Promise.resolve(null)
  function mask(text) {
    if (text === '260') midway = listed()
    if (text === '599') throw new Error('Stopped')
    return text
  }
  const saving = { kind: 'gate', author: 'test', screenFor: async () => ({ mask }) }
  await expect(saveRun(app.context, app.projectId, file, saving)).rejects.toThrow('Stopped')
  expect(await midway).toEqual(before)
  expect(await app.context.db.prisma.run.count({ where: { datasetHash: 'large' } })).toBe(0)
})

test('a comparison pages regressions first, counts categories, and filters', async () => {
  const fields = (side) => (index) => ({
    output: `${side} ${index}`,
    categories: [index < 2 ? 'Tone' : 'Policy'],
  })
  const baseline = await upload(resultsOf(['pass', 'fail', 'pass', 'pass'], fields('old')))
  const candidate = await upload(resultsOf(['pass', 'pass', 'error', 'fail'], fields('new')))
  const compare = (query) => get(`runs/${candidate.id}/comparison?baseline=${baseline.id}&${query}`)

  const first = await compare('limit=3')
  const second = await compare(`limit=3&cursor=${first.nextCursor}`)
  expect([...first.cases, ...second.cases].map(({ change }) => change)).toEqual([
    'regression',
    'error',
    'fix',
    'still_passing',
  ])
  expect(second.nextCursor).toBeNull()
  expect(first.cases[0]).toMatchObject({
    baseline: { output: 'old 3' },
    candidate: { output: 'new 3' },
  })
  expect(first.categories).toMatchObject([
    { category: 'Policy', regressions: 1, baselinePassed: 1, candidatePassed: 0 },
    { category: 'Tone', fixes: 1 },
  ])
  expect(first.sentence).toContain('1 regressed and 1 improved')
  expect((await compare('category=Tone&change=fix')).cases).toMatchObject([{ caseId: 'c1' }])
})

test('runs that cannot be compared say why', async () => {
  const baseline = await upload(resultsOf(['pass']))
  const candidate = await upload(resultsOf(['fail']), { judgeVersion: 'j2' })
  expect(await get(`runs/${candidate.id}/comparison?baseline=${baseline.id}`)).toMatchObject({
    verdict: { differences: ['judgeVersion'] },
    sentence: expect.stringContaining('different judges'),
    cases: [],
  })
})

test('a run is tied to its version, and what every recent run passed becomes a smoke set', async () => {
  const cases = ['Steady?', 'Flaky?', 'Unchecked?'].map((text) => ({ input: [user(text)] }))
  const { datasetHash, ids } = await frozenDataset('basics', cases)
  const runWith = (second) =>
    upload(
      resultsOf(['pass', second, 'unchecked'], (index) => ({ caseId: ids[index] })),
      { datasetHash },
    )
  const first = await runWith('fail')
  expect(await get(`runs/${first.id}/smoke`)).toMatchObject({ runs: 1, cases: 0 })
  const { id } = await runWith('pass')
  const { run, results } = await get(`runs/${id}/results`)
  expect(run).toMatchObject({ tied: true, dataset: 'basics', datasetVersion: 1 })
  expect(await get(`datasets/${results[0].dataset}/cases/${ids[2]}`)).toMatchObject(cases[2])

  const proposal = await get(`runs/${id}/smoke`)
  expect(proposal).toEqual({ runs: 2, cases: 1, name: 'basics-smoke', exists: false })
  await post(`runs/${id}/smoke`, { name: proposal.name })
  expect((await get('datasets/basics-smoke/cases')).cases).toMatchObject([cases[0]])
  expect(await post(`runs/${id}/smoke`, { name: 'basics' })).toMatchObject({ status: 409 })
})

test("an erasure takes the results of the user's cases, and no upload brings them back", async () => {
  const traces = await storeTraces(app, ...[1, 2, 3].map(() => trace({ userId: 'leaver' })))
  const caseOf = ({ id }) => ({ input: [user(id)], origin: { traceId: id } })
  const { ids } = await frozenDataset('people', traces.map(caseOf))
  await app.api('DELETE', `/api/v1/datasets/people/cases/${ids[1]}`)
  const theirs = (fields) => ({ status: 'pass', output: 'quince', ...fields })
  const results = [
    theirs({ caseId: ids[0] }),
    theirs({ caseId: ids[1] }),
    theirs({ caseId: 'elsewhere', traceId: traces[0].id }),
    { caseId: 'kept', status: 'pass', output: 'medlar' },
  ]
  const earlier = await upload(results)
  expect(await tablesHolding(app, 'quince')).toEqual(['RunResult'])

  await post('erasures', { userId: 'leaver', confirm: true })
  const later = await upload([...results, theirs({ caseId: ids[2].toUpperCase() })])
  expect(await tablesHolding(app, 'quince')).toEqual([])
  const { cases } = await get(`runs/${later.id}/comparison?baseline=${earlier.id}`)
  expect(cases).toMatchObject([{ caseId: 'kept', change: 'still_passing' }])
})

test('canary runs are listed apart, and pruned after 30 days', async () => {
  const gateRuns = await listed()
  const saving = { kind: 'canary', author: 'test', screenFor: screenProvider(app.context) }
  const canary = async () => {
    const file = runFile.parse({ datasetHash: unique(), results: resultsOf(['pass']) })
    return (await saveRun(app.context, app.projectId, file, saving)).id
  }
  await canary()
  app.clock.advance(2 * DAY_MS)
  const second = await canary()
  app.clock.advance(29 * DAY_MS)
  const third = await canary()
  expect(await listed('kind=canary')).toEqual([third, second])
  expect(await listed()).toEqual(gateRuns)
})
