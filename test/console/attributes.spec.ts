import { expect, test } from '@playwright/test'
import { chat, newTraceId, post, read, span, spansBody } from '../server/otlp/requests.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

test('an attribute mapped in Settings reaches stored traces when they are rebuilt', async ({
  page,
}) => {
  const app = await startTestServer()
  const id = newTraceId()
  await post(app, spansBody(span(id, { ...chat('Hi'), 'app.tier': 'gold' })))
  await signIn(page, app)
  await page.goto(`${app.url}/settings?tab=traces`)
  await page.getByRole('textbox', { name: 'Attribute' }).fill('app.tier')
  await page.getByLabel('Segment name').fill('tier')
  await page.getByRole('button', { name: 'Add', exact: true }).click()
  await expect(page.getByRole('row', { name: 'Segment: tier' })).toBeVisible()

  await page.getByRole('button', { name: 'Rebuild traces' }).click()
  await expect(page.getByText('being rebuilt')).toBeVisible()
  expect((await read(app, id)).segments.tier).toBe('gold')
  await page.getByRole('button', { name: 'Remove app.tier' }).click()
  await expect(page.getByText('No attribute of your own')).toBeVisible()
  await page.close()
  await app.close()
})
