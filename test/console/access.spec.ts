import { expect, test } from '@playwright/test'
import { startEmptyServer } from '../server/access/empty-server.js'
import { invite, newMember, PASSWORD, signedInAdmin } from '../server/access/visitor.js'
import { startTestServer } from '../support/server.js'
import { openAsAdmin } from './session.js'

let app

test.beforeAll(async () => {
  app = await startTestServer()
})

test.afterAll(() => app.close())

async function openSettings(page) {
  await openAsAdmin(page, app, '/settings')
}

async function fillAccount(page, name, email) {
  await page.getByLabel('Your name').fill(name)
  await page.getByLabel('Email').fill(email)
  await page.getByLabel('Password').fill(PASSWORD)
}

test('the setup link leads to a new project, beside another server on the same host', async ({
  page,
}) => {
  const empty = await startEmptyServer()
  try {
    await openSettings(page)
    await page.goto(empty.setupLink)
    await fillAccount(page, 'Owner', 'owner@example.com')
    await page.getByLabel('Project name').fill('Shop assistant')
    await page.getByRole('button', { name: 'Finish setup' }).click()
    await page.getByRole('link', { name: 'Settings' }).click()
    await expect(page.getByLabel('Project name')).toHaveValue('Shop assistant')
    await expect(page.getByText('No site is allowed yet')).toBeVisible()

    await page.getByRole('button', { name: 'New project' }).click()
    await page.locator('tb-dialog').getByLabel('Project name').fill('Help desk')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('combobox', { name: 'Project' })).toContainText('Help desk')
    await expect(page.getByLabel('Project name')).toHaveValue('Help desk')

    await page.goto(`${app.url}/settings`)
    await expect(page.getByRole('region', { name: 'Embed' })).toContainText(app.publicKey)
  } finally {
    await empty.close()
  }
})

test('signing in as localhost names a wrong password, then opens the page asked for', async ({
  page,
}) => {
  await page.goto(`${app.url.replace('127.0.0.1', 'localhost')}/settings`)
  await page.getByLabel('Email').fill(app.admin.email)
  await page.getByLabel('Password').fill('not the password')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toHaveText('The email or the password is wrong.')
  await page.getByLabel('Password').fill(app.admin.password)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { name: 'Settings' })).toBeVisible()
})

test('pasted origins are tidied, and a bad one is named and kept for fixing', async ({ page }) => {
  await openSettings(page)
  const section = page.getByRole('region', { name: 'Allowed origins' })
  await section.getByRole('textbox').fill('shop.example')
  await section.getByRole('button', { name: 'Save' }).click()
  await expect(section.getByRole('alert')).toContainText('"shop.example" must start with https://')
  await expect(section.getByRole('textbox')).toHaveValue('shop.example')
  await section.getByRole('textbox').fill('https://Shop.example/help/, http://localhost:3000/\n')
  await section.getByRole('button', { name: 'Save' }).click()
  await expect(section.getByRole('textbox')).toHaveValue(
    'https://shop.example\nhttp://localhost:3000',
  )
})

test('a secret key is copied once, works, and stops when revoked', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await openSettings(page)
  await page.getByRole('button', { name: 'New key' }).click()
  const dialog = page.locator('tb-dialog')
  await dialog.getByLabel('Name').fill('Nightly export')
  await dialog.getByLabel('manage').uncheck()
  await dialog.getByRole('button', { name: 'Create' }).click()
  await expect(dialog.getByRole('button', { name: 'Copy' }).first()).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(dialog.getByRole('button', { name: 'Copied' })).toBeVisible()
  const key = await page.evaluate(() => navigator.clipboard.readText())
  const headers = { authorization: `Bearer ${key}` }
  const status = async () => (await fetch(`${app.url}/api/v1/queue`, { headers })).status
  expect(await status()).toBe(200)
  await dialog.getByRole('button', { name: 'Done' }).click()
  await expect(page.getByText(key)).toHaveCount(0)

  const row = page.getByRole('row', { name: 'Nightly export' })
  await expect(row.getByRole('cell', { name: 'ingest, read', exact: true })).toBeVisible()
  await row.getByRole('button', { name: 'Revoke' }).click()
  await dialog.getByRole('button', { name: 'Revoke' }).click()
  await expect(row).toHaveCount(0)
  expect(await status()).toBe(401)
})

test('an invited person joins once, and is promoted and removed', async ({ page, browser }) => {
  await openSettings(page)
  await page.getByRole('button', { name: 'Create link' }).click()
  const link = await page.locator('tb-dialog pre').innerText()

  const guest = await browser.newPage()
  await guest.goto(link)
  await fillAccount(guest, 'Guest', 'guest@example.com')
  await guest.keyboard.press('Enter')
  await expect(guest.getByRole('navigation').getByRole('link')).toHaveText(['Review', 'Traces'])

  await page.reload()
  await page.getByLabel('Role of Guest').selectOption('lead')
  await expect(page.getByText('Saved')).toBeVisible()
  await guest.reload()
  await expect(guest.getByRole('link', { name: 'Datasets' })).toBeVisible()
  await page.getByRole('button', { name: 'Remove Guest' }).click()
  await page.locator('tb-dialog').getByRole('button', { name: 'Remove' }).click()
  await expect(page.getByRole('row', { name: 'Guest' })).toHaveCount(0)

  await guest.goto(link)
  await expect(guest.getByRole('heading', { name: 'This link no longer works' })).toBeVisible()
  await guest.close()
})

test('someone with an account signs in to accept an invitation', async ({ page }) => {
  const admin = await signedInAdmin(app)
  const { id, account } = await newMember(app, admin, 'annotator')
  await admin.call('DELETE', `/api/v1/members/${id}`)
  await page.goto((await invite(admin, { role: 'lead', email: account.email })).link)
  await page.getByRole('button', { name: 'I already have an account' }).click()
  await page.getByLabel('Password').fill(account.password)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('link', { name: 'Datasets' })).toBeVisible()
})

test('the last admin is told why they cannot step down', async ({ page }) => {
  await openSettings(page)
  const role = page.getByRole('row', { name: app.admin.email }).getByRole('combobox')
  await role.selectOption('lead')
  await page.getByRole('button', { name: 'Give up the admin role' }).click()
  await expect(page.getByRole('alert')).toContainText('A project needs an admin')
  await page.getByRole('button', { name: 'Cancel' }).click()
  await expect(role).toHaveValue('admin')
})

test.describe('in Chinese', () => {
  test.use({ locale: 'zh-CN' })

  test('an expired link says so', async ({ page }) => {
    const { link } = await invite(await signedInAdmin(app), { role: 'lead' })
    app.clock.advance(8 * 24 * 60 * 60 * 1000)
    await page.goto(link)
    await expect(page.getByRole('heading', { name: '此链接已过期' })).toBeVisible()
  })
})
