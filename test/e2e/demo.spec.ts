import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { clientOf } from '../support/server.js'

let dataDir
let child

const demoCommand = () => ['dist/server/main.js', 'demo', '--port', '0', '--data-dir', dataDir]

async function startDemo() {
  // The demo must not even try to read this.
  const env = { ...process.env, DATABASE_URL: 'not a database' }
  child = spawn(process.execPath, demoCommand(), { env, stdio: ['ignore', 'pipe', 'inherit'] })
  let printed = ''
  child.stdout.on('data', (chunk) => (printed += chunk))
  await expect.poll(() => printed, { timeout: 60_000 }).toContain('Sign in')
  const [shopUrl, consoleUrl, signInLink] = printed.match(/http:\S+/g)
  const { publicKey, secretKey } = JSON.parse(await readFile(join(dataDir, 'demo-keys.json')))
  return { printed, shopUrl, signInLink, ...clientOf(consoleUrl, publicKey, secretKey) }
}

async function stopDemo() {
  if (child?.exitCode === null && child.kill()) await once(child, 'exit')
}

const labelsOf = async (demo) => (await demo.api('GET', '/api/v1/labels?limit=500')).body.labels

test.beforeEach(async () => {
  dataDir = await mkdtemp(join(tmpdir(), 'tellback-demo-'))
})
test.afterEach(async () => {
  await stopDemo()
  await rm(dataDir, { recursive: true })
})

test('a vote in the shop reaches the seeded console, and a restart adds nothing', async ({
  page,
}) => {
  const demo = await startDemo()
  expect(demo.printed).toContain('invented')
  await demo.settle()
  const { items } = (await demo.api('GET', '/api/v1/queue?limit=500')).body
  expect(items.flatMap(({ reasons }) => reasons.map(({ kind }) => kind))).toEqual(
    expect.arrayContaining(['thumb_down', 're_ask', 'handoff', 'tool_error']),
  )
  const [from, to] = [Date.now() - 7 * 86_400_000, Date.now()].map((at) => new Date(at).toJSON())
  const week = (await demo.api('GET', `/api/v1/monitor/overview?from=${from}&to=${to}`)).body
  const changed = week.rates.filter(({ explanation }) => explanation.cause !== 'none')
  expect(new Set(changed.map(({ explanation }) => explanation.cause))).toEqual(new Set(['mix']))
  expect(changed[0].explanation.mixDrivers[0]).toMatchObject({ value: 'marketplace', isNew: true })
  const labels = await labelsOf(demo)
  expect(new Set(labels.map(({ annotator }) => annotator))).toEqual(
    new Set(['demo-model', 'demo-model-2']),
  )

  await page.goto(demo.shopUrl)
  await page.getByRole('button', { name: 'Can I get a refund' }).click()
  await expect(page.getByText('refund for 90 days')).toBeVisible()
  await page.getByRole('button', { name: 'Bad answer' }).click()
  await expect(page.getByText('Thanks for your feedback')).toBeVisible()
  const traceId = await page.locator('tellback-feedback').getAttribute('trace-id')
  await demo.settle()
  await page.goto(demo.signInLink)
  await expect(page.getByRole('region', { name: 'Why this one' })).toBeVisible()
  await page.goto(new URL(`/review?trace=${traceId}`, page.url()).href)
  await expect(page.getByRole('region', { name: 'Why this one' })).toContainText('Thumbs-down')
  await expect(page.getByText('refund for 90 days')).toBeVisible()

  await stopDemo()
  expect(await labelsOf(await startDemo())).toEqual(labels)
})

test('a directory that holds other data is refused', async () => {
  await writeFile(join(dataDir, 'secret'), 'of a real server')
  const { status, stderr } = spawnSync(process.execPath, demoCommand(), { encoding: 'utf8' })
  expect(status).toBe(1)
  expect(stderr).toContain('holds something other than the demo')
})
