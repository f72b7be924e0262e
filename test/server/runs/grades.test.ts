import { expect, test } from 'vitest'
import { datasetHashOf, gradeAnswer } from '../../../server/features/datasets/index.js'
import { storeTraces, trace, unique, user } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { tablesHolding } from '../privacy/stored-text.js'

const app = useTestServer()
const call = async (method, path, body?) => (await app.api(method, `/api/v1/${path}`, body)).body
const get = (path) => call('GET', path)

async function setUp(fields = {}) {
  const dataset = `datasets/${unique('set')}`
  const cases = [{ input: [user('Refund?')], answer: '90 days', correction: '30 days', ...fields }]
  await call('POST', `${dataset}/cases/import`, { cases })
  const [{ id: caseId }] = (await get(`${dataset}/cases`)).cases
  async function upload(result = {}) {
    const results = [{ caseId, status: 'unchecked', output: 'A month', ...result }]
    const { id } = await call('POST', 'runs', { datasetHash: 'a', name: unique('run'), results })
    return {
      id,
      grade: (verdict, more = {}) => call('PUT', `runs/${id}/grades`, { caseId, verdict, ...more }),
      result: async () => (await get(`runs/${id}/results`)).results[0],
    }
  }
  async function exported(query = '') {
    const line = await get(`${dataset}/export?format=jsonl&${query}`)
    return typeof line === 'string' ? JSON.parse(line) : line
  }
  return { dataset, caseId, upload, exported }
}

test('every run with the same reply follows a grade and its undo', async () => {
  const { upload, exported } = await setUp()
  const baseline = await upload({ status: 'pass', output: '30 days' })
  const judged = await upload({ status: 'pass', gradedBy: 'judge' })
  const unchecked = await upload({ output: 'A  month ' })
  const acting = await upload({ toolCalls: [{ name: 'refund' }] })
  const { grade } = await unchecked.grade('fail')

  expect(await judged.result()).toMatchObject({ status: 'fail', uploaded: { status: 'pass' } })
  expect(await acting.result()).toMatchObject({ status: 'unchecked' })
  expect(await get(`runs/${judged.id}/comparison?baseline=${baseline.id}`)).toMatchObject({
    verdict: { regressions: 1 },
    candidate: { counts: { pass: 0, fail: 1 }, agreement: { compared: 1, agreed: 0 } },
  })
  expect((await get('runs')).runs[1].counts).toMatchObject({ fail: 1, unchecked: 0 })
  const inCi = await upload(await gradeAnswer(await exported(), { text: 'A month', toolCalls: [] }))
  expect(await inCi.result()).toMatchObject({ uploaded: { status: 'fail', gradedBy: 'people' } })

  await call('DELETE', `runs/${unchecked.id}`)
  expect(await judged.grade('pass')).toMatchObject({ status: 409, current: { grade } })
  await judged.grade(null, { was: { grade } })
  expect(await judged.result()).toMatchObject({ status: 'pass', gradedBy: 'judge' })
  expect(await inCi.result()).toMatchObject({ status: 'unchecked' })
  expect(await get(`runs/${inCi.id}/grading`)).toMatchObject({ total: 1 })
})

test('grades reach versions and imports, and change no dataset hash', async () => {
  const { dataset, upload, exported } = await setUp()
  const freeze = () => call('POST', `${dataset}/versions`, {})
  const { hash } = await freeze()
  const before = await exported()
  await (await upload()).grade('pass')
  const after = await exported()
  expect(after.grades).toMatchObject([{ text: 'A month', verdict: 'pass' }])
  expect(datasetHashOf([after])).toBe(hash)
  expect(await exported('version=1&grades=frozen')).toEqual(before)
  expect(await exported('version=1')).toEqual(after)
  expect([await freeze(), await freeze()]).toMatchObject(Array(2).fill({ number: 2, hash }))

  await call('POST', `${dataset}/cases/import`, { cases: [before] })
  expect(await exported()).toEqual(after)
  await call('POST', 'datasets/copy/cases/import', { cases: [after] })
  expect((await get('datasets/copy/cases')).cases[0].grades).toEqual(after.grades)
})

test('a grade counts only while the answer that it was given against is approved', async () => {
  const { dataset, caseId, upload, exported } = await setUp()
  const run = await upload()
  const against = (await get(`runs/${run.id}/grading`)).items[0].case.standard
  await run.grade('pass', { against })
  await call('PATCH', `${dataset}/cases/${caseId}`, { correction: '14 days' })
  expect((await exported()).grades).toBeUndefined()
  expect(await run.result()).toMatchObject({ status: 'unchecked' })
  expect(await run.grade('pass', { against })).toMatchObject({ code: 'case_changed' })
  await call('PATCH', `${dataset}/cases/${caseId}`, { correction: '30 days' })
  expect(await run.result()).toMatchObject({ status: 'pass' })

  await call('DELETE', `${dataset}/cases/${caseId}`)
  expect(await run.grade('fail')).toMatchObject({ code: 'case_not_found' })
  expect((await get(`runs/${run.id}/grading`)).items).toMatchObject([{ case: null }])
})

test('a pass does not cover other attempts, a crash cannot be graded, and grades are bounded', async () => {
  const grades = Array.from({ length: 100 }, (_, at) => ({
    text: `${at}`,
    verdict: 'fail',
    by: 'a',
  }))
  const { upload, exported } = await setUp({ grades })
  const repeated = await upload({ status: 'fail', attempts: { made: 3, passed: 0 } })
  expect(await repeated.grade('pass')).toMatchObject({ dropped: 1 })
  expect((await exported()).grades).toHaveLength(100)
  expect(await repeated.result()).toMatchObject({ status: 'fail', grade: { verdict: 'pass' } })
  expect(await (await upload({ status: 'error' })).grade('pass')).toMatchObject({ status: 422 })
  const long = await upload({ output: 'long '.repeat(30_000) })
  expect(await long.grade('pass')).toMatchObject({ code: 'answer_too_long' })
})

test('a masked answer says so, keeps no raw text, and is erased with its user', async () => {
  const [{ id: traceId }] = await storeTraces(app, trace({ userId: 'leaver' }))
  const { upload } = await setUp({ origin: { traceId } })
  const output = 'Ask loquat at kumquat@example.org'
  const run = await upload({ output })
  expect((await get(`runs/${run.id}/grading`)).items).toMatchObject([{ masked: true }])
  await run.grade('pass')
  expect(await (await upload({ output })).result()).toMatchObject({ status: 'pass' })
  expect(await tablesHolding(app, 'kumquat')).toEqual([])
  await call('POST', 'erasures', { userId: 'leaver', confirm: true })
  expect(await tablesHolding(app, 'loquat')).toEqual([])
})
