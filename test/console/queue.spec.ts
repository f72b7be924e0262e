import { expect, test } from '@playwright/test'
import { storeTraces, trace, vote } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

test.describe.configure({ mode: 'serial' })

let app
let page

const refunds = [1, 2, 3, 4].map((order) =>
  trace({
    input: `Can I get a refund for order 100${order}?`,
    output: 'Yes, we refund everything for ninety days, with no questions asked and no receipt.',
  }),
)
const chinese = trace({ input: '我的包裹什么时候到？', output: '明天。' })
const quiet = trace({ input: 'When do you open?', output: 'At nine.' })

test.beforeAll(async ({ browser }) => {
  app = await startTestServer()
  await storeTraces(app, ...refunds, chinese, quiet)
  await app.feedback([...refunds, chinese].map(({ id }) => vote(id)))
  await app.settle()
  page = await browser.newPage()
  await signIn(page, app)
})
test.afterAll(async () => {
  await page.close()
  await app.close()
})

const button = (name) => page.getByRole('button', { name })
const region = (name) => page.getByRole('region', { name })
const settings = async (name) => (await app.api('GET', `/api/v1/settings/${name}`)).body

test('the failure rate is unknown until the random sample has a label', async () => {
  await page.goto(`${app.url}/queue`)
  await expect(region('Production failure rate')).toContainText(/Unknown\s+No answer of the random/)
  await page.getByLabel('Percent of served items').fill('35')
  await button('Save').click()
  await expect.poll(() => settings('sampling')).toEqual({ randomShare: 0.35 })
})

test('a lead saves a queue, and its assignee finds it first on the review screen', async () => {
  await page.getByRole('link', { name: 'Saved queues' }).click()
  await button('New queue').click()
  await page.getByLabel('Name', { exact: true }).fill('Refunds')
  await page.getByLabel('Words in the question').fill('refund，退款')
  await page.getByRole('group', { name: 'Assignees' }).getByRole('checkbox').check()
  await button('Save').click()
  await expect(page.getByRole('row', { name: /Refunds/ })).toContainText(/“refund”\s*“退款”/)
  await app.settle()

  await page.getByRole('link', { name: 'Review', exact: true }).click()
  const queues = page.getByRole('combobox', { name: 'Queue' })
  await expect(queues.getByRole('option').first()).toHaveText('Refunds')
  await expect(page.locator('tb-conversation')).toBeFocused()
  await queues.press('ArrowUp')
  await expect(page.locator('tb-review-header').getByText('Enter to apply')).toBeVisible()
  await expect(page).not.toHaveURL(/queue=/)
  await queues.press('Enter')
  await expect(page).toHaveURL(/\/review\?project=1&queue=\d+$/)
  await expect(page.getByText('4 waiting')).toBeVisible()
})

test('ticked similar items get the same label, and only the other one is served', async () => {
  await page.getByLabel('What went wrong first?').fill('Invented policy')
  await button('and 3 like it').click()
  const similar = page.locator('tb-similar-items')
  await similar.getByLabel('Tick all that are shown').check()
  const last = similar.locator('.item').last()
  const spared = await last.locator('.question').textContent()
  await last.getByRole('checkbox').uncheck()
  await button('Label this and 2 more').click()
  await expect(page.getByText('1 waiting')).toBeVisible()
  await expect(page.locator('.trace-id')).toHaveText(
    refunds.find(({ input }) => input === spared).id,
  )
  // The screen moves on before the saves have landed.
  const labels = async () => (await app.api('GET', '/api/v1/labels')).body.labels
  await expect
    .poll(labels)
    .toMatchObject(Array(3).fill({ verdict: 'fail', note: 'Invented policy' }))
  await page.keyboard.press('p')
  await expect(page.getByText('No waiting item matches this queue.')).toBeVisible()
})

test('labelling the random sample gives a rate that says what it is a share of', async () => {
  await page.goto(`${app.url}/queue`)
  await page.getByRole('link', { name: 'Review the random sample' }).click()
  for (const labelled of [5, 6]) {
    await expect(region('Why this one')).toContainText('Random sample')
    await button(/^Pass/).click()
    await expect(page.getByText(`${labelled} labelled today`)).toBeVisible()
  }
  await expect(page.getByText('Nothing is left to sample')).toBeVisible()
  await page.getByRole('link', { name: 'Queue', exact: true }).click()
  await expect(region('Production failure rate')).toContainText(
    /50%\s+failed, of about 6 production answers/,
  )
  await expect(region('Failures with no signal')).toContainText('0 of 3 in the sample')
})

test('a lead mutes a signal, boosts a segment and tunes the detectors', async () => {
  await app.settle()
  await page.getByRole('link', { name: 'Ranking' }).click()
  await expect(page.getByText('Built-in weights in use')).toBeVisible()
  await expect(page.getByRole('row', { name: /^Thumbs-down/ })).toContainText(/60%\s+3 of 5/)
  await page.getByRole('switch', { name: 'Mute: Thumbs-down' }).check()
  await page.getByRole('combobox', { name: 'Segment' }).fill('channel')
  await page.getByRole('combobox', { name: 'Value' }).fill('web')
  await button('Add boost').click()
  await expect
    .poll(() => settings('ranking'))
    .toEqual({
      mutedKinds: ['thumb_down'],
      boosts: [{ segment: 'channel', value: 'web', by: 1 }],
    })

  await page.getByLabel('Tool names').fill('call_agent, open_ticket')
  await button('Save').click()
  await page.getByLabel('Score name').fill('groundedness')
  await button('Add limit').click()
  await expect(page.getByRole('alert')).toHaveText('Fill in Below, Above or both.')
  await page.getByLabel('Below').fill('0')
  await button('Add limit').click()
  await expect
    .poll(() => settings('detection'))
    .toMatchObject({
      transferTools: ['call_agent', 'open_ticket'],
      lowScores: [{ name: 'groundedness', below: 0 }],
    })
})
