import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { median, quantile, rounded, timed, timesOf } from '../measure.js'
import { batchesOf } from './fill.js'
import { signedInPage } from './pages.js'
import { traffic } from './traffic.js'

const TRACES_A_REQUEST = 50

export const freshTraffic = (count) =>
  batchesOf(
    traffic(count, Date.now(), { seed: 1 + (Date.now() % 1e9), days: 0.01 }),
    TRACES_A_REQUEST,
  )

const summary = (times) => ({ p50: rounded(median(times)), p95: rounded(quantile(times, 0.95)) })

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
  return { 'Claim, idle': summary(claims), 'Vote to open console': await timeVotes(app) }
}
