import { expect, test } from '@playwright/test'
import { newTraceId, post, spansBody } from '../server/otlp/requests.js'
import { call, turn } from '../server/otlp/turns.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

test('a lead settles a guessed answer, and undoes that', async ({ page }) => {
  const app = await startTestServer()
  const id = newTraceId()
  const calls = [
    call('You sell plants.', 'Context: tulips need cold.\nQuestion: Tulips in May?', 'In autumn.'),
    call('Keep a diary.', 'Note this: Tulips in May?', 'Somebody asked about bulbs.'),
  ]
  await post(app, spansBody(...turn(id, { 'input.value': 'Tulips in May?' }, calls)))
  await app.settle()
  await signIn(page, app)
  await page.goto(`${app.url}/traces?trace=${id}`)
  const answer = page.getByRole('region', { name: 'Answer' })
  await expect(page.getByText('This answer is a guess')).toBeVisible()
  await page.getByText('Pick the call that users see').click()
  const option = page.getByRole('listitem').filter({ hasText: 'In autumn.' })
  await option.getByRole('button', { name: 'Use this call' }).click()
  await expect(answer).toContainText('In autumn.')
  await page.getByText('Prompt as the model got it').click()
  await expect(page.getByText('tulips need cold')).toBeVisible()

  await page.getByRole('button', { name: 'Undo the choice' }).click()
  await expect(answer).toContainText('Somebody asked about bulbs.')
  await page.close()
  await app.close()
})
