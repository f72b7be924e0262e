import { expect, test } from '@playwright/test'
import { storeTraces, trace } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { openAsAdmin } from './session.js'

const THEMES = ['Invented', 'Rude', 'Slow', 'Outdated', 'Incomplete']

test('a lead goes from 50 notes to five categories, then merges, splits and undoes', async ({
  page,
}) => {
  test.slow()
  const app = await startTestServer()
  for (const theme of THEMES) {
    const traces = await storeTraces(app, ...Array.from({ length: 10 }, () => trace()))
    for (const [index, { id }] of traces.entries()) {
      const note = `${theme} answer, note ${index}`
      await app.api('POST', '/api/v1/labels', {
        traceId: id,
        annotator: 'a',
        verdict: 'fail',
        note,
      })
    }
  }
  const counts = async () => {
    const { categories } = (await app.api('GET', '/api/v1/categories')).body
    return categories.map(({ name, labelCount }) => `${name} ${labelCount}`).join(', ')
  }
  const dialog = page.getByRole('dialog')
  const button = (name, within = page) => within.getByRole('button', { name, exact: true })
  await openAsAdmin(page, app, '/taxonomy')

  for (const theme of THEMES) {
    await page.getByRole('searchbox').fill(theme)
    await expect(page.getByText(`${theme} answer`)).toHaveCount(10)
    await expect(page.getByText(/answer, note/)).toHaveCount(10)
    await page.getByLabel('Select all notes shown').check()
    await button('New category').click()
    await page.getByLabel('Name', { exact: true }).fill(theme)
    await button('Create and file 10 notes').click()
    await expect(page.getByText(`Filed 10 notes under “${theme}”`)).toBeVisible()
  }
  const five = await counts()
  expect(five).toBe(THEMES.map((theme) => `${theme} 10`).join(', '))

  await page.getByRole('link', { name: 'Outdated' }).click()
  await button('Merge').click()
  await page.getByRole('radio', { name: /Invented/ }).check()
  await expect(page.getByText('10 labels, 0 cases')).toBeVisible()
  await button('Merge', page.locator('tb-merge-form')).click()
  await expect.poll(counts).toBe('Invented 20, Rude 10, Slow 10, Incomplete 10')

  await expect(dialog).toBeHidden()
  await button('Split').click()
  await page.getByLabel('Name', { exact: true }).fill('Stale')
  await expect(page.getByText('20 labels, 0 cases')).toBeVisible()
  await button('Split', page.locator('tb-split-form')).click()
  await expect(page.getByRole('button', { name: /Stale/ })).toBeVisible()
  await page.keyboard.press('2')
  await expect(page.getByText('19 left')).toBeVisible()
  expect(await counts()).toContain('Stale 1')

  await page.getByRole('link', { name: 'History' }).click()
  for (const change of ['Invented → Stale', 'Outdated → Invented']) {
    await page.getByRole('row', { name: change }).getByRole('button', { name: 'Undo' }).click()
  }
  await expect.poll(counts).toBe(five)
  await page.close()
  await app.close()
})
