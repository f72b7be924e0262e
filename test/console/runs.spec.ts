import { expect, test } from '@playwright/test'
import { user } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

test('a lead uploads two runs, reads the regression, makes a smoke set and opens the case', async ({
  page,
}) => {
  const app = await startTestServer()
  await app.api('POST', '/api/v1/datasets/shop/cases/import', {
    cases: ['Do you deliver?', 'Can I return it?'].map((text) => ({ input: [user(text)] })),
  })
  const [steady, broken] = (await app.api('GET', '/api/v1/datasets/shop/cases')).body.cases
  await signIn(page, app)
  await page.goto(`${app.url}/runs`)
  await expect(page.getByText('npx tellback run')).toBeVisible()

  for (const [name, status, output] of [
    ['Before', 'pass', 'Within 30 days.'],
    ['After', 'fail', '<b>Always</b>'],
  ]) {
    const checks = [{ type: 'contains', value: 'thirty', passed: status === 'pass' }]
    const results = [
      { caseId: steady.id, status: 'pass' },
      { caseId: broken.id, status, output, checks },
    ]
    // With the byte order mark that Windows editors add.
    const buffer = Buffer.from(`\uFEFF${JSON.stringify({ name, datasetHash: 'a1', results })}`)
    await page.getByRole('button', { name: 'Upload a run' }).click()
    await page.getByLabel('Run file').setInputFiles({ name: 'run.json', mimeType: '', buffer })
    await page.locator('tb-dialog').getByRole('button', { name: 'Upload a run' }).click()
    await expect(page.getByRole('heading', { name })).toBeVisible()
    await page.locator('tb-runs').getByRole('link', { name: 'Runs' }).click()
  }
  await page.getByLabel('Pick After').check()
  await page.getByLabel('Pick Before').check()
  await page.getByRole('button', { name: 'Compare' }).click()
  const first = page.locator('details').first()
  await expect(first).toContainText(/Regressed.*Within 30 days.*<b>Always<\/b>.*thirty/s)
  await expect(page.getByRole('region', { name: 'Baseline' }).getByText('a1')).toHaveCount(1)

  await page.getByRole('button', { name: 'Make a dataset' }).click()
  await expect(page.getByRole('link', { name: 'Open shop-smoke' })).toBeVisible()
  await first.getByRole('link', { name: 'Open case' }).click()
  await expect(page.getByRole('definition').getByText('Can I return it?')).toBeVisible()
  await expect(page.getByText('Do you deliver?')).toBeHidden()
  await page.getByRole('link', { name: 'Show all cases' }).click()
  await expect(page.getByText('Do you deliver?').first()).toBeVisible()
  await app.close()
})
