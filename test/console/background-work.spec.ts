import { expect, test } from '@playwright/test'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

test('the owner sees work that was set aside, and tries it again', async ({ page }) => {
  const app = await startTestServer()
  const job = { kind: 'derive', entries: [crypto.randomUUID()], size: 1, runAt: app.clock.now() }
  await app.context.db.prisma.job.create({ data: { ...job, attempts: 4, setAside: true } })
  await signIn(page, app)
  await page.goto(`${app.url}/settings`)

  const section = page.getByRole('region', { name: 'Background work' })
  await expect(section.getByRole('row', { name: 'derive 1' })).toBeVisible()
  await section.getByRole('button', { name: 'Try again' }).click()
  await expect(section.getByText('Everything is up to date.')).toBeVisible({ timeout: 15_000 })
  await app.close()
})
