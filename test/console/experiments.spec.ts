import { expect, test } from '@playwright/test'
import { storeTraces, trace } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

test('a lead starts an experiment, revises it and returns everybody to the baseline', async ({
  page,
}) => {
  const app = await startTestServer()
  await signIn(page, app)
  await page.goto(`${app.url}/monitor/experiments`)

  await page.getByRole('button', { name: 'New experiment' }).click()
  await page.getByLabel('Name', { exact: true }).fill('tone')
  await page.getByRole('textbox', { name: 'Text' }).first().fill('Be <b>thorough</b>.')
  const second = page.getByRole('group', { name: 'Variant 2' })
  await second.getByRole('textbox', { name: 'Variant' }).fill('concise')
  await second.getByRole('combobox').selectOption('reference')
  await second.getByRole('textbox', { name: 'Reference' }).fill('support@12')
  await page.getByRole('button', { name: 'Start experiment' }).click()
  await expect(page.getByRole('heading', { name: 'Too little data' })).toBeVisible()
  await expect(page.getByText('Be <b>thorough</b>.')).toBeVisible()

  const segments = { variant: 'tone/1/concise' }
  await storeTraces(app, trace({ segments, userId: 'u1' }), trace({ segments }))
  await app.settle()
  await page.getByRole('button', { name: 'Edit' }).click()
  await second.getByLabel('Weight').fill('10')
  await page.getByRole('button', { name: 'Start the next version' }).click()
  await expect(page.getByText('Reference · Weight 10')).toBeVisible()
  await page.getByRole('combobox', { name: 'Version' }).selectOption('1')
  await expect(page.getByText('Left out: 1 trace with no user id.')).toBeVisible()
  await expect(page.locator('tbody', { hasText: 'Cost per answer' })).toContainText('Unknown')

  await page.getByRole('button', { name: 'Return everybody to the baseline' }).click()
  await expect(page.getByText('Everybody on the baseline')).toBeVisible()
  const { experiments } = (await app.api('GET', '/api/v1/assignments')).body
  expect(experiments[0].variants).toEqual([
    { name: 'baseline', weight: 50, text: 'Be <b>thorough</b>.' },
  ])
  await app.close()
})
