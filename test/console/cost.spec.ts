import { expect, test } from '@playwright/test'
import { DAY_MS } from '../../server/platform/clock.js'
import { storeTraces, trace } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

let app

test.beforeAll(async () => {
  app = await startTestServer()
})
test.afterAll(() => app.close())
test.beforeEach(({ page }) => signIn(page, app))

test('a lead prices a model, and a later cut leaves the past alone', async ({ page }) => {
  const call = { startedAt: Date.now() - 3 * DAY_MS, tokens: { input: 1_000_000, output: 0 } }
  await storeTraces(app, trace({ ...call, model: 'large' }), trace({ ...call, model: 'small' }))
  await app.settle()
  await page.goto(`${app.url}/monitor/cost`)
  const cost = page.getByRole('definition').first()
  const field = (name) => page.getByRole('spinbutton', { name, exact: true })
  const save = () => page.getByRole('button', { name: 'Save' }).click()
  await expect(cost).toHaveText('Unknown')

  const lacking = page.getByRole('row', { name: /large No price/ })
  await lacking.getByRole('button', { name: 'Set price' }).click()
  await field('Input').fill('2.5')
  await field('Output').fill('10')
  await save()
  await expect(cost).toHaveText('at least $2.50')
  await expect(page.getByText('The cost is partial.')).toBeVisible()
  await expect(page.getByText('Hollow: still counting').first()).toBeVisible()

  await page.getByRole('button', { name: 'New price' }).click()
  await field('Input').fill('1')
  await save()
  await expect(page.getByRole('row', { name: /large.*\$1\.00/ })).toBeVisible()
  await expect(cost).toHaveText('at least $2.50')

  await page.getByRole('button', { name: 'New price' }).click()
  await page.getByLabel('In effect from').fill('')
  await save()
  await expect(page.getByRole('alert')).toContainText('already has a price')
  await page.getByRole('button', { name: 'Cancel' }).click()

  await page.getByRole('button', { name: 'Remove: large, The beginning' }).click()
  await page.getByRole('button', { name: 'Remove', exact: true }).click()
  await expect(cost).toHaveText('Unknown')
})

test('an estimate is marked in the cost and on its trace', async ({ page }) => {
  const price = { model: 'quiet', from: null, input: 10_000, output: 10_000 }
  await app.api('PUT', '/api/v1/monitor/prices', price)
  const call = { model: 'quiet', environment: 'staging', startedAt: Date.now() - DAY_MS }
  const [{ id }] = await storeTraces(app, trace(call))
  await app.settle()
  await page.goto(`${app.url}/monitor/cost?environment=staging`)
  await expect(page.getByRole('definition').first()).toHaveText('about $0.20')
  await expect(page.getByText('The tokens of 1 call are estimated')).toBeVisible()
  await page.goto(`${app.url}/traces?trace=${id}`)
  await expect(page.getByText('13 (estimated)')).toBeVisible()
})

test('a new topic leads to a trace that asks about it', async ({ page }) => {
  const asking = (input, days) =>
    Array.from({ length: 30 }, (_, index) =>
      trace({
        input: `${input} ${'abcdef'[index % 6].repeat(4)}`,
        startedAt: Date.now() - days * DAY_MS,
      }),
    )
  const usual = 'Where is my parcel'
  await storeTraces(
    app,
    ...asking(usual, 10),
    ...asking(usual, 2),
    ...asking('Who pays customs duty', 2),
  )
  await page.goto(`${app.url}/monitor/topics`)
  await expect(page.getByRole('article')).toContainText('New')
  await page.getByRole('link', { name: 'Who pays customs duty' }).first().click()
  await expect(page.getByText('Yes, we refund for 90 days.')).toBeVisible()
})
