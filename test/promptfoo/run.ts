// Labels, exports with the command, and grades in real promptfoo, whose path is the argument.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import {
  promptfooOutput,
  runFromPromptfoo,
} from '../../server/features/runs/runner/from-promptfoo.js'
import { storeTraces, trace, user } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { scenarios } from './scenarios.js'

const run = promisify(execFile)
const PASSES = { bad: false, badReworded: false, correction: true, correctionReworded: true }
const CANARY = 'a value that must stay private'
const SOME_TESTS_FAILED = 100
const JUDGE = `defaultTest:\n  options:\n    provider: file://${join(import.meta.dirname, 'judge.cjs')}\n`
const DATASET = '退货 refunds'

async function addCase(app, { question, bad, correction, checks }) {
  const path = `/api/v1/datasets/${encodeURIComponent(DATASET)}/cases`
  const post = async (to, body) => {
    const reply = await app.api('POST', to, body)
    assert.equal(reply.status, 200, JSON.stringify(reply.body))
  }
  if (checks) {
    const categories = [{ name: 'tone: rude, "curt" {{env.CANARY}}' }]
    const written = { input: [user(question)], answer: bad, correction, checks, categories }
    return post(`${path}/import`, { cases: [written] })
  }
  const [{ id }] = await storeTraces(app, trace({ input: question, output: bad }))
  await app.settle()
  await post('/api/v1/labels', { traceId: id, annotator: 'a', verdict: 'fail', correction })
  await post(path, { traceIds: [id] })
}

async function exportInto(folder) {
  const app = await startTestServer()
  try {
    for (const scenario of scenarios) await addCase(app, scenario)
    const command = ['export', DATASET, '--format', 'promptfoo', '--output', `${folder}/`]
    const env = { ...process.env, TELLBACK_URL: app.url, TELLBACK_SECRET_KEY: app.secretKey }
    const { stderr } = await run(
      process.execPath,
      ['--import', 'tsx', 'server/main.ts', ...command],
      { env },
    )
    assert.match(stderr, /tellback-grader\.cjs/)
  } finally {
    await app.close()
  }
}

async function grade(folder) {
  const id = `file://${join(import.meta.dirname, 'provider.cjs')}`
  const providers = Object.keys(PASSES).map((outcome) => ({
    id,
    label: outcome,
    config: { outcome },
  }))
  const items = providers.map((provider) => JSON.stringify(provider)).join('\n  - ')
  const config = join(folder, 'promptfooconfig.yaml')
  const exported = await readFile(config, 'utf8')
  await writeFile(config, `${exported.replace('openai:gpt-4o-mini', items)}${JUDGE}`)
  await writeFile(join(folder, 'scenarios.json'), JSON.stringify(scenarios))
  await writeFile(join(folder, 'canary.txt'), CANARY)

  const env = {
    PATH: process.env.PATH,
    CANARY,
    NODE_OPTIONS: `--require "${join(import.meta.dirname, 'no-fetch.cjs')}"`,
    PROMPTFOO_CONFIG_DIR: join(folder, 'home'),
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
    PROMPTFOO_DISABLE_SHARING: '1',
    PROMPTFOO_DISABLE_REMOTE_GENERATION: '1',
  }
  const command = ['eval', '--no-cache', '--no-table', '--output', 'results.json']
  await run(process.argv[2], command, { cwd: folder, env }).catch((error) => {
    if (error.code !== SOME_TESTS_FAILED) throw error
  })
  return readFile(join(folder, 'results.json'), 'utf8')
}

const folder = await mkdtemp(join(tmpdir(), 'tellback-promptfoo-'))
try {
  await exportInto(folder)
  const report = await grade(folder)
  const { results, stats } = JSON.parse(report).results
  const misjudged = results
    .filter(({ provider, success }) => success !== PASSES[provider.label])
    .map(({ provider, testIdx, error }) => [scenarios[testIdx].question, provider.label, error])

  assert.deepEqual(misjudged, [])
  assert.equal(stats.errors, 0)
  assert.equal(results.length, scenarios.length * Object.keys(PASSES).length)
  assert.ok(!report.includes(CANARY), "A user's text was rendered or loaded.")
  const imported = runFromPromptfoo(promptfooOutput.parse(JSON.parse(report)), 4).results
  assert.deepEqual(new Set(imported.map(({ status }) => status)), new Set(['pass']))
  assert.deepEqual(new Set(imported.map(({ gradedBy }) => gradedBy)), new Set(['checks', 'judge']))
  console.log(`promptfoo graded all ${results.length} outputs as expected.`)
} finally {
  await rm(folder, { recursive: true })
}
