import { expect, test } from '@playwright/test'
import { startTestServer } from '../support/server.js'
import { workbook } from '../support/workbook.js'
import { openAsAdmin } from './session.js'

let app

test.beforeAll(async () => {
  app = await startTestServer()
})

test.afterAll(() => app.close())

async function chooseFile(page, buffer) {
  await openAsAdmin(page, app, '/traces')
  await page.getByRole('button', { name: 'Import' }).first().click()
  await page
    .getByLabel('Choose a file')
    .setInputFiles({ name: 'a.csv', mimeType: 'text/csv', buffer })
  return page.locator('tb-import')
}

test('a lead previews a file, settles its dates and imports what can be read', async ({ page }) => {
  const rows =
    'ID;Question;Answer;Date;Channel\nr1;Open today?;Until six;01/02/2026;web\nr2;;Hi;;app'
  const dialog = await chooseFile(page, Buffer.from(rows))
  await expect(dialog.getByText('could be day or month first')).toBeVisible()
  await dialog.getByLabel('Date order').selectOption('dmy')
  await expect(dialog.getByRole('cell', { name: 'Feb 1, 2026' })).toBeVisible()
  await dialog.getByLabel('Channel').selectOption('segment')
  expect((await app.api('GET', '/api/v1/traces/r1:1')).status).toBe(404)

  await dialog.getByRole('button', { name: 'Import' }).click()
  await expect(dialog.getByText('Imported 1 trace')).toBeVisible()
  await expect(dialog.getByText('Line 3: has no question')).toBeVisible()
  const { body } = await app.api('GET', '/api/v1/traces/r1:1')
  expect(body).toMatchObject({ answer: 'Until six', segments: { channel: 'web' } })
})

test('a GBK file cannot be imported until its encoding is chosen', async ({ page }) => {
  const dialog = await chooseFile(
    page,
    Buffer.from('cecacce22cbbd8b4f00ac4e3bac32cc4fabac30a', 'hex'),
  )
  await expect(dialog.getByRole('alert')).toContainText("Choose the file's encoding")
  await expect(dialog.getByRole('button', { name: 'Import' })).toBeDisabled()
  await dialog.getByLabel('Encoding').selectOption('GBK')
  await expect(dialog.getByRole('cell', { name: '你好' })).toBeVisible()
})

test('the result counts rows and names unread columns, and the import can be removed', async ({
  page,
}) => {
  const dialog = await chooseFile(page, Buffer.from('id,question,answer,mood\nu1,Undo?,Yes,calm'))
  await dialog.getByRole('button', { name: 'Import', exact: true }).click()
  await expect(dialog.getByRole('definition')).toHaveText(['1', '0', '0', '0'])
  await expect(dialog.getByText('Columns not read: mood')).toBeVisible()

  await dialog.getByRole('button', { name: 'Remove a.csv' }).first().click()
  await dialog.getByRole('button', { name: 'Remove import' }).click()
  await expect(dialog.getByText('Removed 1 trace.')).toBeVisible()
  expect((await app.api('GET', '/api/v1/traces/u1:1')).status).toBe(404)
})

test("a large workbook's columns are mapped by hand, and no choice sticks to it", async ({
  page,
}) => {
  const dialog = await chooseFile(page, Buffer.from('question,answer\nQ,A'))
  await dialog.getByLabel('Encoding').selectOption('GBK')
  const rows = [
    ['Asked', 'Told', 'Notes'],
    ['Open on Monday?', 'Yes', 'long '.repeat(120_000)],
  ]
  const file = { name: 'a.xlsx', mimeType: 'application/zip', buffer: workbook({ Chats: rows }) }
  await dialog.locator('input[type=file]').setInputFiles(file)
  await expect(dialog.getByLabel('Encoding')).toHaveValue('UTF-8')
  await dialog.getByLabel('Asked').selectOption('question')
  await dialog.getByLabel('Told').selectOption('answer')
  await expect(dialog.getByRole('cell', { name: 'Open on Monday?' })).toBeVisible()
  await expect(dialog.getByText('Will not be imported: Notes')).toBeVisible()
})
