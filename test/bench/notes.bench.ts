// `npm run bench -- notes DIR`: how well notes are grouped and classified, and how fast.
import { rejudgeMissing } from '../../server/features/labels/index.js'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { storeTraces, trace } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { adjustedRandIndex, drawExamples, macroF1, mean, seededRandom } from './note-scores.js'

/** TF-IDF: k-means told the true k, and the nearest centroid. */
const BASELINES = [
  { name: 'agentrx', examples: 5, rand: 0.1, f1: 0.53 },
  { name: 'shepherd', examples: 10, rand: 0.09, f1: 0.34 },
  { name: 'banking', examples: 10, rand: 0.44, f1: 0.78 },
]
const MARGIN = 0.05
const SEEDS = [1, 2, 3, 4, 5]
const MANY_NOTES = 5000
const TARGET_MS = 2000
const INGEST_PAUSE_MS = 50

export async function run([directory]) {
  if (!directory) throw new Error('Name the data folder: npm run bench -- notes DIR')
  const folder = existsSync(join(directory, 'quality')) ? join(directory, 'quality') : directory
  const read = (file) =>
    readFileSync(join(folder, file), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))

  const app = await startTestServer({ TELLBACK_RATE_LIMIT: 'off' })
  try {
    for (const { name, examples, rand, f1 } of BASELINES) {
      const rows = read(`notes-${name}.jsonl`)
      const notes = await storeNotes(app, rows)
      reportScore(`${name}, adjusted Rand index`, await scoreGroups(app, notes), rand)
      const scores = []
      for (const seed of SEEDS) {
        scores.push(
          await scoreClassifier(app, drawExamples(await storeNotes(app, rows), examples, seed)),
        )
      }
      reportScore(`${name}, macro-F1`, mean(scores), f1)
    }
    await timeSuggestions(
      app,
      'English',
      read('notes-shepherd.jsonl').map(({ note }) => note),
    )
    await timeSuggestions(
      app,
      'Chinese',
      read('pairs-lcqmc.jsonl').map(({ first }) => first),
    )
  } finally {
    await app.close()
  }
}

async function call(app, method, path, body?) {
  const reply = await app.api(method, `/api/v1/${path}`, body)
  if (reply.status >= 300) throw new Error(JSON.stringify(reply.body))
  return reply.body
}

/** Replaces every label and category. Labels are written directly, as saving them is not measured. */
async function storeNotes(app, rows) {
  const { prisma } = app.context.db
  await prisma.label.deleteMany()
  await prisma.category.deleteMany()
  for (let count = await prisma.trace.count(); count < rows.length; count += 250) {
    await storeTraces(
      app,
      ...Array.from({ length: 250 }, () => trace({ input: 'Hi', output: 'Hi' })),
    )
  }
  await app.settle()
  return labelTraces(app, rows, await prisma.trace.findMany({ select: { key: true, id: true } }))
}

async function labelTraces(app, rows, traces) {
  const now = app.clock.now()
  const labels = await app.context.db.prisma.label.createManyAndReturn({
    select: { id: true },
    data: rows.map(({ note }, index) => ({
      projectId: app.projectId,
      traceKey: traces[index].key,
      traceId: traces[index].id,
      annotator: 'bench',
      revision: 1,
      verdict: 'fail',
      note,
      createdAt: now,
      updatedAt: now,
    })),
  })
  await rejudgeMissing(app.context)
  return rows.map((row, index) => ({ ...row, id: labels[index].id }))
}

async function scoreGroups(app, notes) {
  const { groups } = await call(app, 'GET', 'taxonomy/suggestions')
  const groupOf = new Map(
    groups.flatMap(({ labelIds }, index) => labelIds.map((id) => [id, index])),
  )
  return adjustedRandIndex(
    notes.map(({ category }) => category),
    notes.map(({ id }) => groupOf.get(id) ?? `alone ${id}`),
  )
}

/** Only the examples are stored, under names that say nothing: all that the baseline is given. */
async function scoreClassifier(app, { examples, rest }) {
  await app.context.db.prisma.label.deleteMany({
    where: { id: { notIn: examples.map(({ id }) => id) } },
  })
  const names = new Map()
  for (const name of new Set(examples.map(({ category }) => category))) {
    const { id } = await call(app, 'POST', 'categories', { name: `${names.size + 1}` })
    const labelIds = examples.filter(({ category }) => category === name).map((note) => note.id)
    await call(app, 'POST', 'taxonomy/filings', { labelIds, add: [id] })
    names.set(id, name)
  }
  const found = []
  for (let start = 0; start < rest.length; start += 200) {
    const notes = rest.slice(start, start + 200).map(({ note }) => note)
    const { categoryIds } = await call(app, 'POST', 'taxonomy/classify', { notes })
    found.push(...categoryIds.map(([best]) => names.get(best)))
  }
  return macroF1(
    rest.map(({ category }) => category),
    found,
  )
}

/** Each note joins two texts, so that nearly all differ, and its trace has 2,000 characters. */
async function timeSuggestions(app, language, texts) {
  const random = seededRandom(1)
  const any = () => texts[Math.floor(random() * texts.length)]
  await storeNotes(
    app,
    Array.from({ length: MANY_NOTES }, () => ({ note: `${any()} ${any()}` })),
  )
  await app.context.db.pool.query('UPDATE "Trace" SET question = $1, answer = $2', [
    texts.slice(0, 50).join(' ').slice(0, 500),
    texts.slice(50, 250).join(' ').slice(0, 1500),
  ])
  const suggesting = timed(() => call(app, 'GET', 'taxonomy/suggestions'))
  const progress = { done: false }
  const finished = suggesting.finally(() => (progress.done = true))
  let worst = 0
  while (!progress.done) {
    worst = Math.max(worst, await timed(() => storeTraces(app, trace())))
    await pause(INGEST_PAUSE_MS)
  }
  const ms = await finished
  const figure = `${ms} ms, slowest ingest meanwhile ${worst} ms`
  report(`${MANY_NOTES} in ${language}`, figure, `${TARGET_MS} ms`, ms <= TARGET_MS)

  for (let number = 0; number < 10; number += 1) {
    await call(app, 'POST', 'categories', { name: `${number}`, definition: any() })
  }
  const classify = () => timed(() => call(app, 'POST', 'taxonomy/classify', { notes: [any()] }))
  console.log(
    `Notes, classify in ${language}: ${await classify()} ms after a change, then ${await classify()} ms`,
  )
}

async function timed(work) {
  const start = performance.now()
  await work()
  return Math.round(performance.now() - start)
}

function reportScore(name, score, baseline) {
  const target = baseline + MARGIN
  report(name, `${score.toFixed(3)} (baseline ${baseline})`, target.toFixed(2), score >= target)
}

function report(name, figure, target, met) {
  console.log(`Notes, ${name}: ${figure}. Target ${target}: ${met ? 'met' : 'MISSED'}`)
  if (!met) process.exitCode = 1
}
