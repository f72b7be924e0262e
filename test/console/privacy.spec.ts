import { expect, test } from '@playwright/test'
import { storeTraces, trace, vote } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

test('an admin shortens retention, erases a user and finds both in the audit log', async ({
  page,
}) => {
  const app = await startTestServer()
  const origin = app.url
  await storeTraces(app, trace({ id: 'old', userId: 'u-17' }))
  await app.feedback([vote('old')])
  await app.settle()
  app.clock.advance(31 * 86_400_000)
  await app.settle()
  await signIn(page, app)

  await page.goto(`${origin}/settings?tab=privacy`)
  await expect(page.getByText('Items that expired unreviewed: 1')).toBeVisible()
  await page.getByLabel('Days to keep text').fill('7')
  await page.getByLabel('Tail sampling').check()
  await page.getByLabel('High-risk routes').fill('/refund\n')
  await page.getByRole('button', { name: 'Save retention' }).click()
  await page.getByRole('button', { name: 'Shorten retention' }).click()
  await expect(page.getByText('Retention saved')).toBeVisible()
  const { body } = await app.api('GET', '/api/v1/settings/retention')
  expect(body).toMatchObject({ days: 7, tailSampling: true, highRiskRoutes: ['/refund'] })

  await page.getByLabel('User id, as your app').fill('u-71')
  await page.getByRole('button', { name: 'Preview erasure' }).click()
  await expect(page.getByText('No user has the id u-71')).toBeVisible()
  await expect(page.getByRole('button', { name: 'Block this id anyway' })).toBeVisible()
  await page.getByRole('button', { name: 'Cancel' }).click()

  await page.getByLabel('User id, as your app').fill('u-17')
  await page.getByRole('button', { name: 'Preview erasure' }).click()
  await expect(page.getByRole('row', { name: 'Traces 1' })).toBeVisible()
  await page.getByRole('button', { name: 'Erase for good' }).click()
  await expect(page.getByText('The user was erased')).toBeVisible()
  expect((await app.api('GET', '/api/v1/traces/old')).status).toBe(404)

  await page.getByRole('link', { name: 'Audit log' }).click()
  await expect(page.getByRole('row')).toContainText(['Time', 'Erased a user', 'days: 7'])
  await page.close()
  await app.close()
})
