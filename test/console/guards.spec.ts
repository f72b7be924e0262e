import { expect, test } from '@playwright/test'
import { storeTraces, trace } from '../support/builders.js'
import { axeFindings } from '../support/page-checks.js'
import { startTestServer } from '../support/server.js'
import { openAsAdmin } from './session.js'

let app

test.beforeAll(async () => {
  app = await startTestServer()
})
test.afterAll(() => app.close())

const send = async (method, path, body?) => (await app.api(method, `/api/v1/${path}`, body)).body
const button = (within, name) => within.getByRole('button', { name, exact: true })

/** The page's time stands still, so the second press comes at once however slow the machine is. */
async function stopTime(page) {
  await page.clock.install()
  await page.clock.pauseAt(Date.now() + 5000)
}

/** The second half of a double click, which comes after the list has moved. */
async function clickAgain(page) {
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
}

function countWrites(page) {
  const writes = []
  page.on('request', (request) => {
    if (request.method() !== 'GET' && request.url().includes('/api/v1/')) writes.push(request.url())
  })
  return writes
}

test('a double press settles one disagreement', async ({ page }) => {
  for (const { id: traceId } of await storeTraces(app, trace(), trace(), trace())) {
    await send('POST', 'labels', { traceId, annotator: 'ann', verdict: 'pass' })
    await send('POST', 'labels', { traceId, annotator: 'bo', verdict: 'fail' })
  }
  await openAsAdmin(page, app, '/queue?tab=team')
  const settle = page.getByRole('button', { name: 'Settle on this' }).first()
  await expect(settle).toBeVisible()
  await stopTime(page)
  const writes = countWrites(page)
  await page.keyboard.press('1')
  await expect(page.getByText('1 of 2')).toBeVisible()
  await expect(settle).toBeVisible()
  await page.keyboard.press('1')
  await page.clock.runFor(300)
  await expect(page.getByText('1 of 2')).toBeVisible()
  expect(writes).toHaveLength(1)
  await page.keyboard.press('1')
  await expect(page.getByText('1 of 1')).toBeVisible()
  expect(writes).toHaveLength(2)
})

test('a double press, by key or click, moves one note in Re-sort', async ({ page }) => {
  const { id } = await send('POST', 'categories', { name: 'Policy' })
  for (const { id: traceId } of await storeTraces(app, trace(), trace(), trace(), trace())) {
    await send('POST', 'labels', {
      traceId,
      annotator: 'ann',
      verdict: 'fail',
      note: traceId,
      categoryIds: [id],
    })
  }
  await send('POST', 'taxonomy/changes', {
    change: { kind: 'split', id, parts: [{ name: 'Refunds' }] },
  })
  await openAsAdmin(page, app, `/taxonomy?category=${id}&sort=true`)
  await expect(page.getByText('4 left')).toBeVisible()
  await stopTime(page)
  const writes = countWrites(page)
  await page.keyboard.press('2')
  await expect(page.getByText('3 left')).toBeVisible()
  await page.keyboard.press('2')
  await page.getByRole('button', { name: /Refunds/ }).click()
  await expect(page.getByText('2 left')).toBeVisible()
  await clickAgain(page)
  await page.keyboard.down('Enter')
  await expect(page.getByText('1 left')).toBeVisible()
  await page.clock.runFor(600)
  await page.keyboard.down('Enter')
  await expect(page.getByText('1 left')).toBeVisible()
  expect(writes).toHaveLength(3)
})

const asking = (content) => ({ input: [{ role: 'user', content }] })

test('a double click retires one near-duplicate', async ({ page }) => {
  const cases = ['?', '', '!', '.'].map((end) => asking(`Where is my parcel today${end}`))
  await send('POST', 'datasets/alike/cases/import', { cases })
  await openAsAdmin(page, app, '/datasets?dataset=alike')
  await page.getByRole('link', { name: 'Near-duplicates' }).click()
  await expect(button(page, 'Retire')).toHaveCount(4)
  const writes = countWrites(page)
  await button(page, 'Retire').first().click()
  await expect(button(page, 'Retire')).toHaveCount(3)
  await clickAgain(page)
  await expect(button(page, 'Retire')).toHaveCount(3)
  expect(writes).toHaveLength(1)
})

test('Escape closes an untouched dialog, but never discards typing', async ({ page }) => {
  await openAsAdmin(page, app, '/taxonomy')
  const open = () =>
    page
      .getByRole('button', { name: /^New category/ })
      .first()
      .click()
  const dialog = page.getByRole('dialog')
  const name = page.getByRole('textbox', { name: 'Name' })
  await open()
  await page.keyboard.press('Escape')
  await expect(dialog).toBeHidden()

  await open()
  await name.fill('Half a thought')
  for (let press = 0; press < 3; press++) await page.keyboard.press('Escape')
  await expect(page.getByRole('alert')).toContainText('What you typed is not saved')
  await button(page, 'Keep editing').click()
  await expect(name).toBeFocused()
  await name.blur()
  for (let press = 0; press < 3; press++) await page.keyboard.press('Escape')
  await expect(name).toBeVisible()
  await expect(name).toHaveValue('Half a thought')
  await button(page, 'Discard').click()
  await expect(dialog).toBeHidden()

  await page.goto(`${app.url}/traces`)
  await page.getByRole('searchbox').fill('parcel')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('searchbox')).toHaveValue('parcel')
})

test("an admin sees another's change to the origins, and chooses", async ({ page }) => {
  await openAsAdmin(page, app, '/settings')
  const section = page.getByRole('region', { name: 'Allowed origins' })
  const box = section.getByRole('textbox')
  const stored = async () => (await send('GET', 'project')).origins
  async function collide(mine, theirs) {
    await box.fill(mine)
    await send('PATCH', 'project', { origins: [theirs] })
    await button(section, 'Save').click()
    await expect(page.getByRole('group', { name: 'Theirs' })).toContainText(theirs)
    await expect(page.getByRole('group', { name: 'Yours' })).toContainText(mine)
  }

  await collide('https://mine.example', 'https://theirs.example')
  expect(await axeFindings(page)).toEqual([])
  await button(page, 'Keep editing').click()
  await expect(section.getByRole('alert')).toContainText('Not saved')
  await expect(box).toHaveValue('https://mine.example')
  expect(await stored()).toEqual(['https://theirs.example'])

  await button(section, 'Save').click()
  await button(page, 'Use theirs').click()
  await expect(box).toHaveValue('https://theirs.example')

  await collide('https://second.example', 'https://third.example')
  await button(page, 'Save mine').click()
  await expect.poll(stored).toEqual(['https://second.example'])
})

test("two leads' edits of one case are merged, or shown side by side", async ({ page }) => {
  await send('POST', 'datasets/shared/cases/import', { cases: [asking('Can I return it?')] })
  const [{ id }] = (await send('GET', 'datasets/shared/cases')).cases
  const path = `datasets/shared/cases/${id}`
  await openAsAdmin(page, app, '/datasets?dataset=shared')
  await page.locator('summary').getByText('Can I return it?').click()
  await page.getByRole('button', { name: /^Edit/ }).click()
  const note = page.getByRole('textbox', { name: 'Note' })
  await note.fill('Mine')
  await send('PATCH', path, { note: 'Theirs', correction: 'Within 30 days.' })
  await button(page, 'Save').click()
  await expect(page.getByRole('group', { name: 'Theirs, saved' })).toContainText(/saved\s*Theirs/)
  await page.keyboard.press('Escape')
  await expect(page.getByRole('alert')).toContainText('Not saved')
  await expect(note).toHaveValue('Mine')
  await button(page, 'Save').click()
  await button(page, 'Save mine').click()
  await expect(note).toBeHidden()
  expect(await send('GET', path)).toMatchObject({ note: 'Mine', correction: 'Within 30 days.' })
})

test('a form that is being typed in holds still through a live refresh', async ({ page }) => {
  await openAsAdmin(page, app, '/queue?tab=team')
  const percent = page.getByLabel('Percent of labelled items')
  await percent.fill('40')
  await send('PATCH', 'settings/review', { secondShare: 0.25 })
  const refreshed = page.waitForResponse('**/settings/review')
  const [{ id: traceId }] = await storeTraces(app, trace())
  await send('POST', 'labels', { traceId, annotator: 'ann', verdict: 'pass' })
  await refreshed
  await expect(percent).toHaveValue('40')
  await percent.press('Enter')
  await expect(page.getByRole('group', { name: 'Theirs' })).toContainText('25%')
  await button(page, 'Use theirs').click()
  await expect(percent).toHaveValue('25')
})

test("a lead takes another's dataset rule instead of their own", async ({ page }) => {
  await send('POST', 'datasets/ruled/cases/import', { cases: [asking('Is it in stock?')] })
  await send('PUT', 'datasets/ruled/rule', { rule: { verdict: 'fail' } })
  await openAsAdmin(page, app, '/datasets?dataset=ruled&tab=automation')
  const verdict = page.getByRole('combobox', { name: 'Verdict' })
  await verdict.selectOption('any')
  await send('PUT', 'datasets/ruled/rule', { rule: { verdict: 'pass' } })
  await page.getByRole('button', { name: /^Save.*rule/ }).click()
  await button(page, 'Use theirs').click()
  await expect(verdict).toHaveValue('pass')
})
