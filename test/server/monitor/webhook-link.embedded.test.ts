import { expect, onTestFinished, test } from 'vitest'
import { startStandIn } from '../../support/stand-in.js'
import { useTestServer } from '../../support/use-server.js'
import { visitor } from '../access/visitor.js'

const origin = 'https://tellback.example'
const app = useTestServer({
  TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1',
  TELLBACK_PUBLIC_URL: origin,
})

test("a webhook's link names the project that sent it", async () => {
  const receiver = await startStandIn()
  onTestFinished(() => receiver.close())
  const { call } = visitor(app.url)
  await call('POST', '/api/auth/sign-in/email', app.admin, { origin })
  const { id } = (await call('POST', '/api/v1/projects', { name: 'Second' }, { origin })).body
  await call('PUT', `/api/v1/monitor/webhook?project=${id}`, { url: receiver.url }, { origin })
  await call('POST', `/api/v1/monitor/webhook/test?project=${id}`, {}, { origin })
  const { text } = JSON.parse(receiver.requests[0].body)
  expect(text).toContain(`${origin}/monitor/alerts?project=${id}`)
})
