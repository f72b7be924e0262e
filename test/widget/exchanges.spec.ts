import { expect, test } from '@playwright/test'
import { startHostedApp } from '../support/host-page.js'
import { poll } from '../e2e/poll.js'

let app
test.beforeAll(async () => {
  app = await startHostedApp()
})
test.afterAll(() => app.close())

const stored = (traceId, type?) => poll(() => app.storedEvents(traceId, type))
const findTrace = (id) => app.context.db.prisma.trace.findFirst({ where: { id } })
const reported = (traceId) => poll(() => findTrace(traceId))
const ofTypes = (...types) => types.map((type) => ({ type }))

/** Adds a row as a chat does: the question, the answer, a retry button and the widget. */
function addAnswer(page, traceId, attributes = {}) {
  const shared = { 'public-key': app.publicKey, composer: '#chat-input', for: '.answer' }
  return page.evaluate(
    (given) => {
      const make = (tag, className, textContent) =>
        Object.assign(document.createElement(tag), { className, textContent })
      const id = given['trace-id']
      const widget = document.createElement('tellback-feedback')
      for (const [name, value] of Object.entries(given)) widget.setAttribute(name, value)
      const row = document.createElement('div')
      row.append(make('p', 'asked', `Asked ${id}`), make('p', 'answer', `Answered ${id}`))
      row.append(make('button', 'retry', `Retry ${id}`), widget)
      document.querySelector('#log').append(row)
    },
    { ...shared, regenerate: '.retry', 'trace-id': traceId, ...attributes },
  )
}

async function ask(page, text) {
  await page.getByLabel('Message').fill(text)
  await page.keyboard.press('Enter')
}

const markComposer = (page) =>
  page.getByLabel('Message').evaluate((box) => box.setAttribute('data-tellback-composer', ''))

test('each answer is reported with its question, from the first to a regenerated one', async ({
  page,
}) => {
  await page.goto(app.chatPage([]))
  await markComposer(page)
  await ask(page, 'Where is my parcel?')
  await addAnswer(page, 'first')
  await reported('first').toMatchObject({
    question: 'Where is my parcel?',
    answer: 'Answered first',
  })
  await ask(page, 'And the refund?')
  await addAnswer(page, 'second')
  await reported('second').toMatchObject({ question: 'And the refund?', answer: 'Answered second' })
  await page.getByRole('button', { name: 'Retry second' }).click()
  await addAnswer(page, 'third')
  await reported('third').toMatchObject({ question: 'And the refund?' })
})

test('a box that the host did not point at is not read, and a selector finds the question', async ({
  page,
}) => {
  await page.goto(app.chatPage([]))
  await ask(page, 'Nobody pointed at this')
  await addAnswer(page, 'unmarked', { question: '.asked' })
  await addAnswer(page, 'history', { question: '.asked' })
  await reported('unmarked').toMatchObject({ question: 'Asked unmarked' })
  await reported('history').toMatchObject({ question: 'Asked history' })
})

test('questions and answers wait in memory, not in storage', async ({ page, context }) => {
  await page.goto(app.chatPage([]))
  await context.setOffline(true)
  await markComposer(page)
  await ask(page, 'private words')
  await addAnswer(page, 'waiting')
  const storage = () => page.evaluate(() => JSON.stringify(localStorage))
  await poll(storage).toContain('shown')
  expect(await storage()).not.toMatch(/private|Answered/)
  await context.setOffline(false)
  await reported('waiting').toMatchObject({ question: 'private words' })
})

test('with implicit capture off, a vote carries no text', async ({ page }) => {
  await page.goto(app.chatPage([]))
  await markComposer(page)
  await ask(page, 'private words')
  await addAnswer(page, 'silent', { implicit: 'off' })
  await page.getByRole('button', { name: 'Good answer' }).click()
  await stored('silent').toMatchObject(ofTypes('vote'))
  expect(await findTrace('silent')).toBeNull()
})

test('regenerate counts for its own row, stop for the last, and a call for its element', async ({
  page,
}) => {
  await page.goto(app.chatPage([]))
  await addAnswer(page, 'upper', { stop: '#clear' })
  await addAnswer(page, 'lower', { stop: '#clear', streaming: '' })
  await stored('upper', 'shown').toHaveLength(1)
  await page.getByRole('button', { name: 'Retry upper' }).click()
  await page.locator('#clear').click()
  await page.locator('[trace-id=lower]').evaluate((widget) => widget.report('handoff'))
  await stored('upper').toMatchObject(ofTypes('shown', 'regenerate'))
  await stored('lower').toMatchObject(ofTypes('stop', 'handoff'))
})

test('a button with no name sends a message only if an answer follows', async ({ page }) => {
  await page.clock.install()
  await page.goto(app.chatPage([]))
  await addAnswer(page, 'icons')
  const icon = await page.locator('#clear').elementHandle()
  await icon.evaluate((button) => Object.assign(button, { id: 'icon', textContent: '×' }))
  await page.getByLabel('Message').fill('a discarded draft')
  await icon.click()
  await page.clock.runFor(2000)
  await page.getByRole('button', { name: 'Retry icons' }).click()
  await addAnswer(page, 'retried')
  await page.getByLabel('Message').fill('really sent')
  await icon.click()
  await addAnswer(page, 'followed')
  await stored('retried', 'message').toMatchObject([{ text: 'really sent' }])
  await reported('followed').toMatchObject({ question: 'really sent' })
  await reported('retried').toMatchObject({ question: null })
  expect(await app.storedEvents('icons', 'message')).toEqual([])
})

test('reading while the answer streams is dwell', async ({ page }) => {
  await page.clock.install()
  await page.goto(app.chatPage([{ 'trace-id': 'above' }, { 'trace-id': 'along', streaming: '' }]))
  await stored('above', 'shown').toHaveLength(1)
  await page.clock.fastForward(60_000)
  await page.locator('[trace-id=along]').evaluate((widget) => (widget.streaming = false))
  await stored('along', 'shown').toHaveLength(1)
  await page.goto(`${app.origin}/elsewhere`)
  await stored('along', 'leave').toHaveLength(1)
  const [{ dwellMs }] = await app.storedEvents('along', 'leave')
  expect(Math.floor(dwellMs / 60_000)).toBe(1)
})

test('the headless client of a second copy captures and votes with no element', async ({
  page,
}) => {
  await page.goto(app.chatPage([]))
  await page.evaluate(
    async ({ url, publicKey }) => {
      const { answerFor, watchAnswer } = await import(`${url}/widget.js?again`)
      const options = { publicKey, traceId: 'headless' }
      const answer = (window.answer = answerFor({ ...options, streaming: true }))
      watchAnswer(answer, document.querySelector('#log'), { composer: '#chat-input', for: 'h1' })
      answer.subscribe(() => (document.title = `${answer.value} ${answer.delivery}`))
      await new Promise((resolve) => new IntersectionObserver(resolve).observe(document.body))
      answerFor(options)
    },
    { url: app.url, publicKey: app.publicKey },
  )
  await reported('headless').toMatchObject({ answer: 'Help' })
  await ask(page, 'Again?')
  await stored('headless', 'message').toHaveLength(1)
  await page.evaluate(() => {
    window.answer.report('stop')
    window.answer.vote('down', { reasons: ['slow'] })
  })
  await expect(page).toHaveTitle('down sent')
  await stored('headless').toMatchObject([
    ...ofTypes('shown', 'message', 'stop'),
    { reasons: ['slow'] },
  ])
})

test('leaving in mid-answer reports the text so far', async ({ page }) => {
  await page.goto(app.chatPage([]))
  await addAnswer(page, 'cut-short', { streaming: '', question: '.asked' })
  await page.goto('about:blank')
  await reported('cut-short').toMatchObject({
    question: 'Asked cut-short',
    answer: 'Answered cut-short',
  })
})

test('a stream that the departure itself broke still counts as streaming', async ({ page }) => {
  await page.goto(app.chatPage([]))
  await addAnswer(page, 'broken', { streaming: '' })
  await page.getByRole('button', { name: 'Retry broken' }).hover()
  await page.evaluate(async () => {
    document.querySelector('tellback-feedback').removeAttribute('streaming')
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))
    dispatchEvent(new PageTransitionEvent('pagehide'))
  })
  await stored('broken', 'leave').toMatchObject([{ streaming: true }])
})
