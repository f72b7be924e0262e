import { expect, test } from '@playwright/test'
import { startTestServer } from '../support/server.js'
import { completion, startStandIn } from '../support/stand-in.js'
import { signIn } from './session.js'

test('an admin sets, tests and removes the model endpoint', async ({ page }) => {
  const app = await startTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
  const standIn = await startStandIn()
  await signIn(page, app)
  await page.goto(`${app.url}/settings?tab=model`)

  standIn.respond = (response) => response.writeHead(404).end()
  await page.getByLabel('Base URL').fill(standIn.url)
  await page.getByRole('textbox', { name: 'Model', exact: true }).fill('small')
  await page.getByLabel('API key').fill('key-of-the-model')
  await page.getByRole('button', { name: 'Save and test' }).click()
  await expect(page.getByText('Saved, but the test failed')).toContainText('Check the base URL')
  await expect(page.getByLabel('API key')).toHaveValue('')

  standIn.respond = completion('{"ok": true}')
  await page.getByRole('button', { name: 'Save and test' }).click()
  await expect(page.getByText('The model replied as expected')).toBeVisible()
  expect(standIn.requests[1].headers.authorization).toBe('Bearer key-of-the-model')

  await page.getByRole('button', { name: 'Remove endpoint' }).click()
  await page.locator('tb-dialog').getByRole('button', { name: 'Remove endpoint' }).click()
  await expect(page.getByLabel('Base URL')).toHaveValue('')
  standIn.close()
  await app.close()
})
