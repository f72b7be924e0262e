import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { readRunConfig } from '../../../server/cli/run-config.js'
import { runDataset } from '../../../server/cli/run-dataset.js'
import { summaryOf } from '../../../server/cli/run-summary.js'
import { JUDGE_LINE } from '../../../server/contract/runs.js'
import { user } from '../../support/builders.js'
import { completion, startStandIn } from '../../support/stand-in.js'

const folder = mkdtempSync(join(tmpdir(), 'tellback-config-'))
afterAll(() => rmSync(folder, { recursive: true }))

const ECHO = 'cases: cases.jsonl\ntarget: { type: command, command: [cat], answerPath: question }\n'

async function run(yaml, cases = [], env = {}) {
  writeFileSync(join(folder, 'tellback.yaml'), yaml)
  writeFileSync(join(folder, 'cases.jsonl'), cases.map((one) => JSON.stringify(one)).join('\n'))
  return runDataset(await readRunConfig(join(folder, 'tellback.yaml'), env))
}

test.each([
  [`${ECHO}concurency: 2`, 'Unrecognized key: "concurency"'],
  [`${ECHO}model: \${MISSING}`, 'needs the environment variable MISSING'],
  ['cases: a\ntarget: { type: command, command: python a.py }', 'must be a list'],
  ['cases: a\ntarget:\n  body:\n    q: {{question}}', 'line 4: Put "{{field}}" in quotes'],
  [
    'cases: a\ntarget: { type: http, url: "http://app.test", body: { q: "{{qestion}}" } }',
    '{{qestion}} is not one of',
  ],
])('a mistake in the configuration is named (%#)', async (yaml, cause) => {
  await expect(run(yaml)).rejects.toThrow(cause)
})

test('a missing configuration is met with one that is valid', async () => {
  const { message } = await readRunConfig(join(folder, 'none.yaml')).catch((error) => error)
  const [sentence, offered] = message.split('\n\n')
  expect(sentence).toMatch(/^There is no .*none.yaml/)
  writeFileSync(join(folder, 'offered.yaml'), offered)
  expect((await readRunConfig(join(folder, 'offered.yaml'))).target.type).toBe('http')
})

test('a mistyped field, or a repeated id, in the cases is named by its line', async () => {
  const one = { id: 'a', input: [user('Hi')] }
  await expect(run(ECHO, [{ ...one, critcal: true }])).rejects.toThrow(/Line 1.*critcal/)
  await expect(run(ECHO, [one, one])).rejects.toThrow('Line 2 repeats the case a')
})

test('a command gets the question as data, and a version number stays as it was typed', async () => {
  const question = `$(echo a) "b" 'c' 退货`
  const cases = [{ input: [user(question)], checks: [{ type: 'contains', value: 'echo' }] }]
  expect(await run(`${ECHO}promptVersion: 1.10`, cases)).toMatchObject({
    promptVersion: '1.10',
    results: [{ status: 'pass', output: question }],
  })
})

test('a judge grades rubrics, and its key stays out of the run', async () => {
  const judge = await startStandIn()
  judge.respond = completion('{"reason":"Rude, says sk-private-key.","passed":false}')
  const yaml = `${ECHO}judge:\n  baseUrl: ${judge.url}\n  model: grader\n  key: \${KEY}`
  const cases = [{ input: [user('Hi')], checks: [{ type: 'rubric', value: 'Is polite.' }] }]
  const made = await run(yaml, cases, { KEY: 'sk-private-key' }).finally(() => judge.close())

  expect(judge.requests[0].headers.authorization).toBe('Bearer sk-private-key')
  expect(made.judgeVersion).toContain('grader')
  expect(made.results).toMatchObject([
    { status: 'fail', checks: [{ reason: 'Rude, says [hidden].' }] },
  ])
})

test('a judge is asked once about each answer, across runs and after a crash', async () => {
  const judge = await startStandIn()
  onTestFinished(() => judge.close())
  const yaml = (model) =>
    `${ECHO}retries: 0\njudge: { baseUrl: "${judge.url}", model: ${model}, key: "\${KEY}" }`
  const checks = [{ type: 'rubric', value: 'Is polite.' }]
  const asked = async (model, ...questions) => {
    judge.requests.length = 0
    const cases = questions.map((question, id) => ({ id, input: [user(question)], checks }))
    const { results } = await run(yaml(model), cases, { KEY: 'sk-private-key' })
    return [judge.requests.length, ...results.map(({ status }) => status)]
  }
  const file = join(folder, '.tellback-verdicts.jsonl')

  judge.respond = (response) => response.writeHead(500).end()
  expect(await asked('one', 'Good day')).toEqual([1, 'error'])
  judge.respond = completion('{"reason":"Fine, sk-private-key.","passed":true}')
  expect(await asked('one', 'Good day', 'Good day')).toEqual([1, 'pass', 'pass'])
  appendFileSync(file, '\n{"key":"cut sho')
  expect(await asked('one', 'Good day', 'Good night')).toEqual([1, 'pass', 'pass'])
  expect(await asked('one', 'Good day', 'Good night')).toEqual([0, 'pass', 'pass'])
  expect(await asked('two', 'Good day')).toEqual([1, 'pass'])
  expect(readFileSync(file, 'utf8')).not.toMatch(/Good|polite|sk-private/)
})

test('the summary names what was not graded, and its line sets a judge', async () => {
  const input = [user('Hi')]
  const rubric = [{ type: 'rubric', value: 'Is polite.' }]
  const cases = [
    ...[1, 2, 3, 4, 5, 6].map((id) => ({ id, input, checks: rubric })),
    { id: 'bare', input },
    { id: 'odd', input, correction: '30 days', checks: [{ type: 'contains', value: '90' }] },
  ]
  expect(summaryOf(await run(ECHO, cases))).toEqual([
    'Cases: 8. Passed: 0, failed: 0, errors: 0, unchecked: 7, unable to tell: 1.',
    `Unchecked for want of a judge: 6 (1, 2, 3, 4, 5 and 1 more). To grade rubrics, add this line to tellback.yaml:\n${JUDGE_LINE}`,
    expect.stringContaining('good answer fails: 1 (odd)'),
    expect.stringContaining('nothing to grade by: 1 (bare)'),
  ])

  const path = join(folder, 'tellback.yaml')
  writeFileSync(path, ECHO + JUDGE_LINE)
  const { judge } = await readRunConfig(path, { OPENAI_API_KEY: 'sk-private-key' })
  expect(judge).toMatchObject({ key: 'sk-private-key' })
})
