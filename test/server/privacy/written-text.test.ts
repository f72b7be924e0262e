import { expect, test } from 'vitest'
import { storeTraces, trace, user, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { tablesHolding } from './stored-text.js'

const app = useTestServer()

test('a voter who is named by an email address is masked, and is still one voter', async () => {
  const [{ id }] = await storeTraces(app, trace())
  const voter = 'lychee@example.com'
  await app.feedback([vote(id, 'down', { voter }), vote(id, 'none', { voter, revision: 2 })])
  await app.settle()
  expect(await tablesHolding(app, 'lychee')).toEqual([])
  expect((await app.api('GET', `/api/v1/traces/${id}`)).body.signals).toEqual([])
})

test('cases are masked when they are imported and when they are edited', async () => {
  const id = crypto.randomUUID()
  const text = 'Write to longan@example.com'
  const checks = [{ type: 'contains', value: 'help@example.com' }]
  const toolResults = [{ name: 'find', result: JSON.stringify({ text }) }]
  const cases = [{ id, input: [user(text)], answer: text, toolResults, checks }]
  const send = () => app.api('POST', '/api/v1/datasets/hand/cases/import', { cases })
  expect((await send()).body).toMatchObject({ added: 1 })
  expect((await send()).body).toMatchObject({ unchanged: 1 })
  const edited = await app.api('PATCH', `/api/v1/datasets/hand/cases/${id}`, { correction: text })
  expect(edited.body).toMatchObject({ correction: expect.stringContaining('[email:'), checks })
  expect(await tablesHolding(app, 'longan')).toEqual([])
})
