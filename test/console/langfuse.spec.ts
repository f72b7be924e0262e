import { expect, test } from '@playwright/test'
import { storeTraces, trace, vote } from '../support/builders.js'
import { startLangfuseStandIn } from '../support/langfuse-stand-in.js'
import { axeFindings } from '../support/page-checks.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

test('an admin connects Langfuse, retries a failure, and finds a trace there', async ({ page }) => {
  const app = await startTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
  const standIn = await startLangfuseStandIn({ generation: 'v4', clock: app.clock })
  const press = (name) => page.getByRole('button', { name, exact: true }).click()
  const settings = `${app.url}/settings?tab=langfuse`
  await signIn(page, app)
  await page.goto(settings)

  await page.getByLabel('Langfuse address').fill(standIn.url)
  await page.getByLabel('Public key').fill(standIn.publicKey)
  await page.getByLabel('Secret key').fill('sk-lf-mistyped')
  await press('Test and connect')
  await expect(page.getByText('Langfuse does not know these keys')).toBeVisible()
  await page.getByLabel('Secret key').fill(standIn.secretKey)
  await press('Test and connect')
  await expect(page.getByText('Connected to Langfuse v4')).toBeVisible()

  await page.getByLabel('Implicit signals').check()
  await page.getByLabel('Traces sampled a day').fill('0')
  await press('Save')
  await expect
    .poll(async () => (await app.api('GET', '/api/v1/settings/langfuse')).body)
    .toMatchObject({ sendSignals: true, sendVotes: true, follow: false, samplePerDay: 0 })

  await page.getByLabel('Name of a Langfuse dataset').fill('refunds')
  await press('Import dataset')
  await expect(page.getByText('Started.')).toBeVisible()
  await app.context.outbox.drain()
  const elsewhere = {
    destination: 'webhook',
    kind: 'call',
    key: '',
    urgency: 0,
    lastError: 'Hook is down',
  }
  const { id: foreign } = await app.context.db.prisma.outbox.create({
    data: { ...elsewhere, projectId: app.projectId, payload: {}, failed: true, runAt: new Date() },
  })
  await page.reload()
  await expect(page.getByRole('row', { name: /Failed/ })).toBeVisible()
  await expect(page.getByText('Hook is down')).toBeHidden()
  await app.context.db.prisma.outbox.delete({ where: { id: foreign } })
  expect(await axeFindings(page)).toEqual([])
  standIn.addDataset('refunds', [{ input: 'Can I return this?', expectedOutput: 'In 30 days.' }])
  await press('Retry now')
  await expect(page.getByRole('row', { name: /Failed/ })).toBeHidden()
  await app.context.outbox.drain()
  expect(await app.context.db.prisma.case.count()).toBe(1)

  const [{ id }] = await storeTraces(app, trace({ id: crypto.randomUUID() }))
  await app.feedback([vote(id)])
  const link = page.getByRole('link', { name: 'Open in Langfuse' })
  for (const screen of ['traces', 'review']) {
    await page.goto(`${app.url}/${screen}?trace=${id}`)
    const address = `${standIn.url}/project/${standIn.projectId}/traces/${id.replaceAll('-', '')}`
    await expect(link).toHaveAttribute('href', address)
  }

  await page.goto(settings)
  await press('Disconnect')
  await page.locator('tb-dialog').getByRole('button', { name: 'Disconnect' }).click()
  await expect(page.getByLabel('Langfuse address')).toHaveValue('')
  await page.goto(`${app.url}/settings?tab=audit`)
  await expect(page.getByText('Disconnected Langfuse')).toBeVisible()
  await app.close()
  await standIn.close()
})
