import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { median, quantile, rounded, timed, timesOf } from '../measure.js'
import { batchesOf, sendTraffic } from './fill.js'
import { signedInPage } from './pages.js'
import { traffic } from './traffic.js'

const TRACES_A_REQUEST = 50
const PEAK_TRACES = 10_000
/** Background work holds back for a few seconds after a person's request. */
const UNWATCHED_MS = 5000
const LOADED_MS = 15_000

export const freshTraffic = (count) =>
  batchesOf(
    traffic(count, Date.now(), { seed: 1 + (Date.now() % 1e9), days: 0.01 }),
    TRACES_A_REQUEST,
  )

const summary = (times) => ({ p50: rounded(median(times)), p95: rounded(quantile(times, 0.95)) })

/** Traces a second, with the clock running until the backlog is 0. */
export async function measurePeak(app) {
  const batches = [...freshTraffic(PEAK_TRACES)]
  await pause(UNWATCHED_MS)
  const sendAll = async () => {
    while (batches.length > 0) await sendTraffic(app, batches.shift())
  }
  const ms = await timed(() => Promise.all([sendAll(), sendAll()]).then(app.settle))
  return (PEAK_TRACES * 1000) / ms
}

/** Sends on a timetable, so that a slow reply does not lighten the load. */
export async function sendSteadily(app, perSecond, forMs) {
  const startedAt = performance.now()
  const replies = []
  for (const batch of freshTraffic(Math.ceil((perSecond * forMs) / 1000))) {
    await pause(
      startedAt + (replies.length * TRACES_A_REQUEST * 1000) / perSecond - performance.now(),
    )
    replies.push(sendTraffic(app, batch))
  }
  await Promise.all(replies)
}

/** What the review screen asks of the server for each item. */
export async function reviewOne(app, times = { Claim: [], Read: [], Save: [] }) {
  const annotator = 'loaded'
  let item
  times.Claim.push(
    await timed(async () => ({ item } = await app.call('POST', '/queue/claim', { annotator }))),
  )
  times.Read.push(await timed(() => app.call('GET', `/review/${item.traceId}`)))
  const label = { traceId: item.traceId, annotator, verdict: 'pass' }
  times.Save.push(await timed(() => app.call('POST', '/labels', label)))
}

async function reviewUnderLoad(app) {
  const half = Math.round((await measurePeak(app)) / 2)
  const times = { Claim: [], Read: [], Save: [] }
  let isLoaded = true
  async function repeat(work, restMs) {
    while (isLoaded) await work().then(() => pause(restMs))
  }
  await Promise.all([
    sendSteadily(app, half, LOADED_MS).finally(() => (isLoaded = false)),
    repeat(() => app.call('GET', '/datasets/main/export'), 0),
    repeat(() => reviewOne(app, times), 100),
  ])
  await app.settle()
  const rows = Object.entries(times).map(([name, own]) => [
    `${name}, beside ${half} traces/s and exports`,
    summary(own),
  ])
  return Object.fromEntries(rows)
}

/** From sending a vote to an open console having read what it changed. */
async function timeVotes(app) {
  const { browser, page } = await signedInPage(app)
  await page.goto('/review', { waitUntil: 'networkidle' })
  const times = []
  while (times.length < 10) {
    await pause(1100)
    const vote = {
      id: 'v',
      type: 'vote',
      traceId: randomUUID(),
      voter: 'v',
      revision: 1,
      value: 'down',
    }
    times.push(
      await timed(() =>
        Promise.all([page.waitForResponse('**/queue/counts*'), app.feedback([vote])]),
      ),
    )
  }
  await browser.close()
  return summary(times)
}

export async function timeLiveWork(app) {
  await app.settle()
  const claims = await timesOf(100, () => app.call('POST', '/queue/claim', { annotator: 'idle' }))
  const table = { 'Claim, idle': summary(claims), 'Vote to open console': await timeVotes(app) }
  return { ...table, ...(await reviewUnderLoad(app)) }
}
