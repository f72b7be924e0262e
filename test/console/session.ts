import { expect } from '@playwright/test'
import { signInLink } from '../../server/features/access/index.js'
import { tokenOf } from '../server/access/visitor.js'

/** Gives a page or a context its session by a one-time link, which costs no password hash. */
export async function signIn({ request }, app, email = app.admin.email) {
  const token = tokenOf(await signInLink(app.context, app.url, email))
  const response = await request.post(`${app.url}/api/v1/links/accept`, {
    data: { token },
    headers: { origin: app.url },
  })
  await expect(response).toBeOK()
}

export async function openAsAdmin(page, app, path) {
  await signIn(page, app)
  await page.goto(app.url + path)
}
