import { expect, test } from '@playwright/test'
import { queueOf, storeTraces, trace, turnsOf, vote } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { openAsAdmin } from './session.js'

const HEX_ID = '4bf92f3577b34da6a3ce929d0e0e4736'

let app

test.beforeAll(async () => {
  app = await startTestServer()
  const steps = [
    { kind: 'model', name: 'chat', startMs: 0, durationMs: 250 },
    { kind: 'tool', name: 'lookup_order', startMs: 250, durationMs: 750, depth: 1 },
  ]
  await storeTraces(
    app,
    trace({
      id: HEX_ID,
      input: 'Where is my parcel?',
      steps,
      tokens: { input: 90, cacheRead: 64 },
    }),
    trace({ id: 'zh', input: '怎么申请<b>退款</b>？', segments: { channel: 'app' } }),
    ...turnsOf(
      [
        ['Do you sell kettles?', 'We do.'],
        ['In blue?', 'Only in red.'],
      ],
      'kettles',
    ),
  )
  await app.feedback([vote('zh')])
  await app.settle()
})

test.afterAll(() => app.close())

test.beforeEach(async ({ page }) => {
  await openAsAdmin(page, app, '/traces')
})

const rowsOf = (page) => page.locator('tbody tr')

async function search(page, text) {
  await page.getByRole('searchbox').fill(text)
  await page.keyboard.press('Enter')
}

test('a search and its filters survive a reload, and can be cleared', async ({ page }) => {
  await search(page, '退款')
  await expect(page.locator('mark')).toHaveText('退款')
  await page.getByLabel('Signal', { exact: true }).selectOption('Thumbs-down')
  await page.getByLabel('Segment').fill('channel=app')
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL(/signal=thumb_down&segment.channel=app/)
  await page.reload()
  await expect(rowsOf(page)).toHaveText([/怎么申请<b>退款<\/b>/])
  await page.getByLabel('Verdict').selectOption('Fail')
  await expect(page.getByText('No trace matches')).toBeVisible()
  await page.getByRole('button', { name: 'Clear filters' }).click()
  await expect(rowsOf(page)).toHaveCount(4)
  await expect(page.getByRole('searchbox')).toHaveValue('')
})

test('a pasted traceparent opens the trace, with its waterfall and what it lacks', async ({
  page,
}) => {
  await search(page, `00-${HEX_ID.toUpperCase()}-00f067aa0ba902b7-01`)
  await expect(page.getByRole('heading', { name: HEX_ID })).toBeVisible()
  const bar = page.getByRole('listitem').filter({ hasText: 'lookup_order' }).locator('rect')
  await expect(bar).toHaveAttribute('x', '25%')
  await expect(bar).toHaveAttribute('width', '75%')
  await expect(page.getByRole('region', { name: 'Details' })).toContainText(/Read from cache\s*64/)
  await expect(page.getByRole('region', { name: 'Replay' })).toContainText('Tool results')
})

test('the keyboard sends a trace to review and walks its conversation', async ({ page }) => {
  const link = page.getByRole('link', { name: 'Do you sell kettles?' })
  await link.press('Space')
  await page.getByRole('button', { name: 'Send to review' }).press('Enter')
  await expect(rowsOf(page).filter({ has: link })).toContainText('In queue')
  expect((await queueOf(app))[0].traceId).toBe('kettles.1')

  await link.press('Enter')
  await expect(page.getByRole('button', { name: 'Previous turn' })).toBeDisabled()
  await page.keyboard.press('j')
  await expect(page.getByRole('heading', { name: 'kettles.2' })).toBeVisible()
  await page.goBack()
  await expect(page.getByRole('link', { name: 'In blue?' })).toBeFocused()
})

test('the page follows a search past an empty page, and recovers from a failure', async ({
  page,
}) => {
  await expect(rowsOf(page)).toHaveCount(4)
  const { nextCursor, searchedTo } = (await app.api('GET', '/api/v1/traces?limit=1')).body
  const replies = [{ json: { traces: [], nextCursor, searchedTo } }, { status: 503, json: {} }]
  await page.route('**/api/v1/traces?*', (route) =>
    replies.length > 0 ? route.fulfill(replies.shift()) : route.continue(),
  )
  await search(page, '')
  await page.getByRole('button', { name: 'Try again' }).click()
  await expect(rowsOf(page)).toHaveCount(3)
})
