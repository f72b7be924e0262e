// Takes the manual's screenshots from the demo: npm run screenshots
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { startDemo } from '../../server/demo/start-demo.js'
import { findChromium } from './browser.js'

const PAGES = ['review', 'taxonomy', 'datasets', 'monitor']

const dataDir = await mkdtemp(join(tmpdir(), 'tellback-screenshots-'))
const demo = await startDemo({ port: 0, dataDir, onSeeding() {} })
const browser = await chromium.launch({ executablePath: findChromium() })
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } })
await page.goto(demo.signInLink)
await page.waitForURL('**/review')
for (const name of PAGES) {
  await page.goto(`${demo.consoleUrl}/${name}`, { waitUntil: 'networkidle' })
  await page.screenshot({ path: `docs/images/${name}.png` })
}
await browser.close()
await demo.close()
await rm(dataDir, { recursive: true })
