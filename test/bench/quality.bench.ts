// `npm run bench -- quality DIR [--even]`: how many of the queue's top tenth are real failures.
// It measures the odd lines of each set. The even ones are for tuning, and supply the labels.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { seededRandom } from '../../server/platform/random.js'
import { startTestServer } from '../support/server.js'
import { reportCoverage } from './coverage.bench.js'
import { reportDiscovery } from './discovery.bench.js'

/** The top tenth by an unweighted count of five simple rules, on all lines of each set. */
const BASELINES = { mwoz: 52, sgd: 55, redial: 44, jddc: 32 }
const CHINESE = 'jddc'
const LABELS = 300
const SEED = 20_270_101

export async function run([directory, ...flags]) {
  if (!directory) throw new Error('Name the data folder: npm run bench -- quality DIR')
  const folder = existsSync(join(directory, 'quality')) ? join(directory, 'quality') : directory
  const measuredParity = flags.includes('--even') ? 0 : 1

  const results = []
  for (const [set, fiveRules] of Object.entries(BASELINES)) {
    const lines = readFileSync(join(folder, `chats-${set}.jsonl`), 'utf8')
      .trim()
      .split('\n')
    const chats = lines.map((line) => JSON.parse(line))
    const measured = chats.filter((_, line) => line % 2 === measuredParity)
    const others = chats.filter((_, line) => line % 2 !== measuredParity)
    results.push({ set, fiveRules, ...(await measureSet(measured, others)) })
  }
  report(results)
  const reAsk = await import('./re-ask.bench.js')
  await reAsk.run([directory, ...flags])
  if (!(await reportDiscovery())) process.exitCode = 1
  if (!reportCoverage()) process.exitCode = 1
}

async function measureSet(measured, others) {
  const app = await startTestServer()
  try {
    const rated = measured.flatMap(ratedAnswers)
    await sendChats(app, measured)
    const before = await readPriorities(app)

    const drawn = draw(
      others.flatMap(ratedAnswers).filter(({ traceId }) => !traceId.endsWith(':0')),
      LABELS,
    )
    const drawnChats = new Set(drawn.map(({ chat }) => chat))
    await sendChats(app, [...drawnChats])
    for (const { traceId, poor } of drawn) {
      const verdict = poor ? 'fail' : 'pass'
      await call(app, 'POST', '/api/v1/labels', { traceId, annotator: 'bench', verdict })
    }
    const after = await readPriorities(app)
    const { model } = await call(app, 'GET', '/api/v1/queue/ranking')
    return {
      queued: (100 * rated.filter(({ traceId }) => before.has(traceId)).length) / rated.length,
      noLabels: topTenth(rated, before),
      withLabels: topTenth(rated, after),
      modelInUse: Boolean(model?.inUse),
    }
  } finally {
    await app.close()
  }
}

async function call(app, method, path, body?) {
  const reply = await app.api(method, path, body)
  if (reply.status >= 300) throw new Error(`${path}: ${JSON.stringify(reply.body)}`)
  return reply.body
}

/** Traces are numbered by question. A greeting before the first one has no trace, and no item. */
function ratedAnswers(chat) {
  let questions = 0
  return chat.messages.flatMap(({ role, poor }) => {
    if (role === 'user') questions += 1
    return poor === undefined ? [] : { chat, traceId: `${chat.id}:${questions}`, poor }
  })
}

/** The ratings stay here. All chats share one start, so that recency breaks no tie. */
async function sendChats(app, chats) {
  const startedAt = Date.now()
  const conversations = chats.map(({ id, messages }) => ({
    id,
    startedAt,
    messages: messages.map(({ role, content }) => ({ role, content })),
  }))
  while (conversations.length > 0) {
    await call(app, 'POST', '/api/v1/conversations', {
      conversations: conversations.splice(0, 500),
    })
  }
  await app.settle()
}

async function readPriorities(app) {
  await app.settle()
  const priorities = new Map()
  let cursor = ''
  do {
    const page = await call(app, 'GET', `/api/v1/queue?limit=500${cursor}`)
    for (const { traceId, priority } of page.items) priorities.set(traceId, priority)
    cursor = page.nextCursor && `&cursor=${encodeURIComponent(page.nextCursor)}`
  } while (cursor)
  return priorities
}

function draw(answers, count) {
  const random = seededRandom(SEED)
  const left = [...answers]
  return Array.from({ length: count }, () => left.splice(random.between(0, left.length - 1), 1)[0])
}

/** The percentage that are poor. Answers tied at the cut, queued or not, share its places. */
function topTenth(rated, priorities) {
  const scored = rated.map(({ traceId, poor }) => ({
    poor,
    score: Math.round((priorities.get(traceId) ?? -1e9) * 1e5),
  }))
  const places = Math.round(scored.length / 10)
  const cut = scored.toSorted((a, b) => b.score - a.score)[places - 1].score
  const above = scored.filter(({ score }) => score > cut)
  const tied = scored.filter(({ score }) => score === cut)
  const fromTies = (countPoor(tied) * (places - above.length)) / tied.length
  return (100 * (countPoor(above) + fromTies)) / places
}

const countPoor = (answers) => answers.filter(({ poor }) => poor).length
const rounded = (_, value) => (typeof value === 'number' ? Number(value.toFixed(1)) : value)

function report(results) {
  const mean = (column) => results.reduce((sum, row) => sum + row[column], 0) / results.length
  const columns = ['fiveRules', 'queued', 'noLabels', 'withLabels']
  const means = Object.fromEntries(columns.map((column) => [column, mean(column)]))
  console.log(`Percentage poor in the top tenth, with no labels and with ${LABELS}`)
  console.table(JSON.parse(JSON.stringify([...results, { set: 'mean', ...means }], rounded)))

  const targets = {
    'no labels: mean of 55% or more': means.noLabels >= 55,
    'no labels: no set below the five rules': results.every((row) => row.noLabels >= row.fiveRules),
    'no labels: Chinese at 40% or more': results.find(({ set }) => set === CHINESE).noLabels >= 40,
    'with labels: 4 points more': means.withLabels >= means.noLabels + 4,
    'with labels: mean of 60% or more': means.withLabels >= 60,
  }
  for (const [target, met] of Object.entries(targets)) {
    console.log(`${met ? 'met   ' : 'MISSED'} ${target}`)
    if (!met) process.exitCode = 1
  }
}
