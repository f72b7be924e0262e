import { expect, test } from '@playwright/test'
import { splitOf } from '../../server/features/datasets/index.js'
import { storeTraces, trace } from '../support/builders.js'
import { axeFindings } from '../support/page-checks.js'
import { startTestServer } from '../support/server.js'
import { completion, startStandIn } from '../support/stand-in.js'
import { signIn } from './session.js'

const PROMISE = 'I guarantee a refund.'
const HINTED = 'Your refund is as good as done.'

async function labelAnswers(app) {
  const category = { name: 'False promise', definition: 'Promises what the policy does not.' }
  const { id } = (await app.api('POST', '/api/v1/categories', category)).body
  const answers = [PROMISE, HINTED, 'Refunds take 30 days.']
  const ids = Array.from({ length: 40 }, (_, index) => `judged-${index}`)
  const isTrain = (traceId) =>
    splitOf({ origin: { traceId, conversationId: null }, input: [] }) === 'train'
  const chosen = [
    ...ids.filter(isTrain).slice(0, 3),
    ...ids.filter((one) => !isTrain(one)).slice(0, 3),
  ]
  const traces = chosen.map((one, index) => trace({ id: one, output: answers[index % 3] }))
  for (const { id: traceId, output } of await storeTraces(app, ...traces)) {
    const verdict =
      output === answers[2] ? { verdict: 'pass' } : { verdict: 'fail', categoryIds: [id] }
    await app.api('POST', '/api/v1/labels', { traceId, annotator: 'a', ...verdict })
  }
}

test('an admin adds a rule, then drafts, calibrates and runs a judge', async ({ page }) => {
  const app = await startTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
  const model = await startStandIn()
  model.respond = (response) => {
    const data = JSON.parse(JSON.parse(model.requests.at(-1).body).messages.at(-1).content)
    const fails = JSON.stringify(data.trace).includes(PROMISE)
    const reply = fails ? { score: 0.1, reason: 'It promises.' } : { score: 0.9, reason: 'Fine.' }
    completion(JSON.stringify(reply))(response)
  }
  const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click()
  const dialog = page.locator('tb-dialog')
  await labelAnswers(app)
  await signIn(page, app)
  await page.goto(`${app.url}/monitor/judges`)
  await expect(page.getByRole('link', { name: 'Set up a model' })).toBeVisible()

  await press('Add rule')
  await page.getByLabel('Name').fill('No promises')
  await page.getByLabel('A phrase').fill('guarantee')
  await press('Try on recent traces')
  await expect(page.getByText('Broken by 2 of 6 recent answers.')).toBeVisible()
  await press('Save', dialog)
  await expect(page.getByRole('link', { name: 'No promises' })).toBeVisible()

  await page.request.put(`${app.url}/api/v1/model/endpoint`, {
    data: { baseUrl: model.url, model: 'small' },
    headers: { origin: app.url, 'x-tellback-project': String(app.projectId) },
    failOnStatusCode: true,
  })
  await page.reload()
  await page.getByRole('spinbutton', { name: /^Sample/ }).fill('100')
  await press('Save')
  await press('Turn on judging')
  await press('Turn on judging', dialog)
  await expect(page.getByText('Sampled traces are sent to the model “small”.')).toBeVisible()
  await press('Draft a judge')
  await press('Draft a judge', dialog)
  const prompt = page.getByRole('textbox', { name: 'Prompt' })
  await expect(prompt).toHaveValue(/Promises what the policy does not/)

  await press('Calibrate')
  await expect(page.getByRole('group', { name: 'True-positive rate' })).toContainText(
    /50%\s*\(9.5% to 91%\)\s*Caught 1 of 2/,
  )
  await expect(page.getByText('Cleared 1 of 1')).toBeVisible()
  await expect(page.getByRole('article').first()).toContainText(HINTED)
  expect(await axeFindings(page)).toEqual([])
  await prompt.fill('Look for promises, even hinted ones.')
  await press('Save as new version')
  await expect(page.getByText('These figures are for another version')).toBeVisible()

  const switched = page.waitForResponse((reply) => reply.request().method() === 'PATCH')
  await page.getByLabel('False promise scores live traces').check()
  await switched
  const [live] = await storeTraces(app, trace({ output: PROMISE }))
  await app.settle()
  app.clock.advance(70 * 60_000)
  await expect
    .poll(async () => (await app.api('GET', `/api/v1/traces/${live.id}`)).body.scores)
    .toHaveLength(1)
  await page.goto(`${app.url}/traces?trace=${live.id}`)
  await expect(page.getByRole('region', { name: 'Scores' })).toContainText(
    /Judge: False promise\s*0.1\s*It promises.\s*v2 small/,
  )
  await expect(page.getByRole('region', { name: 'Signals' })).toContainText('Broke “No promises”')
  model.close()
  await app.close()
})
