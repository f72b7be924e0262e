import { expect, test } from '@playwright/test'
import { startHostedApp } from '../support/host-page.js'
import { poll } from '../e2e/poll.js'

let app
test.beforeAll(async () => {
  app = await startHostedApp()
})
test.afterAll(() => app.close())

const up = (page) => page.locator('[part=thumb-up]')
const votes = (traceId) => poll(() => app.storedEvents(traceId, 'vote'))
const waitingInStorage = (page) =>
  page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith('tellback:event')))

test('offline, a vote is stored without the message text, and both go when online', async ({
  page,
  context,
}) => {
  await page.goto(app.chatPage([{ 'trace-id': 'offline' }]))
  await expect(up(page)).toBeEnabled()
  await context.setOffline(true)
  await page.getByLabel('Message').fill('my private words')
  await page.keyboard.press('Enter')
  await up(page).click()
  await expect(page.getByRole('status')).toContainText('Saved')
  const stored = await page.evaluate(() => JSON.stringify(localStorage))
  expect(stored).toContain('vote')
  expect(stored).not.toContain('private')
  await context.setOffline(false)
  await votes('offline').toHaveLength(1)
  await poll(() => app.storedEvents('offline', 'message')).toHaveLength(1)
  await poll(() => waitingInStorage(page)).toEqual([])
})

test('a vote that the server was too busy for goes with the next page', async ({
  page,
  context,
}) => {
  await page.route('**/v1/feedback', (route) =>
    route.fulfill({ status: 503, headers: { 'access-control-allow-origin': '*' } }),
  )
  await page.goto(app.chatPage([{ 'trace-id': 'busy' }]))
  await up(page).click()
  await expect(page.getByRole('status')).toContainText('Saved')
  expect(await app.storedEvents('busy')).toEqual([])
  await (await context.newPage()).goto(app.chatPage([]))
  await votes('busy').toHaveLength(1)
})

test('a vote whose acknowledgement was lost is sent again and stored once', async ({ page }) => {
  await page.goto(app.chatPage([{ 'trace-id': 'twice' }]))
  await poll(() => app.storedEvents('twice', 'shown')).toHaveLength(1)
  async function loseReply(route) {
    await route.fetch()
    await route.abort()
  }
  await page.route('**/v1/feedback', loseReply, { times: 1 })
  await up(page).click()
  await expect(page.getByRole('status')).toContainText('Saved')
  await expect(page.getByRole('status')).toContainText('Thanks')
  await votes('twice').toHaveLength(1)
})

test('a vote survives the tab closing right after the click', async ({ page }) => {
  await page.goto(app.chatPage([{ 'trace-id': 'closed' }]))
  await up(page).click()
  await page.close()
  await votes('closed').toMatchObject([{ value: 'up' }])
})

test('with storage blocked, a vote waits in memory and another survives closing', async ({
  page,
  context,
}) => {
  const errors = []
  page.on('pageerror', (error) => errors.push(error))
  await page.addInitScript(() => {
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('Access is denied', 'SecurityError')
      },
    })
  })
  await page.goto(app.chatPage([{ 'trace-id': 'blocked' }]))
  await context.setOffline(true)
  await up(page).click()
  await expect(page.getByRole('status')).toContainText('Saved')
  await context.setOffline(false)
  await expect(page.getByRole('status')).toContainText('Thanks')
  await page.locator('[part=thumb-down]').click()
  await page.close()
  const [{ voter }] = await app.storedEvents('blocked', 'vote')
  await votes('blocked').toMatchObject([
    { voter, revision: 1, value: 'up' },
    { voter, revision: 2, value: 'down' },
  ])
  expect(errors).toEqual([])
})

// Last, because the new server allows only the old page’s origin.
test('a vote made while the server is down goes by itself when it is back', async ({ page }) => {
  await page.clock.install()
  await page.goto(app.chatPage([{ 'trace-id': 'outage' }]))
  await expect(up(page)).toBeEnabled()
  const { url, origin } = app
  await app.close()
  await up(page).click()
  await expect(page.getByRole('status')).toContainText('Saved')

  app = await startHostedApp({ TELLBACK_PORT: new URL(url).port, TELLBACK_INIT_ORIGINS: origin })
  await page.clock.fastForward('10:00')
  await votes('outage').toMatchObject([{ value: 'up' }])
  await expect(page.getByRole('status')).toContainText('Thanks')
  await poll(() => waitingInStorage(page)).toEqual([])
})
