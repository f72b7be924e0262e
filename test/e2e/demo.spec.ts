import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { clientOf } from '../support/server.js'
import { checkEveryPage, loadAnew, routeInPlace } from './every-page.js'
import { poll } from './poll.js'

let dataDir
let child
let demo
let cookies

const demoCommand = (folder) => ['dist/server/main.js', 'demo', '--port', '0', '--data-dir', folder]

async function startDemo() {
  // The demo must not even try to read this.
  const env = { ...process.env, DATABASE_URL: 'not a database' }
  child = spawn(process.execPath, demoCommand(dataDir), {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  let printed = ''
  child.stdout.on('data', (chunk) => (printed += chunk))
  await poll(() => printed, { timeout: 60_000 }).toContain('Sign in')
  const [shopUrl, consoleUrl, signInLink] = printed.match(/http:\S+/g)
  const { publicKey, secretKey } = JSON.parse(await readFile(join(dataDir, 'demo-keys.json')))
  return { printed, shopUrl, consoleUrl, signInLink, ...clientOf(consoleUrl, publicKey, secretKey) }
}

async function stopDemo() {
  if (child?.exitCode === null && child.kill()) await once(child, 'exit')
}

const demoLabels = async () => (await demo.api('GET', '/api/v1/labels?limit=500')).body.labels

// Seeding takes ten seconds, so all that needs the demo is in this file.
test.beforeAll(async ({ browser }) => {
  dataDir = await mkdtemp(join(tmpdir(), 'tellback-demo-'))
  demo = await startDemo()
  await demo.settle()
  const page = await browser.newPage()
  await page.goto(demo.signInLink)
  await expect(page.getByRole('region', { name: 'Why this one' })).toBeVisible()
  cookies = await page.context().cookies()
  await page.close()
})
test.afterAll(async () => {
  await stopDemo()
  await rm(dataDir, { recursive: true })
})

test('the seed has signals, a shift in the mix and labels', async () => {
  expect(demo.printed).toContain('invented')
  const { items } = (await demo.api('GET', '/api/v1/queue?limit=500')).body
  expect(items.flatMap(({ reasons }) => reasons.map(({ kind }) => kind))).toEqual(
    expect.arrayContaining(['thumb_down', 're_ask', 'handoff', 'tool_error']),
  )
  const [from, to] = [Date.now() - 7 * 86_400_000, Date.now()].map((at) => new Date(at).toJSON())
  const week = (await demo.api('GET', `/api/v1/monitor/overview?from=${from}&to=${to}`)).body
  const changed = week.rates.filter(({ explanation }) => explanation.cause !== 'none')
  expect(new Set(changed.map(({ explanation }) => explanation.cause))).toEqual(new Set(['mix']))
  expect(changed[0].explanation.mixDrivers[0]).toMatchObject({ value: 'marketplace', isNew: true })
  const labels = await demoLabels()
  expect(new Set(labels.map(({ annotator }) => annotator))).toEqual(
    new Set(['demo-model', 'demo-model-2']),
  )
})

test('a vote in the shop reaches the console', async ({ page, context }) => {
  await page.goto(demo.shopUrl)
  await page.getByRole('button', { name: 'Can I get a refund' }).click()
  await expect(page.getByText('refund for 90 days')).toBeVisible()
  await page.getByRole('button', { name: 'Bad answer' }).click()
  await expect(page.getByText('Thanks for your feedback')).toBeVisible()
  const traceId = await page.locator('tellback-feedback').getAttribute('trace-id')
  await demo.settle()
  await context.addCookies(cookies)
  await page.goto(`${demo.consoleUrl}/review?trace=${traceId}`)
  await expect(page.getByRole('region', { name: 'Why this one' })).toContainText('Thumbs-down')
  await expect(page.getByText('refund for 90 days')).toBeVisible()
})

// One walk loads each page by its address, and the other moves between them as a user does.
const WALKS = [
  { locale: 'en-US', colorScheme: 'light', width: 1440, open: loadAnew },
  { locale: 'zh-CN', colorScheme: 'dark', width: 820, open: routeInPlace },
]

for (const { locale, colorScheme, width, open } of WALKS) {
  test(`every page is accessible and self-contained: ${locale}, ${colorScheme}`, async ({
    browser,
  }) => {
    test.slow()
    const page = await browser.newPage({ locale, colorScheme, viewport: { width, height: 900 } })
    expect(await checkEveryPage(page, { ...demo, cookies }, open)).toEqual(
      expect.arrayContaining([
        '/queue?tab=team',
        '/monitor/scores',
        '/settings?tab=audit',
        expect.stringContaining('/traces?trace='),
      ]),
    )
    await page.close()
  })
}

test('a restart adds nothing', async () => {
  const labels = await demoLabels()
  await stopDemo()
  demo = await startDemo()
  expect(await demoLabels()).toEqual(labels)
})

test('a directory that holds other data is refused', async () => {
  const folder = await mkdtemp(join(dataDir, 'other-'))
  await writeFile(join(folder, 'secret'), 'of a real server')
  const { status, stderr } = spawnSync(process.execPath, demoCommand(folder), { encoding: 'utf8' })
  expect(status).toBe(1)
  expect(stderr).toContain('holds something other than the demo')
})
