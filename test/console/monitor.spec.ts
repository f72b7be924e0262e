import { expect, test } from '@playwright/test'
import { storeTraces, trace } from '../support/builders.js'
import { axeFindings } from '../support/page-checks.js'
import { startTestServer } from '../support/server.js'
import { openAsAdmin } from './session.js'

// 20:00 UTC is already the next day here.
test.use({ timezoneId: 'Asia/Shanghai' })

const HARD = 'phone <b>line</b>'
const DAY_MS = 86_400_000
const lastWeek = Math.floor(Date.now() / DAY_MS) * DAY_MS - 9 * DAY_MS + 20 * 3_600_000
const thisWeek = lastWeek + 7 * DAY_MS

let app

const answers = (time, channel, count, cutOff) =>
  Array.from({ length: count }, (_, index) =>
    trace({
      startedAt: new Date(time).toISOString(),
      segments: { channel },
      finishReason: index < cutOff ? 'length' : 'stop',
    }),
  )

test.beforeAll(async () => {
  app = await startTestServer()
  await storeTraces(app, ...answers(lastWeek, 'web', 200, 10))
  const recent = [...answers(thisWeek, 'web', 200, 10), ...answers(thisWeek, HARD, 50, 40)]
  await storeTraces(app, ...recent)
  const scores = recent.slice(0, 40).map(({ id }, index) => ({
    id: `accuracy-${id}`,
    traceId: id,
    name: 'accuracy',
    value: index < 4 ? 0.6 : 0.9,
  }))
  await app.api('POST', '/api/v1/scores', { scores })
  await app.settle()
})
test.afterAll(() => app.close())

test('a lead finds the channel behind a rate, and sends its traces to review', async ({ page }) => {
  await openAsAdmin(page, app, '/monitor')
  const headline = page.getByRole('region', { name: 'Is the system worse' })
  await expect(headline).toContainText('The questions got harder')
  await expect(headline).toContainText(HARD)
  await expect(page.getByRole('button', { name: /^Truncation 20.0% \+15.0 pts/ })).toBeVisible()
  await expect(page.getByRole('row', { name: HARD })).toContainText('0.0% → 20.0%')

  const chart = page.getByRole('application', { name: 'Truncation over time' })
  const tip = page.locator('tb-plot').getByRole('status')
  const day = new Date(thisWeek + DAY_MS).toLocaleDateString('en', {
    month: 'short',
    day: 'numeric',
    timeZone: 'UTC',
  })
  await chart.press('End')
  await expect(tip).toContainText(day)
  await expect(tip).toContainText('50 of 250 answers')
  await expect(tip).toContainText(`New channel: ${HARD}`)
  expect(await axeFindings(page)).toEqual([])
  await chart.press('ArrowDown')
  await chart.press('ArrowDown')
  await chart.press('Enter')
  await page.getByRole('button', { name: 'Send 40 traces to review' }).click()
  await expect(page.getByText('Sent 40 traces to review.')).toBeVisible()

  await page.getByRole('button', { name: 'Show as table' }).click()
  await expect(page.getByRole('row', { name: '40 of 50 answers' })).toContainText('80.0%')
  const explanation = page.getByRole('region', { name: 'What changed' })
  await page.getByLabel('Before: last day').fill('2020-01-01')
  await expect(explanation.getByText('must not be after').first()).toBeVisible()
  await page.getByLabel('Before: first day').fill('2020-01-01')
  await expect(explanation).toContainText('Too little data')
  await page.getByLabel('Filter by segment').selectOption('web')
  await expect(headline).toContainText('No rate moved beyond noise, comparing 200 answers')

  await page.getByRole('link', { name: 'Scores' }).click()
  await expect(page.getByRole('region', { name: 'accuracy' })).toContainText('0.87')
  await page.getByRole('button', { name: 'Worst 5% 0.6' }).click()
  await expect(page.locator('tb-traces-dialog').getByRole('listitem')).toHaveCount(4)
  await page.getByRole('link', { name: 'Open in Traces' }).click()
  await expect(page.getByRole('button', { name: 'Remove Score accuracy ≤' })).toBeVisible()
  await expect(page.getByRole('button', { name: 'Remove channel=web' })).toBeVisible()
})
