import { expect, test } from '@playwright/test'
import { JUDGE_LINE } from '../../server/contract/runs.js'
import { saveEndpoint } from '../../server/platform/model/endpoint.js'
import { axeFindings } from '../support/page-checks.js'
import { startTestServer } from '../support/server.js'
import { completion, startStandIn } from '../support/stand-in.js'
import { openAsAdmin } from './session.js'

async function openComparison(page, app, resultsOf) {
  const ids = []
  for (const name of ['Before', 'After']) {
    const run = { name, datasetHash: 'a1', results: resultsOf(name) }
    ids.push((await app.api('POST', '/api/v1/runs', run)).body.id)
  }
  await openAsAdmin(page, app, `/runs?run=${ids[1]}&baseline=${ids[0]}`)
}

test('the comparison takes the gate’s margin and mode, and keeps them in the address', async ({
  page,
}) => {
  const app = await startTestServer()
  const results = [
    ...Array(30).fill({ status: 'pass' }),
    { status: 'unchecked', checks: [{ type: 'rubric', value: 'Polite', passed: null }] },
    { status: 'unchecked', unable: 'passes_bad' },
  ].map((result, index) => ({ caseId: `c${index}`, ...result }))
  await openComparison(page, app, () => results)
  const verdict = page.locator('.verdict')
  await expect(verdict).toContainText(/Too few.*Unchecked: 1.*unable to tell good from bad: 1/)
  await expect(verdict.locator('code')).toHaveText(JUDGE_LINE)

  await page.getByRole('button', { name: 'Use strict mode' }).click()
  await expect(verdict).toContainText('Pass: no graded case regressed')
  await page.getByLabel('Gate mode').selectOption('margin')
  await page.getByLabel('Margin', { exact: true }).fill('0.1')
  await page.keyboard.press('Enter')
  await page.getByRole('link', { name: 'Unchecked 1' }).click()
  await page.getByRole('link', { name: 'Swap' }).click()
  await page.reload()
  await expect(verdict).toContainText('Pass: no more than 10 points worse')
  await app.close()
})

test('a lead compares blind by keyboard, then stops a hanging judge and asks again', async ({
  page,
}) => {
  const app = await startTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
  const standIn = await startStandIn()
  await saveEndpoint(app.context, app.projectId, { baseUrl: standIn.url, model: 'big' })
  await app.api('PATCH', '/api/v1/settings/judges', { enabled: true })
  await openComparison(page, app, (name) =>
    ['Can I return it?', 'Is a refund possible?'].map((question) => {
      const output = name === 'After' ? 'Within <b>30</b> days.' : 'Ask someone else.'
      return { caseId: question, question, status: 'pass', output }
    }),
  )
  await page.getByRole('link', { name: 'Compare blind' }).click()
  const left = page.getByRole('region', { name: 'Left answer' })
  await expect(page.getByText('0 of 2 done')).toBeVisible()
  await expect(page.getByText(/Before|After|Baseline|Candidate/)).toHaveCount(0)
  expect(await axeFindings(page)).toEqual([])

  await page.route('**/choices?*', (route) => route.abort(), { times: 1 })
  await page.getByRole('button', { name: 'Tie' }).click()
  await expect(page.getByText('Cannot reach the server.')).toBeVisible()
  await page.keyboard.press('t')
  await expect(page.getByText('1 of 2 done')).toBeVisible()
  await page.reload()
  await expect(page.getByText('1 of 2 done')).toBeVisible()
  await page.keyboard.press('u')
  for (const done of [0, 1]) {
    await expect(page.getByText(`${done} of 2 done`)).toBeVisible()
    // Another key between two presses makes the second one meant.
    await page.keyboard.press('x')
    await page.keyboard.press((await left.innerText()).includes('<b>30</b>') ? '1' : '2')
  }
  await expect(page.getByText('Nothing left to compare')).toBeVisible()
  await page.getByRole('link', { name: 'See the win rate' }).click()
  const card = page.getByRole('region', { name: 'Blind comparison' })
  await expect(card).toContainText(/win rate 100%.*interval 34.*2 won, 0 tied, 0 lost/s)

  const held = []
  standIn.respond = (response) => held.push(response)
  await card.getByRole('button', { name: 'Ask the judge (4 calls)' }).click()
  await expect(card).toContainText('Waiting for 4 calls')
  await card.getByRole('button', { name: 'Stop' }).click()
  await expect(card).toContainText('Ask the judge (4 calls)')
  standIn.respond = completion(JSON.stringify({ reason: 'It came first.', better: 'left' }))
  held.forEach(standIn.respond)
  await card.getByRole('button', { name: 'Ask the judge (4 calls)' }).click()
  await expect(async () => {
    app.clock.advance(60_000)
    await app.context.outbox.drain()
    await expect(card).toContainText('two orders disagreed on 2', { timeout: 1000 })
  }).toPass()
  standIn.close()
  await app.close()
})
