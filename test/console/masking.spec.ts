import { expect, test } from '@playwright/test'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

test('an admin tries a pattern, is told of its fault, and saves it', async ({ page }) => {
  const app = await startTestServer()
  const origin = app.url
  await signIn(page, app)
  await page.goto(`${origin}/settings?tab=privacy`)
  const masking = page.getByRole('region', { name: 'Masking' })
  const result = masking.getByLabel('What would be stored')
  await expect(result).toContainText(/Call \[phone:\w{6}\] or write to \[email:\w{6}\]/)

  await masking.getByLabel('Values left alone').fill('+1 415 555 0132\n')
  await masking.getByRole('button', { name: 'Add a pattern' }).click()
  await masking.getByLabel('Pattern name').fill('order')
  await masking.getByLabel('Pattern (RE2)').fill('\\d*')
  await expect(masking).toContainText('matches empty text')
  await masking.getByLabel('Pattern (RE2)').fill('\\d{8}-\\d{4}')
  await expect(result).toContainText(/Order \[order:\w{6}\] is late. Call \(415\) 555-0132/)

  await masking.getByRole('button', { name: 'Save masking rules' }).click()
  await expect(page.getByText('Masking rules saved')).toBeVisible()
  await page.reload()
  await expect(result).toContainText(/\[order:\w{6}\] is late. Call \(415\)/)
  await page.close()
  await app.close()
})
