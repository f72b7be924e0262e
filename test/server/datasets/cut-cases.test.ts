import { randomUUID } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { expect, test } from 'vitest'
import { cutSteps } from '../../../server/features/datasets/cut-steps.js'
import { basisOf } from '../../../server/features/datasets/follow/basis.js'
import { gradeExactly } from '../../../server/features/datasets/grading/grade-answer.js'
import { readStandingScores } from '../../../server/features/langfuse/out/standing-scores.js'
import { traceKeyOf } from '../../../server/features/traces/index.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

const tool = (name, fields = {}) => ({
  kind: 'tool',
  name,
  input: '{"id":7}',
  output: 'ok',
  ...fields,
})
const model = (fields = {}) => ({ kind: 'model', name: 'model', ...fields })
const search = { kind: 'retrieval', name: 'search', documents: [{ id: 'd', content: 'Fares' }] }
const during = (startMs, endMs, depth = 0) => ({ startMs, durationMs: endMs - startMs, depth })
const names = ({ toolResults, documents }) => [
  ...toolResults.map(({ name }) => name),
  ...documents.map(({ id }) => id),
]

test.each([
  ['a tool', [tool('a'), search, tool('b'), tool('c')], 2, ['a', 'd'], ['b', 'c']],
  ['a retrieval', [tool('a'), search, tool('b')], 1, ['a'], ['b', 'd']],
  ['a model call', [tool('a'), model(), tool('b')], 1, ['a'], ['b']],
  ['a tool in a chat log', [model(), tool('a'), tool('b')], 2, ['a'], ['b']],
  [
    'a nested step',
    [tool('outer'), tool('a', { depth: 1 }), { ...search, depth: 1 }],
    2,
    ['a'],
    ['outer', 'd'],
  ],
  [
    'a step beside a slow one',
    [tool('a', during(0, 5)), tool('slow', during(0, 90)), tool('b', during(10, 20))],
    2,
    ['a'],
    ['slow', 'b'],
  ],
  [
    'the second of two calls asked for together',
    [
      model(during(0, 5)),
      tool('a', during(5, 10)),
      model(during(10, 20)),
      tool('b', during(20, 30)),
      tool('c', during(30, 40)),
    ],
    4,
    ['a'],
    ['b', 'c'],
  ],
  [
    'a call asked for with a sub-agent',
    [
      model(during(0, 5)),
      tool('agent', during(5, 30)),
      tool('a', during(6, 9, 1)),
      model(during(10, 20, 1)),
      tool('b', during(30, 40)),
    ],
    4,
    [],
    ['agent', 'a', 'b'],
  ],
  [
    'a call inside one long model step',
    [model(during(0, 50)), tool('a', during(5, 10, 1)), tool('b', during(20, 30, 1))],
    2,
    ['a'],
    ['b'],
  ],
])('flagging %s keeps only what was known then', (_, steps, index, before, after) => {
  const cut = cutSteps(steps, index)
  expect([names(cut), names(cut.afterCut)]).toEqual([before, after])
})

const STEPS = [tool('get_user'), tool('get_booking'), tool('cancel'), tool('refund')]
const RIGHT = { name: 'rebook', arguments: '{"id":7}' }
const call = (method, path, body?) => app.api(method, `/api/v1/${path}`, body)

async function withCase(fields = {}) {
  const traceId = randomUUID()
  const trace = { id: traceId, userId: traceId, input: 'Move my flight', output: 'Cancelled.' }
  await call('POST', 'traces', { traces: [{ ...trace, steps: STEPS }] })
  const label = (words) =>
    call('POST', 'labels', { traceId, annotator: 'first', verdict: 'fail', ...words })
  await label(fields)
  const cases = `datasets/${traceId}/cases`
  await call('POST', cases, { traceIds: [traceId] })
  const read = async () => (await call('GET', cases)).body.cases[0]
  const { id } = await read()
  return {
    id,
    traceId,
    label,
    read,
    undo: () => call('POST', 'labels/undo', { traceId, annotator: 'first' }),
    edit: (edit) => call('PATCH', `${cases}/${id}`, edit),
  }
}

test('the step and the right call reach the case, exports and Langfuse, and go with an erasure', async () => {
  const correctCall = { name: 'rebook', arguments: '{"seat":"kumquat"}' }
  const { traceId, read } = await withCase({ failingStep: 2, correctCall })
  const failingStep = { index: 2, kind: 'tool', name: 'cancel', arguments: '{"id":7}' }
  expect(await read()).toMatchObject({ failingStep, correctCall, unable: null })
  const exported = async (format) => {
    const headers = { authorization: `Bearer ${app.secretKey}` }
    return (await fetch(`${app.url}/api/v1/labels/export?format=${format}`, { headers })).text()
  }
  expect(JSON.parse(await exported('jsonl'))).toMatchObject({ failingStep, correctCall })
  expect(await exported('csv')).toMatch(/failingStep.*correctCall[^]*kumquat/)
  const { pool } = app.context.db
  const scores = await readStandingScores(pool, [traceKeyOf(app.projectId, traceId)])
  const correction = [...scores.values()].find(({ kind }) => kind === 'correction')
  expect(JSON.parse(correction.value).tool_calls[0].function).toEqual(correctCall)

  await call('POST', 'erasures', { userId: traceId, confirm: true })
  await app.settle()
  for (const table of ['Label', 'LabelRevision', 'Judgment', 'Case']) {
    const { rows } = await pool.query(
      `SELECT 1 FROM "${table}" one WHERE one::text LIKE '%kumquat%'`,
    )
    expect(rows).toEqual([])
  }
})

test.each([
  [{ correctCall: { name: 'rebook', arguments: '{id: 7}' } }, /arguments.*JSON object/],
  [{ correctCall: { name: 'rebook', arguments: '[7]' } }, /arguments.*JSON object/],
  [{ correctCall: RIGHT, verdict: 'pass' }, /only a failure/],
])('the label %j is refused', async (words, reason) => {
  const { status, body } = await (await withCase()).label(words)
  expect([status, body.detail]).toEqual([400, expect.stringMatching(reason)])
})

test('a right call meets a rule that wants a correction, and its label stands for the judgment', async () => {
  const { traceId, label, read } = await withCase({ note: 'Wrong', failingStep: 3 })
  await label({ annotator: 'second', failingStep: 2, correctCall: RIGHT })
  expect(await read()).toMatchObject({
    note: 'Wrong',
    failingStep: { index: 2 },
    correctCall: RIGHT,
  })
  await call('POST', 'datasets', { name: 'corrected' })
  await call('PUT', 'datasets/corrected/rule', { rule: { verdict: 'fail', withCorrection: true } })
  await app.settle()
  const { cases } = (await call('GET', 'datasets/corrected/cases')).body
  expect(cases).toMatchObject([{ origin: { traceId, annotator: 'second' } }])
})

test('the cut moves with the label, and what a lead dropped stays dropped', async () => {
  const { label, read, undo, edit } = await withCase({ failingStep: 3 })
  await edit({ toolResults: (await read()).toolResults.slice(1) })
  await label({ failingStep: 2, correctCall: RIGHT })
  expect(await read()).toMatchObject({ hold: null, toolResults: [{ name: 'get_booking' }] })
  await undo()
  const undone = await read()
  expect([undone.hold, undone.correctCall]).toEqual([null, undefined])
  expect(names(undone)).toEqual(['get_booking', 'cancel'])
})

test('a new right call holds the case only for the checks that it contradicts', async () => {
  const { label, read, undo, edit } = await withCase({ failingStep: 2, correctCall: RIGHT })
  const demand = { type: 'tool_called', value: 'rebook', arguments: '{"id":7}' }
  await edit({ checks: [demand, { type: 'tool_not_called', value: 'cancel' }] })
  await label({ failingStep: 2, correctCall: { ...RIGHT, arguments: '{"id":7,"day":2}' } })
  expect((await read()).hold).toBeNull()
  for (const correctCall of [{ name: 'hand_off' }, null]) {
    await label({ failingStep: 2, correctCall })
    expect(await read()).toMatchObject({ hold: 'checks', conflicts: { checks: [demand] } })
    await undo()
    expect((await read()).hold).toBeNull()
  }
})

test('a lead can give a case a right call, and clear it', async () => {
  const { edit } = await withCase({ failingStep: 2 })
  expect((await edit({ correctCall: RIGHT })).body.correctCall).toEqual(RIGHT)
  const cleared = await edit({ correctCall: null })
  expect([cleared.status, cleared.body.correctCall]).toEqual([200, undefined])
})

test('the right call passes beside a call that was asked for with the flagged one', async () => {
  const { read } = await withCase({ failingStep: 2, correctCall: RIGHT })
  const steps = [model(during(0, 5)), tool('get_user', during(5, 9)), tool('cancel', during(5, 9))]
  const content = { ...(await read()), ...cutSteps(steps, 2) }
  const toolCalls = [{ name: 'get_user', arguments: '{"id":7}' }, RIGHT]
  expect(gradeExactly(content, { text: '', toolCalls }).status).toBe('pass')
})

test.each([
  ['with a basis', true, 0],
  ['with a basis and an edit', true, 1],
  ['with no basis', false, 0],
  ['with an edit and no basis', false, 1],
])('a case stored uncut, %s, is cut after the upgrade', async (_, hasBasis, dropped) => {
  const { id, read } = await withCase({ failingStep: 2 })
  const { pool, prisma } = app.context.db
  const { content } = await prisma.case.findUnique({ where: { id } })
  const { failingStep: _step, afterCut, ...uncut } = content
  uncut.toolResults.push(...afterCut.toolResults)
  const basis = basisOf(uncut)
  for (const field of ['failingStep', 'afterCut', 'correctCall']) delete basis.fields[field]
  uncut.toolResults.splice(0, dropped)
  await prisma.case.update({ where: { id }, data: { content: uncut, basis } })
  if (!hasBasis) await pool.query('UPDATE "Case" SET basis = NULL WHERE id = $1', [id])

  const folder = (await readdir('prisma/migrations')).find((name) => name.endsWith('correct_calls'))
  const migration = await readFile(`prisma/migrations/${folder}/migration.sql`, 'utf8')
  await pool.query(migration.slice(migration.indexOf('UPDATE "Case"')))
  const cut = await read()
  expect(cut).toMatchObject({ hold: null, failingStep: { name: 'cancel' }, afterCut })
  expect(names(cut)).toEqual(['get_user', 'get_booking'].slice(dropped))
})
