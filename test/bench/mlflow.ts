// The optional peer: an MLflow server with its defaults, on SQLite, given the same work.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { protobufSpans, traceIdOf } from './ingest-scenarios.js'
import { sendLoad } from './load.js'
import { median, rounded, timed, timesOf } from './measure.js'

const SEEDED_REQUESTS = 20
const TRACES_A_REQUEST = 50
const SETTLING_MS = 60_000

const spans = {
  ...protobufSpans,
  headers: { 'content-type': 'application/x-protobuf', 'x-mlflow-experiment-id': '0' },
}

/** MLflow takes feedback only on a trace that it has, so votes go round the seeded ones. */
function seededTraceOf(id) {
  const number = Number.parseInt(id)
  const request = 1e9 + (Math.floor(number / TRACES_A_REQUEST) % SEEDED_REQUESTS)
  return `tr-${traceIdOf(`${request}-${number % TRACES_A_REQUEST}`)}`
}

const votes = {
  size: 1,
  path: ([id]) => `/api/3.0/mlflow/traces/${seededTraceOf(id)}/assessments`,
  body: ([id]) => ({
    assessment: {
      assessment_name: 'thumb',
      trace_id: seededTraceOf(id),
      source: { source_type: 'HUMAN', source_id: id },
      feedback: { value: false },
    },
  }),
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

async function start(command, folder) {
  const port = await freePort()
  const url = `http://127.0.0.1:${port}`
  const args = ['server', '--port', String(port), '--backend-store-uri', 'sqlite:///mlflow.db']
  const env = {
    ...process.env,
    PATH: `${dirname(command)}:${process.env.PATH}`,
    MLFLOW_DISABLE_TELEMETRY: 'true',
    DO_NOT_TRACK: 'true',
  }
  const child = spawn(command, args, { cwd: folder, env, stdio: 'ignore', detached: true })
  await once(child, 'spawn')
  const isUp = () =>
    fetch(`${url}/health`).then(
      ({ ok }) => ok,
      () => false,
    )
  while (!(await isUp())) {
    if (child.exitCode !== null) throw new Error(`MLflow exited with ${child.exitCode}`)
    await pause(50)
  }
  return {
    url,
    /** Of all its processes. */
    megabytes() {
      const sizes = execFileSync('ps', ['-o', 'rss=', '-s', String(child.pid)], {
        encoding: 'utf8',
      })
      return Math.round(
        sizes
          .trim()
          .split(/\s+/)
          .reduce((sum, size) => sum + size * 1024, 0) / 1e6,
      )
    },
    async stop() {
      process.kill(-Number(child.pid), 'SIGKILL')
      await once(child, 'exit')
    },
  }
}

async function post(url, body, headers = { 'content-type': 'application/json' }) {
  const reply = await fetch(url, { method: 'POST', headers, body })
  const text = await reply.text()
  if (!reply.ok) throw new Error(`MLflow replied ${reply.status}: ${text}`)
  return text
}

async function seed(url) {
  for (let request = 1e9; request < 1e9 + SEEDED_REQUESTS; request++) {
    const ids = Array.from({ length: spans.size }, (_, at) => `${request}-${at}`)
    await post(url + spans.path, spans.encode(spans.body(ids)), spans.headers)
  }
}

async function listNegative(url) {
  const locations = [{ type: 'MLFLOW_EXPERIMENT', mlflow_experiment: { experiment_id: '0' } }]
  const search = { locations, filter: "feedback.thumb = 'false'", max_results: 50 }
  const { traces } = JSON.parse(
    await post(`${url}/api/3.0/mlflow/traces/search`, JSON.stringify(search)),
  )
  if (traces?.length !== 50) throw new Error('MLflow did not list 50 traces')
}

/** `rates` are by the name of the scenario that gives Tellback the same work. */
export async function measureMlflow(command, seconds, runs) {
  const folder = await mkdtemp(join(tmpdir(), 'tellback-mlflow-'))
  let server = await start(command, folder)
  async function rateOf(scenario, connections) {
    const rates = []
    while (rates.length < runs)
      rates.push((await sendLoad(server.url, scenario, seconds, connections)).rate)
    return Math.round(median(rates))
  }
  try {
    await pause(SETTLING_MS)
    const figures = { 'Idle memory, MB': server.megabytes() }
    await seed(server.url)
    const rates = { 'votes x1': await rateOf(votes) }
    figures['First 50 negative traces of 1,000, ms'] = rounded(
      median(await timesOf(9, () => listNegative(server.url))),
    )
    // On more connections it finishes almost no request within a run.
    rates[spans.name] = await rateOf(spans, 2)
    await server.stop()
    figures['Restart, ms'] = rounded(
      await timed(async () => (server = await start(command, folder))),
    )
    return { rates, figures }
  } finally {
    await server.stop()
    await rm(folder, { recursive: true })
  }
}
