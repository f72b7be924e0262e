import { expect, test } from '@playwright/test'
import { assistant, storeTraces, trace, user } from '../support/builders.js'
import { startTestServer } from '../support/server.js'
import { openAsAdmin } from './session.js'

test('reasoning is folded, a step names its agent, and a document links to its page', async ({
  page,
}) => {
  const app = await startTestServer()
  const url = 'https://shop.example/returns'
  const documents = [
    { title: 'Returns policy', url, score: 0.9, text: 'Plants can be returned for 30 days.' },
    { title: 'Old note', url: 'file:///notes.txt', text: 'It was 90 days.' },
  ]
  const [{ id }] = await storeTraces(
    app,
    trace({
      input: [
        user('Hello'),
        assistant('<think>A greeting.</think>Hi!'),
        user('Can I return a palm?'),
      ],
      output: '<think>The note is out of date.\n\nThe policy holds.</think>Yes, within 30 days.',
      steps: [{ kind: 'retrieval', name: 'search', agent: 'policies', documents }],
    }),
  )
  await openAsAdmin(page, app, `/traces?trace=${id}`)
  const chat = page.locator('.chat')
  await expect(chat.locator('.answer')).toContainText('Yes, within 30 days.')
  await expect(chat.locator('.answer')).not.toContainText('policy')
  const thought = chat.getByText('The policy holds.', { exact: true })
  await expect(thought).toBeHidden()
  await chat.getByText('Reasoning').click()
  await expect(thought).toBeVisible()
  await chat.getByText('Agent: policies').click()
  await expect(chat.getByRole('link')).toHaveAttribute('href', url)
  await chat.getByText('1 earlier turn').click()
  await expect(chat.locator('tb-history .reasoning')).toContainText('A greeting.')
  await app.close()
})
