import { readFile } from 'node:fs/promises'
import { expect, test } from '@playwright/test'
import { startTestServer } from '../support/server.js'
import { openAsAdmin } from './session.js'

const FAILURES = {
  Invented: 'Invented a policy that does not exist',
  Rude: 'Rude and dismissive tone',
  Language: 'Replied in the wrong language',
  Truncated: 'Truncated halfway through the sentence',
  Outdated: 'Quoted outdated prices',
}
const TOPICS = 'refunds shipping invoices warranty login coupons returns upgrades tax gifts'

let app

test.beforeEach(async ({ page }) => {
  app = await startTestServer()
  const labels = TOPICS.split(' ').flatMap((topic) =>
    Object.entries(FAILURES).map(([name, note]) => ({
      traceId: `${name.toLowerCase()}-${topic}`,
      note: `${note}, when asked about ${topic}`,
      topic,
    })),
  )
  const traces = labels.map(({ traceId, topic }) => ({
    id: traceId,
    input: `Asked about ${topic}`,
    output: 'A',
  }))
  await app.api('POST', '/api/v1/traces', { traces })
  for (const { traceId, note } of labels) {
    await app.api('POST', '/api/v1/labels', { traceId, note, annotator: 'a', verdict: 'fail' })
  }
  await openAsAdmin(page, app, '/taxonomy')
  await expect(notes(page)).toHaveCount(50)
})

test.afterEach(() => app.close())

const notes = (page) => page.locator('.notes').getByRole('listitem')
const cards = (page) => page.getByRole('region', { name: 'Categories' }).getByRole('listitem')
const card = (page, name) =>
  cards(page).filter({ has: page.getByRole('link', { name, exact: true }) })
/** A person tabs between buttons. Enter twice in a row, this fast, would be a double press. */
async function press(within, name) {
  const button = within.getByRole('button', { name, exact: true })
  await button.press('Tab')
  await button.press('Enter')
}

const confirm = (page, name) => press(page.locator('form'), name)
const follow = (page, name) => page.getByRole('link', { name, exact: true }).press('Enter')

test('notes are dragged and keyed into categories, which are edited and archived', async ({
  page,
}) => {
  for (const name of ['First', 'Second']) {
    await app.api('POST', '/api/v1/categories', { name, definition: 'Draft' })
  }
  await notes(page).first().dragTo(card(page, 'First'))
  await expect(notes(page)).toHaveCount(49)
  await expect(notes(page).first().getByRole('checkbox')).toBeFocused()
  await page.keyboard.press('1')
  await expect(card(page, 'First')).toContainText('2 notes')

  await follow(page, 'First')
  await expect(notes(page)).toHaveCount(2)
  await page.keyboard.type('ak2')
  await expect(notes(page)).toContainText(['Second', 'Second'])

  await press(page, 'Edit')
  await page.getByLabel('Definition').fill('States a rule that no document has')
  await page.getByLabel('High').check()
  await press(page, 'Add an example')
  await page.getByLabel('Example 1').fill('Returns take 90 days')
  await expect(page.locator('form')).toContainText('2 labels, 0 cases')
  await confirm(page, 'Save')
  await expect(card(page, 'First')).toContainText(/2 to re-sort\s+High severity/)
  await expect(page.getByText('Returns take 90 days')).toBeVisible()

  for (const action of ['Archive', 'Restore']) {
    await press(page, action)
    await expect(page.locator('form')).toContainText('2 labels')
    await confirm(page, action)
    await expect(page.locator('form')).toBeHidden()
    await expect(page.getByText('Archived · 1')).toBeVisible({ visible: action === 'Archive' })
  }
})

test('a suggested group is filed without its unticked note', async ({ page }) => {
  await follow(page, 'Suggested groups')
  await page.getByRole('article').filter({ hasText: 'dismissive tone' }).getByRole('button').click()
  await page.getByLabel('tone, when asked about tax').uncheck()
  await page.getByLabel('Name', { exact: true }).fill('Rude')
  await confirm(page, 'Create and file 9 notes')
  await expect(page.locator('form')).toBeHidden()
  await follow(page, 'Notes')
  await expect(card(page, 'Rude')).toContainText('9 notes')
})

test('a starter set is added, exported, and imported with a preview', async ({ page }) => {
  await press(page, 'Starter sets')
  await expect(page.locator('form')).toContainText('Invented facts', { ignoreCase: true })
  await expect(cards(page)).toHaveCount(0)
  await confirm(page, 'Add categories')
  await expect(cards(page)).toHaveCount(4)

  const downloading = page.waitForEvent('download')
  await follow(page, 'Export')
  const yaml = await readFile(await (await downloading).path(), 'utf8')
  const buffer = Buffer.from(yaml.replace(/definition: /, 'definition: Revised. '))
  await press(page, 'Import')
  await page
    .getByLabel('YAML file')
    .setInputFiles({ name: 'a.yaml', mimeType: 'text/yaml', buffer })
  await expect(page.locator('form')).toContainText(/Changed\s+Invented facts/i)
  await confirm(page, 'Import')
  await expect(cards(page).first()).toContainText('Revised.')
})
