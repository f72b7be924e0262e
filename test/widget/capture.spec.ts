import { expect, test } from '@playwright/test'
import { startHostedApp } from '../support/host-page.js'
import { poll } from '../e2e/poll.js'

let app
test.beforeAll(async () => {
  app = await startHostedApp()
})
test.afterAll(() => app.close())

const stored = (traceId, type?) => poll(() => app.storedEvents(traceId, type))
const ofTypes = (...types) => types.map((type) => ({ type }))

async function openChat(page, ...answers) {
  await page.goto(app.chatPage(answers))
  await stored(answers.at(-1)['trace-id'], 'shown').toHaveLength(1)
}

/** A vote sends everything that waits with it, so what is not stored by then was not captured. */
async function flushByVoting(page) {
  await page.locator('[part=thumb-up]').first().click()
  await expect(page.getByRole('status').first()).toContainText('Thanks')
}

test('each sent message is reported once, against the last answer', async ({ page }) => {
  await openChat(page, { 'trace-id': 'older' }, { 'trace-id': 'newer' })
  const box = page.getByLabel('Message')
  await box.fill('a discarded draft')
  await page.getByRole('button', { name: 'Clear' }).click()
  await box.fill('tui kuan')
  await box.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
  await box.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 })
  await box.press('Shift+Enter')
  await box.fill('by Enter')
  await box.press('Enter')
  await stored('newer', 'message').toMatchObject([{ text: 'by Enter' }])
  await box.fill('by button')
  await page.getByRole('button', { name: 'Ask' }).click()
  await stored('newer', 'message').toMatchObject([{ text: 'by Enter' }, { text: 'by button' }])
  expect(await app.storedEvents('older', 'message')).toEqual([])
})

test('a draft is not sent because another button was clicked before it was deleted', async ({
  page,
}) => {
  await openChat(page, { 'trace-id': 'draft' })
  await page.getByLabel('Message').fill('never sent')
  await page.locator('[part=thumb-down]').click()
  await page.getByLabel('Message').clear()
  await page.getByLabel('Message').fill('sent')
  await page.keyboard.press('Enter')
  await stored('draft', 'message').toMatchObject([{ text: 'sent' }])
})

test('a handoff, a followed link and a copy are reported, without what was copied', async ({
  page,
}) => {
  const text = 'See <a href="#returns">our policy</a>.'
  await openChat(page, { 'trace-id': 'engaged', for: '#answer-0', text })
  await page.getByRole('link').click()
  await page.locator('#answer-0').selectText()
  await page.keyboard.press('ControlOrMeta+c')
  await page.getByRole('button', { name: 'Talk to a person' }).click()
  await stored('engaged').toMatchObject([
    { answerLength: 15 },
    ...ofTypes('link', 'copy', 'handoff'),
  ])
  expect(JSON.stringify(await app.storedEvents('engaged', 'copy'))).not.toContain('policy')
})

test('a tab switch is not leaving, and its time is not dwell', async ({ page }) => {
  await page.clock.install()
  await openChat(page, { 'trace-id': 'switched' })
  const setHidden = (value) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true })
      document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))
    }, value)
  await page.clock.fastForward(60_000)
  await setHidden(true)
  await page.clock.fastForward(600_000)
  await setHidden(false)
  await page.goto(`${app.origin}/elsewhere`)
  await stored('switched').toMatchObject(ofTypes('shown', 'leave'))
  const [{ dwellMs }] = await app.storedEvents('switched', 'leave')
  expect(Math.floor(dwellMs / 60_000)).toBe(1)
})

test('a rewritten address and an unmounted last answer are not leaving', async ({ page }) => {
  await page.clock.install()
  await openChat(page, { 'trace-id': 'top' }, { 'trace-id': 'bottom' })
  await page.evaluate(() => history.replaceState(null, '', '/chat/17'))
  await page.locator('[trace-id=bottom]').evaluate((element) => element.remove())
  await page.clock.runFor(1000)
  await page.getByRole('button', { name: 'Talk to a person' }).click()
  await stored('bottom').toMatchObject(ofTypes('shown', 'handoff'))
})

for (const how of ['implicit="off"', 'Global Privacy Control']) {
  test(`${how} leaves only votes`, async ({ page }) => {
    const byHost = how.startsWith('implicit')
    if (!byHost) await page.addInitScript(() => (navigator.globalPrivacyControl = true))
    const traceId = `private-${byHost}`
    await page.goto(app.chatPage([{ 'trace-id': traceId, implicit: byHost ? 'off' : 'on' }]))
    await page.getByLabel('Message').fill('Again?')
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: 'Talk to a person' }).click()
    await flushByVoting(page)
    expect(await app.storedEvents(traceId)).toMatchObject(ofTypes('vote'))
  })
}

test('500 widgets add as many page listeners as one, and release them', async ({
  page,
  context,
}) => {
  const devtools = await context.newCDPSession(page)
  async function listenerCount() {
    const { result } = await devtools.send('Runtime.evaluate', { expression: 'window' })
    const reply = await devtools.send('DOMDebugger.getEventListeners', {
      objectId: result.objectId,
    })
    return reply.listeners.length
  }
  async function countWith(count) {
    const answers = Array.from({ length: count }, (_, index) => ({ 'trace-id': `many-${index}` }))
    await page.goto(app.chatPage(answers))
    return listenerCount()
  }
  const none = await countWith(0)
  const one = await countWith(1)
  expect(one).toBeGreaterThan(none)
  expect(await countWith(500)).toBe(one)
  await page.evaluate(() => document.querySelector('#log').remove())
  await poll(listenerCount).toBe(none)
})
