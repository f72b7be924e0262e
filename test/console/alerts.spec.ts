import { expect, test } from '@playwright/test'
import { checkAlerts } from '../../server/features/monitor/index.js'
import { addCase, storeRegression } from '../support/regression.js'
import { startTestServer } from '../support/server.js'
import { startStandIn } from '../support/stand-in.js'
import { signIn } from './session.js'

test('an admin adds a webhook, sees an incident arrive, and closes it with a case', async ({
  page,
}) => {
  const app = await startTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
  const receiver = await startStandIn()
  await signIn(page, app)
  await page.goto(`${app.url}/monitor/alerts?view=settings`)
  await page.getByLabel('Webhook URL').fill(receiver.url)
  await page.getByRole('button', { name: 'Add webhook' }).click()
  await expect(page.getByText('whsec_')).toBeVisible()
  await page.getByRole('button', { name: 'Done' }).click()
  await page.getByRole('button', { name: 'Send a test' }).click()
  await expect(page.getByText('The test was delivered')).toBeVisible()

  await page.getByRole('link', { name: 'Open', exact: true }).click()
  await expect(page.getByText('No open incidents')).toBeVisible()
  const { hour, traces } = await storeRegression(app, 'kiosk')
  await addCase(app, traces.at(-1).id, 'cut-off')
  await checkAlerts(app.context, { projectId: app.projectId, hour: hour + 1 })
  const card = page.getByRole('article', { name: 'Truncation · channel: kiosk' })
  await expect(card).toContainText('usually 10.0%')
  await expect(page.getByRole('link', { name: /Alerts.*1 open incident/ })).toBeVisible()

  await card.getByRole('button', { name: 'Close incident' }).click()
  await page.getByRole('radio', { name: 'Cut off mid-sentence' }).check()
  await page.locator('tb-dialog').getByRole('button', { name: 'Close incident' }).click()
  await expect(page.getByText('No open incidents')).toBeVisible()
  await page.getByRole('link', { name: 'Closed' }).click()
  await expect(card.getByRole('link', { name: 'in cut-off' })).toBeVisible()
  await card.getByRole('link', { name: 'Traces' }).click()
  await expect(page).toHaveURL(/traces\?.*signal=truncated.*segment\.channel=kiosk/)

  receiver.close()
  await app.close()
})
