import { expect, test } from '@playwright/test'
import { event, storeTraces, trace, vote } from '../support/builders.js'
import { clientOf, startTestServer } from '../support/server.js'
import { signIn } from './session.js'

test('the install check names what is missing, and turns green when a vote joins its trace', async ({
  page,
}) => {
  const app = await startTestServer()
  const origin = app.url
  await signIn(page, app)
  await page.clock.install()
  const nextPoll = () => page.clock.fastForward(2000)
  await page.goto(`${origin}/settings`)
  const check = page.getByRole('region', { name: 'Install check' })
  await expect(check).toContainText('Nothing has come')

  await app.feedback([vote('t1')], { origin: 'https://staging.example' })
  await clientOf(origin, 'pk_wrong', '').feedback([vote('t1')], { origin: 'https://shop.example' })
  await app.feedback([event('shown', 't1'), vote('undefined')])
  await nextPoll()
  await expect(check).toContainText('nobody has voted')
  await expect(check).toContainText('not allowed: https://staging.example')
  await expect(check).toContainText('does not exist: https://shop.example')
  await expect(check).toContainText('is a placeholder')

  await check.getByRole('button', { name: 'Allow' }).click()
  await page.locator('tb-dialog').getByRole('button', { name: 'Allow' }).click()
  await expect(check).not.toContainText('not allowed')
  const allowed = await app.feedback([vote('t1')], { origin: 'https://staging.example' })
  expect(allowed.body.accepted).toBe(1)
  await nextPoll()
  await expect(check).toContainText('secret key is likely missing or wrong')

  await storeTraces(app, trace({ id: 'other', conversationId: 'c' }))
  await nextPoll()
  await expect(check).toContainText('its trace has not')
  await expect(check).toContainText('Latest trace received other')

  await storeTraces(app, trace({ id: 't1' }))
  await nextPoll()
  await expect(check).toContainText('Votes are joining')
  await expect(check).toContainText('no conversation id: 50% of the latest 2')

  await page.getByLabel('Refuse events that have no valid token').click()
  await expect.poll(async () => (await app.feedback([vote('t1')])).body.accepted).toBe(0)
  await page.getByRole('button', { name: 'Show the signing secret' }).click()
  await expect(page.getByText(/^ts_[\da-f]{64}$/)).toBeVisible()
  await page.goto(`${origin}/settings?tab=traces`)
  await expect(page.getByText(`OTEL_EXPORTER_OTLP_ENDPOINT=${origin}`)).toBeVisible()
  await page.close()
  await app.close()
})
