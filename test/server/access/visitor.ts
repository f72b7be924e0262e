import { randomUUID } from 'node:crypto'

export const PASSWORD = 'a long enough password'

/** A browser tab, reduced to its cookie. */
export function visitor(url, projectId?) {
  let cookie = ''
  async function call(method, path, body?, headers = {}) {
    const response = await fetch(url + path, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        cookie,
        origin: url,
        'content-type': 'application/json',
        ...(projectId && { 'x-tellback-project': String(projectId) }),
        ...headers,
      },
    })
    cookie = response.headers.getSetCookie()[0]?.split(';')[0] ?? cookie
    const isJson = /^application\/(problem\+)?json\b/.test(response.headers.get('content-type'))
    const reply = await (isJson ? response.json() : response.text())
    return { status: response.status, headers: response.headers, body: reply }
  }
  return {
    call,
    cookie: () => cookie,
    signIn: (credentials) => call('POST', '/api/auth/sign-in/email', credentials),
    inspect: (link) => call('POST', '/api/v1/links/inspect', { token: tokenOf(link) }),
    accept: (link, rest = {}) =>
      call('POST', '/api/v1/links/accept', { token: tokenOf(link), ...rest }),
  }
}

export function tokenOf(link) {
  return new URL(link).hash.slice(1)
}

export function newAccount() {
  return { name: 'Test user', email: `${randomUUID()}@example.com`, password: PASSWORD }
}

export async function signedInAdmin(app) {
  const admin = visitor(app.url, app.projectId)
  await admin.signIn(app.admin)
  return admin
}

export async function invite(admin, invitation) {
  return (await admin.call('POST', '/api/v1/invitations', invitation)).body
}

export async function newMember(app, admin, role) {
  const member = visitor(app.url, app.projectId)
  const account = newAccount()
  await member.accept((await invite(admin, { role, email: account.email })).link, { account })
  const { user } = (await member.call('GET', '/api/v1/me')).body
  return { ...member, account, id: user.id }
}
