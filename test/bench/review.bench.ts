// Save-to-next in Chromium: from the key press to the frame that shows the next answer.
import { setTimeout as pause } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { gzipSync } from 'node:zlib'
import { chromium } from '@playwright/test'
import { traceKeyOf } from '../../server/features/traces/index.js'
import { findChromium } from '../support/browser.js'
import { storeTraces, trace, vote } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { quantile, timesOf } from './measure.js'

const TARGET_MS = 50
/** Far quicker than anyone reads an answer. */
const READING_MS = 400
const ANSWER = 'We **refund** within 30 days.\n\n- Keep the receipt\n- Use the `returns` form\n\n'

/** The items that get served are whole traces. The rest wait below them, as queue rows only. */
async function seed(app, served, waiting) {
  const traces = Array.from({ length: served }, (_, index) =>
    trace({ input: `Can I return order ${index}?`, output: ANSWER.repeat(8) }),
  )
  await storeTraces(app, ...traces)
  for (const { id } of traces) await app.feedback([vote(id)])
  await app.settle()
  const ids = Array.from({ length: waiting - served }, (_, index) => `waiting-${index}`)
  await app.context.db.pool.query(
    `INSERT INTO "Item" ("traceKey", "projectId", "traceId", environment, priority, "servePriority", reasons)
     SELECT key, $1, id, 'production', lowest - place, lowest - place, '{}'
     FROM unnest($2::uuid[], $3::text[]) WITH ORDINALITY AS seeded (key, id, place),
          (SELECT min("servePriority") AS lowest FROM "Item") served`,
    [app.projectId, ids.map((id) => traceKeyOf(app.projectId, id)), ids],
  )
  await app.context.db.pool.query('ANALYZE "Item"')
}

/** Runs in the page. A message posted from a frame callback arrives after that frame is painted. */
const TIME_NEXT = `conversation => {
  const shown = () => conversation().shadowRoot.querySelector('.trace-id').textContent
  const before = shown()
  window.saveToNext = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) => {
    const channel = new MessageChannel()
    channel.port1.onmessage = () => resolve(performance.now() - timeStamp)
    const check = () => conversation() && shown() !== before
      ? channel.port2.postMessage(null) : requestAnimationFrame(check)
    requestAnimationFrame(check)
  }, { once: true, capture: true }))
}`
const FIND_CONVERSATION = `() => review.shadowRoot.querySelector('tb-workspace')?.shadowRoot.querySelector('tb-conversation')`

export async function run(args) {
  const { values } = parseArgs({
    args,
    options: {
      items: { type: 'string', default: '100000' },
      saves: { type: 'string', default: '100' },
    },
  })
  const saves = Number(values.saves)
  const app = await startTestServer({ TELLBACK_RATE_LIMIT: 'off' })
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu'] })
  try {
    await seed(app, saves + 2, Number(values.items))
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } })
    const scripts = []
    page.on('response', (reply) => reply.url().endsWith('.js') && scripts.push(reply.body()))
    await page.request.post(`${app.url}/api/auth/sign-in/email`, {
      data: app.admin,
      headers: { origin: app.url },
    })
    await page.goto(`${app.url}/review?lane=priority`)
    await page.locator('.trace-id').waitFor()
    await page.locator('tb-review').evaluate((review) => void Object.assign(window, { review }))
    const times = []
    while (times.length < saves) {
      await page.evaluate(`(${TIME_NEXT})(${FIND_CONVERSATION})`)
      await pause(READING_MS)
      await page.keyboard.press('p')
      times.push(await page.evaluate('saveToNext'))
    }
    const at = (share) => quantile(times, share)
    await pause(READING_MS)
    const stored = await app.context.db.prisma.label.count()
    const bytes = (await Promise.all(scripts)).reduce((sum, body) => sum + gzipSync(body).length, 0)
    console.log(`${values.items} items waiting, ${saves} saves, ${stored} labels stored`)
    console.log(
      `Save to next: p50 ${at(0.5).toFixed(1)} ms, p95 ${at(0.95).toFixed(1)} ms (target ${TARGET_MS})`,
    )
    const claims = await timesOf(200, () =>
      app.api('POST', '/api/v1/queue/claim', { annotator: 'timed' }),
    )
    console.log(
      `Claim: p50 ${quantile(claims, 0.5).toFixed(1)} ms, p95 ${quantile(claims, 0.95).toFixed(1)} ms`,
    )
    console.log(`Script: ${(bytes / 1000).toFixed(1)} kB gzipped`)
    if (at(0.95) > TARGET_MS) process.exitCode = 1
  } finally {
    await browser.close()
    await app.close()
  }
}
