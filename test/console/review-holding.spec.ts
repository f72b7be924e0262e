import { expect, test } from '@playwright/test'
import { storeTraces, trace, unique, vote } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

let app

test.beforeAll(async () => {
  app = await startTestServer()
})
test.afterAll(() => app.close())
test.beforeEach(({ context }) => signIn(context, app))

const traceIdOn = (page) => page.locator('.trace-id')
const note = (page) => page.getByLabel('What went wrong first?')
const post = async (path, body) => (await app.api('POST', `/api/v1/${path}`, body)).body
const get = async (path) => (await app.api('GET', `/api/v1/${path}`)).body
const labelsOf = async (id) => (await get(`labels?traceId=${id}`)).labels
const holdAsBo = async (id) =>
  (await post('queue/hold', { annotator: 'Bo', traceIds: [id] })).holds[0].state

/** Each test has an environment, and so a queue, of its own. */
async function fillQueue(count) {
  const environment = unique('hold')
  const traces = Array.from({ length: count }, () => trace({ segments: { environment } }))
  await storeTraces(app, ...traces)
  await app.feedback(traces.map(({ id }) => vote(id)))
  await app.settle()
  return { url: `${app.url}/review?environment=${environment}`, ids: traces.map(({ id }) => id) }
}

async function openQueue(page, count) {
  const queue = await fillQueue(count)
  await page.goto(queue.url)
  await expect(page.getByText(`${count} waiting`)).toBeVisible()
  return { ...queue, first: await traceIdOn(page).textContent() }
}

/** Returns functions that cut and restore both requests and the socket. */
async function network(page) {
  let down = false
  const sockets = []
  await page.route('**/api/**', (route) => (down ? route.abort() : route.continue()))
  await page.routeWebSocket(/socket\.io/, (socket) => {
    if (down) return socket.close()
    sockets.push(socket, socket.connectToServer())
  })
  return {
    cut: async () => {
      await expect(page.getByText('1 online')).toBeVisible()
      down = true
      for (const socket of sockets.splice(0)) await socket.close()
      const { prisma } = app.context.db
      const soon = () => ({ gt: app.clock.now(), lte: new Date(+app.clock.now() + 120_000) })
      const where = () => ({ state: 'leased', leasedUntil: soon() })
      await expect.poll(() => prisma.assignment.count({ where: where() })).toBeGreaterThan(0)
    },
    restore: () => (down = false),
  }
}

for (const key of ['p', 's', 'd', 'q']) {
  test(`undoing ${key} holds the item again, as it was`, async ({ page }) => {
    const { first } = await openQueue(page, 2)
    await note(page).fill('Not sure')
    await page.keyboard.press(`Alt+${key}`)
    await expect(traceIdOn(page)).not.toHaveText(first)
    const undone = page.waitForResponse(/labels\/undo|take-back/)
    await page.keyboard.press('u')
    await undone
    expect(await holdAsBo(first)).toBe('taken')
    await expect(note(page)).toHaveValue('Not sure')
    expect(await get(`review/${first}`)).toMatchObject({
      question: null,
      reasons: [{ kind: 'thumb_down' }],
    })
  })
}

test('an undo that comes too late says who has the item', async ({ page }) => {
  const { first } = await openQueue(page, 2)
  await note(page).fill('Keep me')
  await page.keyboard.press('Alt+s')
  await expect.poll(() => holdAsBo(first)).toBe('yours')
  await page.keyboard.press('u')
  await expect(page.getByRole('alert')).toContainText('Bo is reviewing this item')
  await page.keyboard.press('Control+Enter')
  await expect(page.getByRole('alert')).toHaveCount(2)
  await page.getByRole('button', { name: 'Next item' }).click()
  await expect(traceIdOn(page)).not.toHaveText(first)
  await expect(page.getByRole('button', { name: '1 unfinished draft' })).toBeVisible()
  expect(await labelsOf(first)).toEqual([])
})

test('a short loss of network keeps the item, and a long one is told', async ({ page }) => {
  const { cut, restore } = await network(page)
  const { first, ids } = await openQueue(page, 2)
  await note(page).fill('In a tunnel')
  await cut()
  app.clock.advance(60_000)
  expect(await holdAsBo(first)).toBe('taken')
  app.clock.advance(61_000)
  expect(await holdAsBo(first)).toBe('yours')
  restore()
  await expect(page.getByRole('alert')).toContainText('Bo is reviewing', { timeout: 15_000 })
  await expect(note(page)).toHaveValue('In a tunnel')
  expect(await holdAsBo(ids.find((id) => id !== first))).toBe('taken')
})

test("a link holds a free item, and names a colleague's", async ({ page }) => {
  const { ids } = await fillQueue(2)
  const held = page.waitForResponse('**/queue/hold')
  await page.goto(`${app.url}/review?trace=${ids[0]}`)
  await held
  expect(await holdAsBo(ids[0])).toBe('taken')
  await holdAsBo(ids[1])
  await page.goto(`${app.url}/review?trace=${ids[1]}`)
  await page.getByRole('button', { name: 'Label it anyway' }).click()
  await page.getByRole('button', { name: /^Pass/ }).click()
  await expect.poll(() => labelsOf(ids[1])).toHaveLength(1)
})

test('closing a second tab on an item leaves it with the first', async ({ page, context }) => {
  const { first } = await openQueue(page, 1)
  const other = await context.newPage()
  await other.goto(`${app.url}/review?trace=${first}`)
  await expect(traceIdOn(other)).toHaveText(first)
  const released = other.waitForResponse('**/queue/release')
  await other.getByRole('link', { name: 'Datasets' }).click()
  await released
  const where = { state: 'leased', traceKey: (await itemOf(first)).traceKey }
  await expect.poll(() => app.context.db.prisma.assignment.count({ where })).toBe(1)
  app.clock.advance(10_000)
  expect(await holdAsBo(first)).toBe('taken')
})

const itemOf = (traceId) => app.context.db.prisma.item.findFirst({ where: { traceId } })

test('a reload returns to a random item, and every draft is listed', async ({ page }) => {
  await storeTraces(app, ...Array.from({ length: 6 }, () => trace()))
  await page.goto(`${app.url}/review?lane=random`)
  for (const text of ['First draft', 'Second draft']) {
    const id = await traceIdOn(page).textContent()
    await note(page).fill(text)
    await page.getByRole('button', { name: /^Skip/ }).click()
    await expect(traceIdOn(page)).not.toHaveText(id)
  }
  const shown = await traceIdOn(page).textContent()
  await note(page).fill('Half written')
  await page.reload()
  await expect(traceIdOn(page)).toHaveText(shown)
  await expect(note(page)).toHaveValue('Half written')
  await page.getByRole('button', { name: '2 unfinished drafts' }).click()
  await page.getByRole('link', { name: 'First draft' }).click()
  await expect(note(page)).toHaveValue('First draft')
})

test('a category typed offline is made when the label is sent', async ({ page }) => {
  const { first } = await openQueue(page, 2)
  await page.route('**/api/**', (route) => route.abort())
  await page.keyboard.type('aMade offline\n')
  await expect(page.getByLabel('Made offline')).toBeChecked()
  await page.keyboard.press('Control+Enter')
  await expect(traceIdOn(page)).not.toHaveText(first)
  await page.unrouteAll()
  await page.reload()
  await expect.poll(() => labelsOf(first)).toHaveLength(1)
  const { id } = (await get('categories')).categories.find(({ name }) => name === 'Made offline')
  expect(await labelsOf(first)).toMatchObject([{ categoryIds: [id] }])
})

test('a lead dismisses a question from the list, or from its item', async ({ page }) => {
  const { ids } = await fillQueue(2)
  for (const traceId of ids)
    await post('queue/ask', { traceId, annotator: 'Bo', question: 'Ours?' })
  await page.goto(`${app.url}/review?trace=${ids[0]}`)
  await page.getByRole('button', { name: /^Dismiss/ }).click()
  await expect.poll(async () => (await get('queue/questions')).questions).toHaveLength(1)
  await page.goto(`${app.url}/queue?tab=team`)
  await page.getByRole('button', { name: 'Dismiss' }).click()
  await expect(page.getByText('No open question.')).toBeVisible()
})

test("revising a label shows a lead's filing, and does not take it over", async ({ page }) => {
  const { first } = await openQueue(page, 1)
  await note(page).fill('Wrong window')
  await page.keyboard.press('Control+Enter')
  await expect.poll(() => labelsOf(first)).toHaveLength(1)
  const [{ id: labelId }] = await labelsOf(first)
  const { id } = await post('categories', { name: 'Filed by a lead' })
  await post('taxonomy/filings', { labelIds: [labelId], add: [id] })
  await page.goto(`${app.url}/review?trace=${first}`)
  await expect(page.getByText('Also filed by others under: Filed by a lead')).toBeVisible()
  await note(page).fill('Wrong refund window')
  await page.keyboard.press('Control+Enter')
  await expect
    .poll(() => labelsOf(first))
    .toMatchObject([{ revision: 2, categoryIds: [id], chosenCategoryIds: [] }])
})

test('similar items that changed hands are left out, and an undo spares them', async ({ page }) => {
  await app.api('PATCH', '/api/v1/settings/review', { secondShare: 1 })
  const { first, ids } = await openQueue(page, 4)
  await page.getByRole('button', { name: 'and 3 like it' }).click()
  await page.getByLabel('Tick all that are shown').check()
  await page.getByRole('radio', { name: 'Fail' }).check()
  const [own, ...rest] = ids.filter((id) => id !== first)
  const annotator = app.admin.email
  await post('labels', { traceId: own, annotator, verdict: 'fail', correction: '30 days' })
  await page.getByRole('button', { name: 'Label this and 3 more' }).click()
  await expect(page.getByText('1 left out: already labelled by you.')).toBeVisible()
  await expect(page.getByText('0 waiting')).toBeVisible()
  await page.getByRole('button', { name: /^Undo/ }).click()
  const mine = async (id) => (await get(`labels?traceId=${id}&annotator=${annotator}`)).labels
  for (const id of [first, ...rest]) await expect.poll(() => mine(id)).toEqual([])
  expect(await mine(own)).toMatchObject([{ correction: '30 days', revision: 1 }])
})
