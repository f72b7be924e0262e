import { execFile } from 'node:child_process'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { readRunConfig } from '../../../server/cli/run-config.js'
import { runDataset } from '../../../server/cli/run-dataset.js'
import { demoApi } from '../../../server/demo/api.js'
import { shopApp } from '../../../server/demo/shop/shop-app.js'
import { listen } from '../../../server/platform/http/listen.js'
import { queueOf, user, vote } from '../../support/builders.js'
import { completion, startStandIn } from '../../support/stand-in.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()
const DATASET = '/datasets/shop'
const QUESTION = 'Can I get a refund after 45 days?'

function tellback(...args) {
  const env = { ...process.env, TELLBACK_URL: app.url, TELLBACK_SECRET_KEY: app.secretKey }
  const main = ['--import', 'tsx', 'server/main.ts']
  return new Promise((resolve) => {
    execFile(process.execPath, [...main, ...args], { env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, printed: stdout + stderr }),
    )
  })
}

const cancellations = Array.from({ length: 99 }, (_, index) => ({
  input: [user(`Please cancel order FH-${1000 + index}.`)],
  checks: [
    { type: 'contains', value: `FH-${1000 + index}` },
    { type: 'tool_called', value: 'cancel_order' },
  ],
}))

test('a thumbs-down becomes a critical case that fails the gate until the assistant is fixed', async () => {
  const api = demoApi(app.url, app.secretKey)
  const shop = { api, serverUrl: app.url, publicKey: app.publicKey, fixed: false }
  const shopServer = createServer(shopApp(shop))
  const shopUrl = await listen(shopServer, { host: '127.0.0.1', port: 0 })
  const folder = await mkdtemp(join(tmpdir(), 'tellback-loop-'))
  const inFolder = (name) => join(folder, name)
  const judge = await startStandIn()
  judge.respond = (response) => {
    const { answer } = JSON.parse(JSON.parse(judge.requests.at(-1).body).messages.at(-1).content)
    const passed = answer.includes('30 days')
    completion(JSON.stringify({ reason: 'The policy is 30 days.', passed }))(response)
  }
  onTestFinished(async () => {
    judge.close()
    shopServer.close().closeAllConnections()
    await rm(folder, { recursive: true })
  })

  const chat = await fetch(`${shopUrl}/chat`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ conversationId: 'c1', history: [], question: QUESTION }),
  })
  const traceId = chat.headers.get('x-trace-id')
  await api('POST', '/events', { events: [vote(traceId)] })
  expect(await queueOf(app)).toMatchObject([{ traceId }])

  const correction = 'We give a full refund for 30 days after delivery, if the item is unworn.'
  await api('POST', '/labels', { traceId, annotator: 'a', verdict: 'fail', correction })
  await api('POST', `${DATASET}/cases`, { traceIds: [traceId] })
  const [{ id }] = (await api('GET', `${DATASET}/cases`)).cases
  await api('PATCH', `${DATASET}/cases/${id}`, { critical: true })
  await api('POST', `${DATASET}/cases/import`, { cases: cancellations })
  const version = await api('POST', `${DATASET}/versions`, {})

  const example = await readFile('examples/evals/tellback.yaml', 'utf8')
  const judgeLine = `judge: { baseUrl: "${judge.url}", model: grader }`
  const config = example.replace('http://127.0.0.1:4381', shopUrl) + judgeLine
  await writeFile(inFolder('tellback.yaml'), config)
  await writeFile(inFolder('server.yaml'), config.replace('cases: cases.jsonl', 'dataset: shop'))
  const exported = await app.api('GET', `/api/v1${DATASET}/export?format=jsonl&version=1`)
  await writeFile(inFolder('cases.jsonl'), `\ufeff${exported.body.replaceAll('\n', '\r\n')}`)

  const [before, after] = [inFolder('before.json'), inFolder('run.json')]
  const faulty = await tellback(
    'run',
    '--config',
    inFolder('server.yaml'),
    '--output',
    before,
    '--upload',
  )
  expect(faulty.printed).toMatch(/Passed: 99, failed: 1,[^]*Uploaded to http/)
  // A person failed this very answer, so no judge is needed yet.
  expect(judge.requests).toEqual([])
  const gate = (candidate) => tellback('gate', '--baseline', before, '--candidate', candidate)
  expect(await gate(before)).toEqual({ code: 1, printed: expect.stringContaining(id) })

  shop.fixed = true
  const fixed = await tellback('run', '--config', inFolder('tellback.yaml'))
  expect(fixed).toEqual({ code: 0, printed: expect.stringContaining('Passed: 100,') })
  expect(JSON.parse(await readFile(after, 'utf8')).datasetHash).toBe(version.hash)
  expect(await gate(after)).toMatchObject({ code: 0 })
}, 60_000)

test('the example fails on the faulty shop and passes on the fixed one, with no judge', async () => {
  const shop = {
    api: demoApi(app.url, app.secretKey),
    serverUrl: app.url,
    publicKey: app.publicKey,
    fixed: false,
  }
  const shopServer = createServer(shopApp(shop))
  const shopUrl = await listen(shopServer, { host: '127.0.0.1', port: 0 })
  onTestFinished(() => shopServer.close().closeAllConnections())
  const config = await readRunConfig('examples/evals/tellback.yaml', {})
  const target = { ...config.target, url: `${shopUrl}/answer` }
  const statuses = async () =>
    (await runDataset({ ...config, target })).results.map(({ status }) => status)

  expect(await statuses()).toEqual(['fail', 'fail', 'pass', 'pass'])
  shop.fixed = true
  expect(await statuses()).toEqual(['pass', 'pass', 'pass', 'pass'])
})
