import { expect, test } from '@playwright/test'
import { assistant, storeTraces, trace, user } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { openAsAdmin } from './session.js'

test('a cut history says so, and shows its start on request', async ({ page }) => {
  const app = await startTestServer()
  const long = [user('Here is my order log'), assistant('One line of it.\n'.repeat(70_000))]
  const input = [...long, user('Is it late?'), assistant('By two days.'), user('Why?')]
  const [{ id }] = await storeTraces(app, trace({ input }))
  await openAsAdmin(page, app, `/traces?trace=${id}`)
  await page.getByText('1 earlier turn, and more').click()
  const history = page.locator('tb-history')
  const more = history.getByRole('button', { name: 'Show earlier messages' })
  await expect(history).toContainText('its start is not shown')
  await more.click()
  await expect(history).toContainText('Here is my order log')
  await expect(more).toBeHidden()
  await app.close()
})
