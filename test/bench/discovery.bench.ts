// `npm run bench -- discovery [SEEDS]`: labels needed to see all 12 failure modes, through the API.
import { seededRandom } from '../../server/platform/random.js'
import { event, storeTraces, vote } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { exchangeOf, FINE, MODES } from './failure-modes.js'

const TARGET = 0.5
const FINE_TRACES = 2000
const WEEK = 7 * 24 * 3_600_000

/** Zipf's law with exponent 2: 1,000 traces of the first mode, and 7 of the twelfth. */
const tracesOfMode = (index) => Math.round(1000 / (index + 1) ** 2)

function trafficOf(seed, now) {
  const random = seededRandom(seed * 7919)
  const modes = MODES.flatMap((mode, index) => Array(tracesOfMode(index)).fill(mode))
  return [...modes, ...Array(FINE_TRACES).fill(FINE)].map((mode) => {
    const id = random.hex(32)
    const { events, ...exchange } = exchangeOf(mode, random)
    const startedAt = new Date(now - random.between(0, WEEK)).toISOString()
    return {
      mode,
      trace: { id, startedAt, ...exchange },
      events: events.map((type) => (type === 'down' ? vote(id) : event(type, id))),
    }
  })
}

async function call(app, method, path, body?) {
  const reply = await app.api(method, `/api/v1${path}`, body)
  if (reply.status !== 200) throw new Error(`${path}: ${JSON.stringify(reply.body)}`)
  return reply.body
}

async function send(app, traffic) {
  const traces = traffic.map(({ trace }) => trace)
  const events = traffic.flatMap(({ events }) => events)
  while (traces.length > 0) await storeTraces(app, ...traces.splice(0, 500))
  while (events.length > 0) await call(app, 'POST', '/events', { events: events.splice(0, 100) })
  await app.settle()
}

async function* inPriorityOrder(app) {
  for (let query = ''; ;) {
    const { items, nextCursor } = await call(app, 'GET', `/queue?limit=500${query}`)
    yield* items.map(({ traceId }) => traceId)
    if (!nextCursor) return
    query = `&cursor=${encodeURIComponent(nextCursor)}`
  }
}

/** With the default settings, so the labels spent on the random lane count too. */
async function* claimedAndLabelled(app, modeOf) {
  const annotator = 'simulation'
  for (;;) {
    const { item } = await call(app, 'POST', '/queue/claim', { annotator })
    if (!item) return
    const verdict = modeOf.get(item.traceId) === FINE ? 'pass' : 'fail'
    await call(app, 'POST', '/labels', { traceId: item.traceId, annotator, verdict })
    await app.settle()
    yield item.traceId
  }
}

/** An order that runs out before it has shown every mode is counted at its whole length. */
async function labelsToSeeAll(traceIds, modeOf) {
  const unseen = new Set(MODES)
  let labels = 0
  for await (const traceId of traceIds) {
    labels++
    unseen.delete(modeOf.get(traceId))
    if (unseen.size === 0) break
  }
  return { labels, unseen: unseen.size }
}

async function simulate(seed) {
  const app = await startTestServer({ TELLBACK_RATE_LIMIT: 'off' })
  try {
    const traffic = trafficOf(seed, app.clock.now().getTime())
    const modeOf = new Map(traffic.map(({ trace, mode }) => [trace.id, mode]))
    await send(app, traffic)
    const plain = await labelsToSeeAll(inPriorityOrder(app), modeOf)
    const claimed = await labelsToSeeAll(claimedAndLabelled(app, modeOf), modeOf)
    return { plain, claimed }
  } finally {
    await app.close()
  }
}

export async function reportDiscovery(seeds = 5) {
  const describe = ({ labels, unseen }) => `${labels}${unseen ? ` (${unseen} never seen)` : ''}`
  const total = { plain: 0, claimed: 0, unseen: 0 }
  console.log(`Labels until all ${MODES.length} failure modes are seen`)
  for (let seed = 1; seed <= seeds; seed++) {
    const { plain, claimed } = await simulate(seed)
    console.log(`  seed ${seed}: claims ${describe(claimed)}, plain priority ${describe(plain)}`)
    total.plain += plain.labels
    total.claimed += claimed.labels
    total.unseen += claimed.unseen
  }
  const ratio = total.claimed / total.plain
  const met = ratio <= TARGET && total.unseen === 0
  console.log(`  ratio ${ratio.toFixed(2)}, target at most ${TARGET}: ${met ? 'met' : 'MISSED'}`)
  return met
}

export async function run([seeds]) {
  if (!(await reportDiscovery(seeds && Number(seeds)))) process.exitCode = 1
}
