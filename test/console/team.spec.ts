import { expect, test } from '@playwright/test'
import { newMember, signedInAdmin } from '../server/access/visitor.js'
import { storeTraces, trace, vote } from '../support/builders.js'
import { axeFindings, watchFaults } from '../support/page-checks.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

let app

test.beforeAll(async () => {
  app = await startTestServer()
})
test.afterAll(() => app.close())

const post = async (path, body) => (await app.api('POST', `/api/v1/${path}`, body)).body
const region = (page, name) => page.getByRole('region', { name, exact: true })
const labelsOf = async (id) => (await app.api('GET', `/api/v1/labels?traceId=${id}`)).body.labels

async function openAs(page, email, path = '/review') {
  await signIn(page, app, email)
  await page.goto(app.url + path)
  return page
}

test('two annotators disagree blind, a lead settles, and the export holds that label', async ({
  page,
  browser,
}) => {
  const faults = await watchFaults(page, app.url)
  await page.clock.install()
  await openAs(page, app.admin.email, '/queue?tab=team')
  await page.getByLabel('Percent of labelled items').fill('100')
  await page.keyboard.press('Enter')
  await expect(page.getByText('Saved', { exact: true })).toBeVisible()

  const [refund] = await storeTraces(app, trace())
  await app.feedback([vote(refund.id)])
  await app.settle()
  const admin = await signedInAdmin(app)
  async function annotator() {
    const { account } = await newMember(app, admin, 'annotator')
    const own = await openAs(await browser.newPage(), account.email)
    await expect(own.getByText(refund.output)).toBeVisible()
    return own
  }

  const first = await annotator()
  await first.keyboard.press('p')
  await expect.poll(() => labelsOf(refund.id)).toHaveLength(1)
  const second = await annotator()
  const seen = await second.request.get(`${app.url}/api/v1/labels?traceId=${refund.id}`, {
    headers: { 'x-tellback-project': String(app.projectId) },
  })
  expect((await seen.json()).labels).toEqual([])
  await second.keyboard.press('f')
  await second.getByLabel('What went wrong first?').fill('Refunds end after 30 days')
  await second.keyboard.press('Control+Enter')
  await expect.poll(() => labelsOf(refund.id)).toHaveLength(2)

  // The tab refreshes at most every five seconds.
  const disagreements = region(page, 'Disagreements')
  await expect(async () => {
    await page.clock.fastForward(5000)
    await expect(disagreements).toContainText(refund.output, { timeout: 500 })
  }).toPass({ timeout: 15_000 })
  await expect(disagreements.locator('.labels > *')).toHaveText([/Pass/, /Fail.*after 30 days/s])
  expect(await axeFindings(page)).toEqual([])
  await page.getByRole('link', { name: 'Team' }).focus()
  await page.keyboard.press('2')
  await expect(disagreements).toContainText('No disagreement to settle')
  await expect(page.getByRole('row', { name: 'Verdict' })).toHaveText(/\s0%\s+Undefined/)
  await expect(region(page, 'Progress').locator('tbody tr')).toHaveCount(2)

  await post('datasets/settled/cases', { traceIds: [refund.id] })
  const exported = await app.api('GET', '/api/v1/datasets/settled/export?format=jsonl')
  expect(exported.body).toContain('"note":"Refunds end after 30 days"')
  expect(faults).toEqual([])
  await Promise.all([first.close(), second.close()])
})

test('a lead steps through disagreements, sees all of each label and settles by click', async ({
  page,
}) => {
  const category = await post('categories', { name: 'Wrong policy' })
  const traces = await storeTraces(app, trace(), trace({ output: '😀 Refunds never end.' }))
  for (const { id: traceId } of traces) {
    await post('labels', { traceId, annotator: 'ann', verdict: 'pass' })
    await post('labels', {
      traceId,
      annotator: 'bo',
      verdict: 'fail',
      categoryIds: [category.id],
      correction: 'Only within 30 days.',
      highlights: [{ start: 10, end: 15 }],
    })
  }
  await openAs(page, app.admin.email, '/queue?tab=team')
  await page.getByRole('button', { name: 'Next' }).click()
  const card = page.getByRole('group', { name: 'bo', exact: true })
  await expect(card).toContainText(/Wrong policy\s+never\s+Correction\s+Only within 30 days/)
  await card.getByRole('button', { name: 'Settle on this' }).click()
  await expect(page.getByText('1 of 1')).toBeVisible()
  const settled = (await labelsOf(traces[1].id)).filter((label) => label.settled)
  expect(settled).toMatchObject([{ annotator: 'bo', settledBy: app.admin.email }])
})

test('a lead changes a settlement, and undoes it', async ({ page }) => {
  const [{ id: traceId }] = await storeTraces(app, trace({ output: 'Returns are always free.' }))
  const passed = await post('labels', { traceId, annotator: 'ann', verdict: 'pass' })
  await post('labels', { traceId, annotator: 'bo', verdict: 'fail', note: 'Only in the EU' })
  await post('labels/settle', { labelId: passed.id, annotator: 'cy' })
  const judged = async () =>
    (await app.api('GET', `/api/v1/judgments?traceId=${traceId}`)).body.judgments[0]
  const card = (name) => page.getByRole('group', { name, exact: true })

  await openAs(page, app.admin.email, '/queue?tab=team')
  await page.getByRole('button', { name: 'Show settled' }).click()
  await expect(card('ann')).toContainText('Chosen by cy')
  await card('bo').getByRole('button', { name: 'Settle on this' }).click()
  await expect(card('bo')).toContainText('Chosen by')
  expect(await judged()).toMatchObject({ verdict: 'fail', note: 'Only in the EU' })
  expect(await axeFindings(page)).toEqual([])
  if (process.env.SHOT) await page.screenshot({ path: process.env.SHOT })

  await card('bo').getByRole('button', { name: 'Undo' }).click()
  await expect.poll(judged).toMatchObject({ state: 'disputed', verdict: null })
  await page.goto(`${app.url}/traces?trace=${traceId}`)
  await expect(region(page, 'Judgment')).toContainText('no lead has settled it yet')
})

test("an annotator's question leads to its trace", async ({ page }) => {
  const [{ id }] = await storeTraces(app, trace({ output: 'Gift cards last a year.' }))
  await post('queue/ask', { traceId: id, annotator: 'ann', question: 'Is one year right?' })
  await openAs(page, app.admin.email, '/queue?tab=team')
  await expect(region(page, 'Questions')).toContainText('Is one year right?')
  await region(page, 'Questions').getByRole('link', { name: 'Open' }).click()
  await expect(page.getByText('Gift cards last a year.')).toBeVisible()
})

test('a key does not settle the disagreement that a colleague has just brought up', async ({
  page,
}) => {
  const open = async () => (await app.api('GET', '/api/v1/labels/disagreements')).body.disagreements
  const settle = ({ labels }) => post('labels/settle', { labelId: labels[0].id, annotator: 'lee' })
  for (const earlier of await open()) await settle(earlier)
  const traces = await storeTraces(
    app,
    trace({ output: 'Older answer' }),
    trace({ output: 'Newer answer' }),
  )
  for (const { id: traceId } of traces) {
    await post('labels', { traceId, annotator: 'ann', verdict: 'fail' })
    await post('labels', { traceId, annotator: 'bo', verdict: 'pass' })
  }
  const [first, second] = await open()
  const answerOf = ({ traceId }) => page.getByText(traces.find(({ id }) => id === traceId).output)
  const start = Date.now()
  await page.clock.setFixedTime(start)
  await openAs(page, app.admin.email, '/queue?tab=team')
  await expect(answerOf(first)).toBeVisible()

  await settle(first)
  await expect(answerOf(second)).toBeVisible()
  await page.keyboard.press('1')
  await expect(page.getByText('A colleague just changed this.')).toBeVisible()
  expect(await open()).toHaveLength(1)

  await page.clock.setFixedTime(start + 2000)
  await page.keyboard.press('2')
  await expect.poll(open).toEqual([])
})
