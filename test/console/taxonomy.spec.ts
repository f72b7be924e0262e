import { expect, test } from '@playwright/test'
import { startTestServer } from '../support/server.js'
import { openAsAdmin } from './session.js'

let app

test.beforeAll(async () => {
  app = await startTestServer()
})

test.afterAll(() => app.close())

async function openTaxonomy(page) {
  await openAsAdmin(page, app, '/taxonomy')
}

async function fail(traceId, note) {
  await app.api('POST', '/api/v1/traces', { traces: [{ id: traceId, input: 'Q', output: 'A' }] })
  await app.api('POST', '/api/v1/labels', { traceId, annotator: 'a', verdict: 'fail', note })
}

const card = (page, name) =>
  page.getByRole('region', { name: 'Categories' }).getByRole('listitem').filter({ hasText: name })

test('a lead groups notes into a category by keyboard, then takes one out', async ({ page }) => {
  await openTaxonomy(page)
  await expect(page.getByText('No notes to file')).toBeVisible()
  await fail('t1', 'Rude <b>reply</b>')
  await fail('t2', 'Made up a fee')
  await fail('t3', 'Made up a deadline')
  await expect(page.getByText('Rude <b>reply</b>')).toBeVisible()
  await expect(page.locator('a[href="/review?trace=t2"]')).toHaveText('Q')

  await page.getByLabel('Made up a deadline').press('Space')
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Space')
  await page.getByRole('button', { name: 'New category' }).press('Enter')
  await expect(page.getByLabel('Name', { exact: true })).toBeFocused()
  await page.keyboard.type('Invented policy')
  await page.keyboard.press('Enter')
  await expect(card(page, 'Invented policy')).toContainText('2 notes')
  await expect(page.getByText('Made up a fee')).toBeHidden()

  await page.getByRole('link', { name: 'Invented policy' }).press('Enter')
  await page.reload()
  await page.getByLabel('Made up a fee').check()
  await page.getByRole('button', { name: 'Unfile' }).click()
  await expect(card(page, 'Invented policy')).toContainText('1 note')
  await page.getByRole('link', { name: 'Unfiled notes' }).click()
  await expect(page.getByText('Made up a fee')).toBeVisible()
})

test('Shift selects a run of notes to file under a category', async ({ page }) => {
  await app.api('POST', '/api/v1/categories', { name: 'Slow' })
  for (const number of [1, 2, 3]) await fail(`slow-${number}`, `Slow reply ${number}`)
  await openTaxonomy(page)
  await page.getByText('Slow reply 3').click()
  await page.getByText('Slow reply 1').click({ modifiers: ['Shift'] })
  await page.getByRole('button', { name: 'File here: Slow' }).click()
  await expect(card(page, 'Slow')).toContainText('3 notes')
})

test('a category is renamed, but not to a name in use, and deleted', async ({ page }) => {
  for (const name of ['Taken', 'Draft']) await app.api('POST', '/api/v1/categories', { name })
  await openTaxonomy(page)
  await page.getByRole('link', { name: 'Draft' }).click()
  await page.getByRole('button', { name: 'Edit', exact: true }).click()
  const name = page.getByLabel('Name', { exact: true })
  await name.fill('taken')
  await name.press('Enter')
  await expect(page.getByRole('alert')).toHaveText('A category with this name already exists.')
  await name.fill('Final')
  await expect(page.getByRole('status').filter({ hasText: '0 labels, 0 cases' })).toBeVisible()
  await name.press('Enter')
  await expect(card(page, 'Final')).toBeVisible()
  await page.getByRole('button', { name: 'Delete category' }).click()
  await expect(card(page, 'Final')).toBeHidden()
})

test.describe('in Chinese', () => {
  test.use({ locale: 'zh-CN' })

  test('notes that failed to load come back on a retry', async ({ page }) => {
    await fail('zh-1', '编造了退货期限')
    // Connecting would read the notes again by itself.
    await page.routeWebSocket(/socket\.io/, () => {})
    await page.route('**/api/v1/judgments?*', (route) => route.abort())
    await openTaxonomy(page)
    await expect(page.getByRole('alert')).toHaveText('无法连接服务器。')
    await page.unrouteAll()
    await page.getByRole('button', { name: '重试' }).click()
    await expect(page.getByRole('region', { name: '未归类的备注' })).toContainText('编造了退货期限')
  })
})
