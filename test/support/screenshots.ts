// Takes the manual's screenshots from the demo: npm run screenshots
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { demoApi } from '../../server/demo/api.js'
import { openDemoFolder } from '../../server/demo/demo-folder.js'
import { startDemo } from '../../server/demo/start-demo.js'
import { findChromium } from './browser.js'

/** The demo is half Chinese, and the manual is in English. */
async function firstEnglishItem(api) {
  const { items } = await api('GET', '/queue')
  for (const { traceId } of items) {
    const { question } = await api('GET', `/traces/${traceId}`)
    if (!/\p{Script=Han}/u.test(question)) return traceId
  }
  throw new Error("The demo's queue has no English item.")
}

async function addressesOfPictures(api) {
  const { runs } = await api('GET', '/runs')
  const [candidate, baseline] = runs
  return {
    review: `/review?trace=${await firstEnglishItem(api)}`,
    taxonomy: '/taxonomy',
    datasets: '/datasets?dataset=shop-regressions',
    monitor: '/monitor',
    runs: `/runs?run=${candidate.id}&baseline=${baseline.id}`,
  }
}

async function untilRanked(url) {
  while ((await (await fetch(`${url}/readyz`)).json()).backlog > 0) {
    await new Promise((resolve) => setTimeout(resolve, 200))
  }
}

const dataDir = await mkdtemp(join(tmpdir(), 'tellback-screenshots-'))
const demo = await startDemo({ port: 0, dataDir, onSeeding() {} })
const browser = await chromium.launch({ executablePath: findChromium() })
try {
  await untilRanked(demo.consoleUrl)
  const api = demoApi(demo.consoleUrl, openDemoFolder(dataDir).secretKey)
  const addresses = await addressesOfPictures(api)
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
  await page.goto(demo.signInLink)
  await page.waitForURL('**/review?*')
  for (const [name, address] of Object.entries(addresses)) {
    await page.goto(demo.consoleUrl + address, { waitUntil: 'networkidle' })
    await page.screenshot({ path: `docs/images/${name}.png` })
  }
} finally {
  await browser.close()
  await demo.close()
  await rm(dataDir, { recursive: true })
}
