import { execFile } from 'node:child_process'
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { user } from '../../support/builders.js'
import { linesOf } from '../../support/exported.js'
import { tellback } from '../../support/server-process.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

const call = (method, path, body?) => app.api(method, `/api/v1/datasets/${path}`, body)
const importInto = (name, ...cases) => call('POST', `${name}/cases/import`, { cases })
const asking = (question, fields = {}) => ({ input: [user(question)], ...fields })

async function exportByCommand(name, format) {
  const folder = await mkdtemp(join(tmpdir(), 'tellback-test-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  const env = { ...process.env, TELLBACK_URL: app.url, TELLBACK_SECRET_KEY: app.secretKey }
  const command = ['export', name, '--format', format, '--output', join(folder, 'out.jsonl')]
  const run = promisify(execFile)(process.execPath, [...tellback, ...command], { env })
  const { stderr, code = 0 } = await run.catch((refusal) => refusal)
  const read = async (file) => linesOf(await readFile(join(folder, file), 'utf8'))
  return { stderr, code, files: await readdir(folder), read }
}

test('the command counts first, and writes a companion that matches line for line', async () => {
  const corrected = { correction: '30 days.', note: 'Wrong term', categories: [{ name: 'Policy' }] }
  await importInto('mixed', asking('Why?'), asking('How long?', corrected))
  const { stderr, read } = await exportByCommand('mixed', 'openai')

  expect(stderr).toContain('Exporting 1 case. Left out: 1 with no expected answer.')
  expect(await read('out.jsonl')).toHaveLength(1)
  expect(await read('out.companion.jsonl')).toMatchObject([
    { id: expect.any(String), note: 'Wrong term', categories: ['Policy'] },
  ])
}, 60_000)

test('an export of nothing says why, and writes no file', async () => {
  await importInto('uncorrected', asking('Why?'))
  expect(await exportByCommand('uncorrected', 'openai')).toMatchObject({
    stderr: expect.stringContaining('1 with no expected answer'),
    code: expect.toSatisfy((code) => code > 0),
    files: [],
  })
  expect((await call('GET', 'uncorrected/export?format=openai')).status).toBe(409)
  expect((await call('GET', 'uncorrected/export?format=openai&allowEmpty=true')).body).toBe('')
}, 60_000)

test('a cut case with checks and grades survives export and import', async () => {
  const order = '{"order":107505301260286111}'
  const fields = {
    failingStep: { index: 0, kind: 'tool', name: 'cancel', arguments: order },
    afterCut: { toolResults: [{ name: 'cancel', arguments: order }], documents: [] },
    correctCall: { name: 'find', arguments: order },
    checks: [
      { type: 'tool_not_called', value: 'cancel', arguments: order },
      { type: 'tool_order', value: 'sign_in, find' },
    ],
    grades: [{ text: 'Cancelled.', toolCalls: [], verdict: 'fail', by: 'ann' }],
  }
  await importInto('cut', asking('Where is it?', fields))
  const [line] = linesOf((await call('GET', 'cut/export')).body)
  await importInto('copy', line)

  expect(line).toMatchObject(fields)
  expect(linesOf((await call('GET', 'copy/export')).body)).toEqual([
    { ...line, id: expect.any(String) },
  ])
})
