import { expect, test } from '@playwright/test'
import { signalsOf, storeTraces, trace, unique } from '../support/builders.js'
import { startHostedApp } from '../support/host-page.js'
import { poll } from '../e2e/poll.js'

const GRACE_MS = 300_000
const LONG = 'Refunds go back to the card that you paid with. '.repeat(40)
const NEEDED = 'I can check. What is your order number? Thanks! 😊'
const NEEDED_IN_CHINESE = '好的。请问您的订单号是多少？我来帮您查询。'

let app
test.beforeAll(async () => {
  app = await startHostedApp()
})
test.afterAll(() => app.close())

const stored = (id, type?) => poll(() => app.storedEvents(id, type))

/** Stores a trace and opens a chat that ends in its answer. */
async function open(page, text, { input = 'Where is my refund?', ...attributes } = {}) {
  const [{ id }] = await storeTraces(app, trace({ input, output: text }))
  await page.goto(app.chatPage([{ 'trace-id': id, for: '#answer-0', text, ...attributes }]))
  if (!('streaming' in attributes)) await stored(id, 'shown').toHaveLength(1)
  return id
}

async function close(page, id, leaves = 1) {
  await page.close()
  await stored(id, 'leave').toHaveLength(leaves)
}

async function abandonOf(id) {
  return (await signalsOf(app, id)).find(({ kind }) => kind === 'abandon')?.evidence.code
}

/** Nothing is decided during the grace period. */
async function verdictOn(id) {
  expect(await abandonOf(id)).toBeUndefined()
  app.clock.advance(GRACE_MS + 2000)
  return abandonOf(id)
}

/** A headless browser keeps every tab visible. */
const switchTab = (page) =>
  page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true })
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))
  })

test.describe('it is abandonment', () => {
  test('to leave while the answer streams, for the last answer alone', async ({ page }) => {
    const [done, cut] = await storeTraces(app, trace({ output: LONG }), trace())
    await page.goto(app.chatPage([{ 'trace-id': done.id }, { 'trace-id': cut.id, streaming: '' }]))
    await stored(done.id, 'shown').toHaveLength(1)
    await close(page, cut.id)
    expect(await verdictOn(cut.id)).toBe('left_streaming')
    await stored(done.id, 'leave').toEqual([])
  })

  test('to leave well before the answer could be read', async ({ page }) => {
    const id = await open(page, LONG)
    await close(page, id)
    expect(await verdictOn(id)).toBe('left_unread')
  })

  test('to change route in a single-page app before reading', async ({ page }) => {
    const id = await open(page, LONG)
    await page.evaluate(() => {
      history.pushState(null, '', '/account')
      document.querySelector('#log').remove()
    })
    await stored(id, 'leave').toHaveLength(1)
    expect(await verdictOn(id)).toBe('left_unread')
  })

  for (const [language, text] of Object.entries({ English: NEEDED, Chinese: NEEDED_IN_CHINESE })) {
    test(`to leave a needed question in ${language} unanswered`, async ({ page }) => {
      const id = await open(page, text)
      await close(page, id)
      expect(await verdictOn(id)).toBe('no_reply')
    })

    test(`when the tab is killed on a needed question in ${language}`, async ({
      page,
      context,
    }) => {
      const id = await open(page, text)
      const devtools = await context.newCDPSession(page)
      const crashed = page.waitForEvent('crash')
      devtools.send('Page.crash').catch(() => {})
      await crashed
      expect(await verdictOn(id)).toBe('no_reply')
      await stored(id).toMatchObject([{ type: 'shown' }])
    })
  }

  test('to leave a needed question open in a background tab, until the reply', async ({ page }) => {
    const id = await open(page, NEEDED)
    await switchTab(page)
    expect(await verdictOn(id)).toBe('no_reply')
    await page.getByLabel('Message').fill('A-1042')
    await page.keyboard.press('Enter')
    await stored(id, 'message').toHaveLength(1)
    expect(await abandonOf(id)).toBeUndefined()
  })
})

test.describe('it is not abandonment', () => {
  for (const text of ['It is refunded. Anything else?', '已退款。还有其他问题吗？']) {
    test(`to leave after “${text}”`, async ({ page }) => {
      const id = await open(page, text)
      await close(page, id)
      expect(await verdictOn(id)).toBeUndefined()
    })
  }

  test('to leave after reading', async ({ page }) => {
    await page.clock.install()
    const id = await open(page, LONG)
    await page.clock.fastForward(60_000)
    await close(page, id)
    expect(await verdictOn(id)).toBeUndefined()
  })

  test('to switch tab before reading', async ({ page }) => {
    const id = await open(page, LONG)
    await switchTab(page)
    await sendWhatWaits(page)
    await stored(id).toMatchObject([{ type: 'shown' }])
    expect(await verdictOn(id)).toBeUndefined()
  })

  test('to reload', async ({ page }) => {
    const id = await open(page, LONG)
    await page.reload()
    await stored(id).toMatchObject([{ type: 'shown' }, { type: 'leave' }, { type: 'shown' }])
    expect(await verdictOn(id)).toBeUndefined()
  })

  test('to reload in mid-stream and see the answer finish', async ({ page }) => {
    const id = await open(page, LONG, { streaming: '' })
    await page.reload()
    await page.locator('tellback-feedback').evaluate((widget) => (widget.streaming = false))
    await stored(id).toMatchObject([{ type: 'leave', streaming: true }, { type: 'shown' }])
    expect(await verdictOn(id)).toBeUndefined()
  })

  test('to return within the grace period', async ({ page, context }) => {
    const id = await open(page, LONG)
    const address = page.url()
    await close(page, id)
    app.clock.advance(GRACE_MS / 2)
    await (await context.newPage()).goto(address)
    await stored(id, 'shown').toHaveLength(2)
    expect(await verdictOn(id)).toBeUndefined()
  })

  const engagements = {
    vote: ['a thumbs-up', (page) => page.locator('[part=thumb-up]').click()],
    link: ['following a link', (page) => page.getByRole('link').click()],
    copy: [
      'a copy',
      async (page) => {
        await page.locator('#answer-0').selectText()
        await page.keyboard.press('ControlOrMeta+c')
      },
    ],
    message: [
      'a thank-you',
      async (page) => {
        await page.getByLabel('Message').fill('Thank you!')
        await page.keyboard.press('Enter')
        // The widget looks at the box again in the next task; no person closes a tab sooner.
        await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)))
      },
    ],
  }
  for (const [type, [name, engage]] of Object.entries(engagements)) {
    test(`to leave at once after ${String(name)}`, async ({ page }) => {
      const id = await open(page, `<a href="/policy">Our policy</a>. ${LONG}`)
      await engage(page)
      await (type === 'link' ? page.waitForURL('**/policy') : page.close())
      await stored(id, 'leave').toHaveLength(1)
      await stored(id, type).toHaveLength(1)
      expect(await verdictOn(id)).toBeUndefined()
    })
  }

  test('to leave while the reply to a thank-you streams', async ({ page }) => {
    const id = await open(page, 'You are', { input: 'Great, thanks!', streaming: '' })
    await close(page, id)
    expect(await verdictOn(id)).toBeUndefined()
  })

  test('to leave a needed question that was never shown', async ({ page }) => {
    const [{ id }] = await storeTraces(app, trace({ output: LONG + NEEDED }))
    const above = { 'trace-id': unique(), text: 'Earlier.<br>'.repeat(200) }
    await page.goto(app.chatPage([above, { 'trace-id': id, for: '#answer-1', text: NEEDED }]))
    await close(page, id)
    await stored(id, 'shown').toEqual([])
    expect(await verdictOn(id)).toBeUndefined()
  })
})

/** Votes on another answer, which takes every waiting event with it. */
async function sendWhatWaits(page) {
  const traceId = unique()
  await page.evaluate(
    async ({ url, ...options }) => (await import(url)).answerFor(options).vote('up'),
    { url: `${app.url}/widget.js`, publicKey: app.publicKey, traceId },
  )
  await stored(traceId, 'vote').toHaveLength(1)
}
