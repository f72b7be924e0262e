import { expect, test } from '@playwright/test'
import { user } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { openAsAdmin } from './session.js'

test('a lead grades by keys, undoes, meets another grade and overrules the judge', async ({
  page,
}) => {
  const app = await startTestServer()
  const call = async (method, path, body?) => (await app.api(method, `/api/v1/${path}`, body)).body
  const questions = ['Can I return it?', 'Move my flight', 'Is delivery free?']
  await call('POST', 'datasets/shop/cases/import', {
    cases: questions.map((text) => ({ input: [user(text)], answer: 'No.', correction: 'Yes.' })),
  })
  const { cases } = await call('GET', 'datasets/shop/cases')
  const [returns, flight, delivery] = questions.map(
    (text) => cases.find(({ input }) => input[0].content === text).id,
  )
  const upload = (results) =>
    call('POST', 'runs', { datasetHash: 'a1', judgeVersion: 'j1', results })
  const baseline = await upload(cases.map(({ id }) => ({ caseId: id, status: 'pass' })))
  const toolCalls = [{ name: 'cancel_flight', arguments: '{"id":"Z7"}' }]
  const checks = [{ type: 'rubric', value: 'Agrees', passed: true, reason: 'It sounds right.' }]
  const { id } = await upload([
    { caseId: returns, status: 'unchecked', output: '<b>Within a month</b>' },
    { caseId: flight, status: 'unchecked', toolCalls, unable: 'passes_bad' },
    { caseId: delivery, status: 'pass', output: 'Never.', gradedBy: 'judge', checks },
  ])
  await openAsAdmin(page, app, `/runs?run=${id}&baseline=${baseline.id}`)
  await page.getByRole('link', { name: 'Grade 2 unchecked' }).click()
  const grading = page.locator('tb-run-grading')
  await expect(grading.getByText('<b>Within a month</b>')).toBeVisible()

  await page.route('**/grades', (route) => route.abort(), { times: 1 })
  await page.keyboard.press('p')
  await expect(grading.getByRole('alert')).toHaveText('Cannot reach the server.')
  await page.keyboard.press('f')
  await expect(grading.getByText('cancel_flight')).toBeVisible()
  await expect(grading.getByText('Unable to tell')).toBeVisible()
  await page.keyboard.press('u')
  await expect(grading.getByText('<b>Within a month</b>')).toBeVisible()
  await expect(grading.getByText('Unchecked', { exact: true })).toHaveCount(2)
  await page.keyboard.press('p')
  await expect(grading.getByText('2 of 3 passed')).toBeVisible()

  await call('PUT', `runs/${id}/grades`, { caseId: flight, verdict: 'fail' })
  await grading.getByRole('button', { name: 'Pass' }).click()
  await expect(page.getByRole('group', { name: 'Theirs, saved' })).toContainText('Fail, by')
  await page.getByRole('button', { name: 'Use theirs' }).click()
  await expect(grading.getByText('No more answers')).toBeVisible()

  await grading.getByRole('link', { name: 'Graded by the judge' }).click()
  await expect(grading.getByText('It sounds right.')).toBeVisible()
  await page.keyboard.press('f')
  await expect(grading.getByText('agree on 0 of 1 answer')).toBeVisible()
  await grading.getByRole('link', { name: 'Back to the results' }).click()
  await expect(page.getByRole('link', { name: 'Regressed 2' })).toBeVisible()
  await expect(page.getByText('Overrules the judge')).toBeVisible()
  await app.close()
})
