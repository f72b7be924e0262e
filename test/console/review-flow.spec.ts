import { expect, test } from '@playwright/test'
import { newMember, signedInAdmin } from '../server/access/visitor.js'
import { storeTraces, trace, turnsOf, unique, vote } from '../support/builders.js'
import { startTestServer } from '../support/server.js'

let app, admin, colleague

const signIn = (context, member) => {
  const [name, value] = member.cookie().split('=')
  return context.addCookies([{ name, value, url: app.url }])
}

test.beforeAll(async () => {
  app = await startTestServer()
  admin = await signedInAdmin(app)
  colleague = await newMember(app, admin, 'annotator')
})
test.afterAll(() => app.close())
test.beforeEach(({ context }) => signIn(context, admin))

const traceIdOn = (page) => page.locator('.trace-id')
const note = (page) => page.getByLabel('What went wrong first?')
const labelsOf = async (id) => (await app.api('GET', `/api/v1/labels?traceId=${id}`)).body.labels
const expectLabels = (id, labels) => expect.poll(() => labelsOf(id)).toMatchObject(labels)
const SAVES = '**/api/v1/labels'

/** Each test has an environment, and so a queue, of its own. */
async function openQueue(page, traces = [trace(), trace()], voted = traces) {
  const environment = unique('flow')
  await storeTraces(app, ...traces.map((one) => ({ ...one, segments: { environment } })))
  await app.feedback(voted.map(({ id }) => vote(id)))
  await app.settle()
  const url = `${app.url}/review?environment=${environment}`
  await page.goto(url)
  const first = await traceIdOn(page).textContent()
  await expect(page.getByText(`${voted.length} waiting`)).toBeVisible()
  return { url, first, second: traces.find(({ id }) => id !== first)?.id }
}

async function fail(page, text) {
  await note(page).fill(text)
  await page.getByRole('button', { name: /^Save/ }).click()
}

async function holdSaves(page) {
  let arrive
  const network = new Promise((resolve) => (arrive = resolve))
  await page.route(SAVES, (route) => network.then(() => route.continue()))
  return arrive
}

test('a doubled key on a slow network labels one item once, and the counts move', async ({
  page,
}) => {
  const { first, second } = await openQueue(page)
  const arrive = await holdSaves(page)
  await page.clock.install()
  await page.clock.pauseAt(Date.now() + 5000)
  await page.keyboard.type('pp')
  await expect(traceIdOn(page)).toHaveText(second)
  await expect(page.getByText('1 waiting')).toBeVisible()
  await page.keyboard.press('p')
  arrive()
  await expectLabels(first, [{ revision: 1 }])
  await expect(traceIdOn(page)).toHaveText(second)
  expect(await labelsOf(second)).toEqual([])
})

test('a double click labels one item', async ({ page }) => {
  const { first, second } = await openQueue(page)
  await page.getByRole('button', { name: /^Pass/ }).dblclick({ delay: 40 })
  await expectLabels(first, [{ revision: 1 }])
  await expect(traceIdOn(page)).toHaveText(second)
})

test('a failed save is shown, outlives its tab and is sent later', async ({ page, context }) => {
  const { first, second, url } = await openQueue(page)
  await context.route(SAVES, (route) => route.fulfill({ status: 503 }))
  await fail(page, 'Wrong policy')
  await expect(page.getByRole('alert')).toContainText('1 save not sent yet')
  await page.close()
  const next = await context.newPage()
  await next.goto(url)
  await expect(traceIdOn(next)).toHaveText(second)
  await context.unrouteAll()
  await expectLabels(first, [{ note: 'Wrong policy', revision: 1 }])
  await expect(next.getByRole('alert')).toHaveCount(0)
})

test('a save waits through an expired sign-in for its own annotator', async ({ page, context }) => {
  const { first } = await openQueue(page)
  await context.clearCookies()
  await fail(page, 'Mine')
  await expect(page.getByRole('button', { name: 'Sign in again' })).toBeVisible()
  await signIn(context, colleague)
  await expect(page.getByText('Someone else has signed in')).toBeVisible()
  await signIn(context, admin)
  await page.reload()
  await expectLabels(first, [{ note: 'Mine', annotator: app.admin.email }])
})

test('a refused save comes back with its text', async ({ page }) => {
  const { first } = await openQueue(page)
  const json = { detail: 'No such category' }
  await page.route(SAVES, (route) => route.fulfill({ status: 400, json }), { times: 1 })
  await fail(page, 'Keep me')
  await expect(page.getByRole('alert')).toContainText('No such category')
  await page.reload()
  await page.getByRole('button', { name: 'Open with your text' }).click()
  await expect(traceIdOn(page)).toHaveText(first)
  await expect(note(page)).toHaveValue('Keep me')
  await page.keyboard.press('Control+Enter')
  await expectLabels(first, [{ note: 'Keep me' }])
  await expect(page.getByRole('alert')).toHaveCount(0)
})

test('undoing a pending save withdraws it and keeps the order of items', async ({ page }) => {
  const { first, second } = await openQueue(page)
  const arrive = await holdSaves(page)
  await fail(page, 'Too hasty')
  await expect(traceIdOn(page)).toHaveText(second)
  await page.keyboard.press('u')
  await expect(note(page)).toHaveValue('Too hasty')
  const undone = page.waitForResponse('**/labels/undo')
  arrive()
  await undone
  expect(await labelsOf(first)).toEqual([])
  await page.keyboard.press('p')
  await expect(traceIdOn(page)).toHaveText(second)
  await expectLabels(first, [{ verdict: 'pass' }])
})

test('an earlier label is edited with history, and the held draft stays', async ({ page }) => {
  const { first, second } = await openQueue(page)
  await fail(page, 'First thought')
  await expect(traceIdOn(page)).toHaveText(second)
  await note(page).fill('Half written')
  await page.keyboard.press('Alt+b')
  await expect(page.getByRole('button', { name: /First thought/ })).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(note(page)).toHaveValue('First thought')
  await fail(page, 'Second thought')
  await expect(note(page)).toHaveValue('Half written')
  await page.keyboard.press('Alt+b')
  await page.getByRole('button', { name: 'History' }).first().click()
  await expect(page.locator('tb-earlier-labels li')).toHaveText([/Second thought/, /First thought/])
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: /^Undo/ }).click()
  await expectLabels(first, [{ note: 'First thought' }])
})

test('another turn is labelled in place', async ({ page }) => {
  const turns = turnsOf([
    ['Hello', 'Hi there'],
    ['Can I return shoes?', 'No'],
  ])
  const { first } = await openQueue(page, turns, [turns[1]])
  await note(page).fill('Held draft')
  await page
    .locator('tb-conversation')
    .evaluate(
      (element, detail) => element.dispatchEvent(new CustomEvent('open-turn', { detail })),
      turns[0].id,
    )
  await expect(traceIdOn(page)).toHaveText(turns[0].id)
  await fail(page, 'Went wrong here')
  await expect(traceIdOn(page)).toHaveText(first)
  await expect(note(page)).toHaveValue('Held draft')
  await expectLabels(turns[0].id, [{ note: 'Went wrong here' }])
})

test('dismissing and asking a lead empty the queue', async ({ page }) => {
  const { second } = await openQueue(page)
  await page.keyboard.press('d')
  await expect(traceIdOn(page)).toHaveText(second)
  await page.keyboard.press('q')
  await page.keyboard.type('Is this our policy?')
  await page.keyboard.press('Control+Enter')
  await expect(page.getByText('Nothing is waiting')).toBeVisible()
  const questions = async () => (await admin.call('GET', '/api/v1/queue/questions')).body.questions
  await expect.poll(questions).toMatchObject([{ traceId: second, question: 'Is this our policy?' }])
})

test('a lost connection has its own screen, and the page catches up', async ({ page, context }) => {
  const { first } = await openQueue(page, [trace()])
  await context.route('**/api/**', (route) => route.abort())
  await page.keyboard.press('p')
  await expect(page.getByRole('heading', { name: 'Cannot reach the server' })).toBeVisible()
  await context.unrouteAll()
  await expect(page.getByText('Nothing is waiting')).toBeVisible()
  await expectLabels(first, [{ verdict: 'pass' }])
})

test('two annotators see each other, and one takes over when the other goes', async ({
  page,
  browser,
}) => {
  const { first, second, url } = await openQueue(page)
  const context = await browser.newContext()
  await signIn(context, colleague)
  const other = await context.newPage()
  await other.goto(url)
  await expect(other.getByText('Nothing is left for you')).toBeVisible()
  await other.getByRole('button', { name: '2 online' }).click()
  await expect(other.getByRole('link', { name: first })).toBeVisible()
  await other.keyboard.press('Escape')
  await page.keyboard.press('p')
  await expect(other.getByText('1 waiting')).toBeVisible()
  await page.close()
  // The item is kept for five seconds, in case the page was only reloading.
  await expect(traceIdOn(other)).toHaveText(second, { timeout: 15_000 })
  await fail(other, '政策错误')
  await expectLabels(second, [{ note: '政策错误', annotator: colleague.account.email }])
  await context.close()
})
