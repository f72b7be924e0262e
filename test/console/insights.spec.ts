import { expect, test } from '@playwright/test'
import { storeTraces, trace } from '../support/builders.js'
import { axeFindings } from '../support/page-checks.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

let app

test.beforeAll(async () => {
  app = await startTestServer()
})
test.afterAll(() => app.close())
test.beforeEach(({ page }) => signIn(page, app))

const create = async (name, definition) =>
  (await app.api('POST', '/api/v1/categories', { name, definition })).body.id

test('a lead sees shares, what has no case, and when categories stop coming', async ({ page }) => {
  await page.goto(`${app.url}/taxonomy?tab=insights`)
  await expect(page.getByText('No labelled failures yet')).toBeVisible()
  const categoryIds = [await create('Rude <b>tone</b>')]
  for (let index = 0; index < 21; index++) {
    const [{ id: traceId }] = await storeTraces(
      app,
      trace({ segments: { channel: index < 7 ? 'ios' : 'web' } }),
    )
    await app.api('POST', '/api/v1/labels', {
      traceId,
      annotator: 'a',
      verdict: 'fail',
      categoryIds,
    })
  }
  await page.reload()
  await expect(page.getByText('The last 20 failures brought no new category.')).toBeVisible()
  await expect(page.getByText('not production rates')).toBeVisible()
  await expect(page.getByRole('row', { name: 'Rude <b>tone</b> 21 100%' })).toContainText(
    'No case yet',
  )
  await expect(page.getByRole('region', { name: 'By segment' })).toContainText('100% (7)')
  expect(await axeFindings(page)).toEqual([])
})

test('a note suggests a category without choosing it, and a merge keeps the choice', async ({
  page,
}) => {
  const targetId = await create('Made things up', 'Facts from nowhere')
  const sourceId = await create('Refund window', 'Quotes the wrong refund window')
  const [{ id }] = await storeTraces(app, trace())
  await page.goto(`${app.url}/review?trace=${id}`)
  const option = page.locator('tb-category-picker label', { hasText: 'Refund window' })
  const key = await option.locator('kbd').textContent()
  await page.getByLabel('What went wrong first?').fill('Wrong refund window')
  await expect(option).toContainText('suggested')
  await expect(option.getByRole('checkbox')).not.toBeChecked()
  await expect(option.locator('kbd')).toHaveText(key)

  await option.click()
  const change = { kind: 'merge', sourceIds: [sourceId], targetId }
  await app.api('POST', '/api/v1/taxonomy/changes', { change })
  await expect(page.getByLabel('Refund window (merged into Made things up)')).toBeChecked()
  await page.keyboard.press('Control+Enter')
  await expect
    .poll(async () => (await app.api('GET', `/api/v1/labels?traceId=${id}`)).body.labels)
    .toMatchObject([{ categoryIds: [targetId] }])
})
