import { expect, test } from '@playwright/test'
import { invite, newMember, signedInAdmin, visitor } from '../server/access/visitor.js'
import { startIdentityProvider } from '../support/identity-provider.js'
import { startTestServer } from '../support/server.js'

let app, provider, admin

test.beforeAll(async () => {
  provider = await startIdentityProvider()
  app = await startTestServer({ ...provider.env, TELLBACK_LOG_LEVEL: 'error' })
  admin = await signedInAdmin(app)
})

test.afterAll(async () => {
  provider.close()
  await app.close()
})

const verified = (sub, email) => ({ sub, email, email_verified: true, name: 'Newcomer' })
const menu = (page) => page.getByRole('button', { name: /^Account:/ })

async function signInAs(page, claims) {
  provider.claims = claims
  await page.context().clearCookies()
  await page.goto(app.url)
  await page.getByRole('button', { name: 'Continue with Company ID' }).click()
}

async function me(page) {
  await expect(menu(page)).toBeVisible()
  return (await page.request.get(`${app.url}/api/v1/me`)).json()
}

test('an invited email joins through the provider, and is then known by its subject', async ({
  page,
}) => {
  const { link } = await invite(admin, { email: 'new@example.com', role: 'lead' })
  await signInAs(page, verified('first', 'New@Example.com'))
  expect((await me(page)).projects).toMatchObject([{ role: 'lead' }])
  expect((await admin.inspect(link)).status).toBe(410)

  await signInAs(page, verified('first', app.admin.email))
  expect((await me(page)).user.email).toBe('new@example.com')
  await signInAs(page, verified('second', 'new@example.com'))
  await expect(page.getByRole('alert')).toContainText('another identity')
})

test('the sign-in page says why the provider’s answer was refused', async ({ page }) => {
  await invite(admin, { role: 'admin' })
  const owner = verified('owner', app.admin.email)
  for (const [claims, reason] of [
    [null, 'cancelled or denied'],
    [{ ...owner, email_verified: false }, 'not verified'],
    [{ ...owner, nonce: 'other' }, 'not accepted'],
    [verified('stranger', 'stranger@example.com'), 'no account or invitation'],
  ]) {
    await signInAs(page, claims)
    await expect(page.getByRole('alert')).toContainText(reason)
  }
  await page.goto(`${app.url}/api/auth/oidc/callback?code=old&state=old`)
  await expect(page.getByRole('alert')).toContainText('took too long')
})

test('a member signs in through the provider and changes their password', async ({ page }) => {
  const { account, call } = await newMember(app, admin, 'annotator')
  await signInAs(page, verified('member', account.email))
  await menu(page).click()
  await page.getByRole('button', { name: 'Change password' }).click()
  await page.getByLabel('Current password').fill('not this one')
  await page.getByLabel('New password').fill('a brand new password')
  await page.keyboard.press('Enter')
  await expect(page.getByText('The current password is wrong.')).toBeVisible()
  await page.getByLabel('Current password').fill(account.password)
  await page.keyboard.press('Enter')
  await expect(page.getByText('Your password is changed.')).toBeVisible()

  expect((await me(page)).user.email).toBe(account.email)
  expect((await call('GET', '/api/v1/me')).status).toBe(401)
  expect((await visitor(app.url).signIn(account)).status).toBe(401)
  await visitor(app.url).signIn({ ...account, password: 'a brand new password' })
  const entries = await app.context.db.prisma.auditEntry.findMany({
    where: { actor: account.email, subject: { in: ['oidc', 'password'] } },
    orderBy: { id: 'asc' },
  })
  expect(entries.map(({ action }) => action)).toEqual([
    'sign-in',
    'password.change',
    'sign-in.fail',
    'sign-in',
  ])
})

test("whoever typed a colleague's email loses the account when the colleague signs in", async ({
  page,
}) => {
  const squatter = visitor(app.url, app.projectId)
  const account = { name: 'Squatter', email: 'colleague@example.com', password: 'a long password' }
  await squatter.accept((await invite(admin, { role: 'annotator' })).link, { account })
  await signInAs(page, verified('colleague', account.email))
  await me(page)
  expect((await squatter.call('GET', '/api/v1/me')).status).toBe(401)
  expect((await visitor(app.url).signIn(account)).status).toBe(401)
})

test('a link survives a sign-in through the provider, and cannot lead elsewhere', async ({
  page,
}) => {
  await invite(admin, { email: 'linked@example.com', role: 'lead' })
  provider.claims = verified('linked', 'linked@example.com')
  await page.goto(`${app.url}/taxonomy?tab=insights&project=1`)
  await page.getByRole('button', { name: 'Continue with Company ID' }).click()
  await expect(menu(page)).toBeVisible()
  await expect(page).toHaveURL(`${app.url}/taxonomy?tab=insights&project=1`)

  await page.goto(`${app.url}/api/auth/oidc/start?next=//${new URL(app.url).host}/traces`)
  await expect(page).toHaveURL(`${app.url}/review?project=1`)
})
