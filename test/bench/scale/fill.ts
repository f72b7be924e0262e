import { setTimeout as pause } from 'node:timers/promises'
import { traffic } from './traffic.js'

const TRACES_A_REQUEST = 200
const LARGEST_BACKLOG = 20_000
const CATEGORIES = ['Wrong policy', 'Invented fact', 'Cut short', 'Wrong tool', 'Rude', 'Off topic']
const VARIANTS = ['baseline', 'short']

async function sendTraffic(app, answers) {
  await app.call('POST', '/traces', { traces: answers.map(({ trace }) => withVariant(trace)) })
  const events = answers.flatMap((answer) => answer.events)
  if (events.length > 0) await app.call('POST', '/events', { events })
}

export function* batchesOf(answers, size) {
  const batch = []
  for (const answer of answers) {
    if (batch.push(answer) === size) yield batch.splice(0)
  }
  if (batch.length > 0) yield batch
}

/** A tenth of the users are in an experiment. */
function withVariant(trace) {
  const user = Number(trace.userId.split('-')[1])
  if (user % 10 !== 1) return trace
  const variant = `tone/1/${VARIANTS[Math.floor(user / 10) % 2]}`
  return { ...trace, segments: { ...trace.segments, variant } }
}

export async function fill(app, count, end) {
  const variants = VARIANTS.map((name) => ({ name, weight: 1, text: `Be ${name}.` }))
  await app.call('PUT', '/experiments/tone', {
    variants,
    primary: { metric: 're_ask', better: 'down' },
  })
  await app.call('PUT', '/monitor/prices', { model: 'small', from: null, input: 0.2, output: 0.8 })

  const startedAt = performance.now()
  const batches = batchesOf(traffic(count, end), TRACES_A_REQUEST)
  async function sendAll() {
    for (const batch of batches) {
      await sendTraffic(app, batch)
      while ((await app.api('GET', '/readyz')).body.backlog > LARGEST_BACKLOG) await pause(100)
    }
  }
  await Promise.all([sendAll(), sendAll()])
  await app.settle()
  const seconds = (performance.now() - startedAt) / 1000
  const labels = await label(app, Math.min(Math.ceil(count / 20), 2000))
  return {
    Traces: count,
    'Traces a second, sustained': Math.round(count / seconds),
    Labels: labels,
  }
}

async function label(app, count) {
  const categories = []
  for (const name of CATEGORIES) {
    categories.push(
      await app.call('POST', '/categories', { name, definition: `${name}, in any way.` }),
    )
  }
  let made = 0
  for (; made < count; made++) {
    const annotator = `annotator-${made % 3}`
    const { item } = await app.call('POST', '/queue/claim', { annotator })
    if (!item) break
    const kind = made % CATEGORIES.length
    const failure = {
      verdict: 'fail',
      note: `${CATEGORIES[kind]} about order ${made}`,
      correction: `We refund within ${made + 1} days.`,
      categoryIds: made % 5 === 0 ? [] : [categories[kind].id],
    }
    const judgement = made % 7 < 2 ? { verdict: 'pass' } : failure
    await app.call('POST', '/labels', { traceId: item.traceId, annotator, ...judgement })
  }
  await app.call('POST', '/datasets/main/cases/from-labels', { verdict: 'fail' })
  await app.call('POST', '/datasets/main/cases/accept-checks', {})
  await app.call('POST', '/datasets/main/versions', {})
  await app.settle()
  return made
}
