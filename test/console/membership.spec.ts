import { expect, test } from '@playwright/test'
import { newMember, signedInAdmin, visitor } from '../server/access/visitor.js'
import { storeTraces, trace, vote } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { openAsAdmin, signIn } from './session.js'

let app, admin, second

test.beforeAll(async () => {
  app = await startTestServer({ TELLBACK_RATE_LIMIT: 'off' })
  admin = await signedInAdmin(app)
  const traces = await storeTraces(app, ...Array.from({ length: 12 }, () => trace()))
  await app.feedback(traces.map(({ id }) => vote(id)))
  await app.settle()
  second = (await admin.call('POST', '/api/v1/projects', { name: 'Second' })).body.id
})
test.afterAll(() => app.close())

const note = (page) => page.getByLabel('What went wrong first?')
const navigation = (page) => page.getByRole('navigation', { name: 'Pages' })
const setRole = ({ id }, role) => admin.call('PATCH', `/api/v1/members/${id}`, { role })
const remove = ({ id }) => admin.call('DELETE', `/api/v1/members/${id}`)
const roleOf = async (member) => (await member.call('GET', '/api/v1/me')).body.projects[0].role

async function openAs(page, role, path) {
  const member = await newMember(app, admin, role)
  await signIn(page, app, member.account.email)
  await page.goto(app.url + path)
  return member
}

test("a removed member's tab stops at once and says why", async ({ page }) => {
  const member = await openAs(page, 'annotator', '/review')
  await expect(note(page)).toBeVisible()
  await remove(member)
  await expect(page.getByText(/^You were removed from/)).toBeVisible()
  await expect(note(page)).toBeHidden()
  await expect(navigation(page).getByRole('link')).toHaveCount(0)
})

test('with no socket, the first refused label stops the tab, and is not counted', async ({
  page,
}) => {
  await page.routeWebSocket(/socket\.io/, (socket) => socket.close())
  const member = await openAs(page, 'annotator', '/review')
  await expect(note(page)).toBeVisible()
  await page.waitForLoadState('networkidle')
  await remove(member)
  await page.keyboard.press('p')
  await expect(page.getByText(/Nothing that you did after the removal was stored/)).toBeVisible()
  await expect(page.getByText(/1 labelled/)).toBeHidden()
  expect((await app.api('GET', '/api/v1/labels')).body.labels).toEqual([])
})

test('a change of role shows with no reload, and keeps what is typed', async ({ page }) => {
  const member = await openAs(page, 'annotator', '/review')
  await note(page).fill('Half a thou')
  await setRole(member, 'lead')
  await expect(navigation(page).getByRole('link', { name: 'Taxonomy' })).toBeVisible()
  await expect(note(page)).toHaveValue('Half a thou')
  await expect(note(page)).toBeFocused()

  await setRole(member, 'viewer')
  await expect(page.getByText('Your role cannot open this page')).toBeVisible()
  await expect(page.getByText(/Your role is now Viewer/)).toBeVisible()
  await setRole(member, 'annotator')
  await expect(note(page)).toBeVisible()
})

test('two tabs keep two projects, and their links name them', async ({ page, context }) => {
  await openAsAdmin(page, app, '/traces')
  await expect(page).toHaveURL(/\/traces\?project=1$/)
  const other = await context.newPage()
  await other.goto(`${app.url}/traces`)
  await other.getByLabel('Project').selectOption('Second')
  await expect(other).toHaveURL(`${app.url}/traces?project=${second}`)

  await page.reload()
  await expect(page.getByLabel('Project')).toHaveValue('1')
  const link = page.locator('a[href^="/traces?trace="]').first()
  await link.click({ button: 'right' })
  await other.goto(app.url + (await link.getAttribute('href')))
  await expect(other.getByLabel('Project')).toHaveValue('1')
  await expect(other.getByText('Yes, we refund for 90 days.').first()).toBeVisible()
})

test('a link to a project that one is not in says so', async ({ page }) => {
  await openAs(page, 'lead', `/traces?project=${second}`)
  await expect(page.getByText('This link is for a project that you are not in')).toBeVisible()
  await page.getByRole('button', { name: /^Go to/ }).click()
  await expect(page).toHaveURL(/\/traces\?project=1$/)
})

test('keys step through roles without saving, until Enter', async ({ page }) => {
  const { link } = (await admin.call('POST', '/api/v1/invitations', { role: 'annotator' })).body
  const member = visitor(app.url, 1)
  await member.accept(link, { account: { ...app.admin, name: 'Kim', email: 'kim@example.com' } })
  const saves = []
  page.on('request', (request) => request.method() === 'PATCH' && saves.push(request.postData()))
  await openAsAdmin(page, app, '/settings')
  const role = page.getByRole('combobox', { name: /Kim/ })
  for (const [step, leave] of [
    ['ArrowDown', 'Escape'],
    ['v', 'Tab'],
  ]) {
    await role.press(step)
    await expect(page.getByText('Enter to apply').filter({ visible: true })).toHaveCount(1)
    await role.press(leave)
    await expect(role).toHaveValue('annotator')
  }
  await role.press('ArrowDown')
  await role.press('ArrowDown')
  await role.press('Enter')
  await expect.poll(() => roleOf(member)).toBe('admin')
  expect(saves).toEqual(['{"role":"admin","was":{"role":"annotator"}}'])
})
