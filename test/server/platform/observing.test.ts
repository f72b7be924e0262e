import { expect, test, vi } from 'vitest'
import { storeTraces, trace, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const TOKEN = 'a-long-metrics-token'
const app = useTestServer({ TELLBACK_METRICS_TOKEN: TOKEN })

test('metrics count what was stored and refused, and need their token', async () => {
  await app.feedback([vote('private-id'), vote('undefined')])
  await app.feedback([vote('private-id')], { origin: 'https://other.example' })
  await storeTraces(app, trace({ id: 'private-id' }))
  await app.api('GET', '/api/v1/traces/private-id')
  expect((await app.api('GET', '/metrics')).status).toBe(401)

  const reply = await fetch(`${app.url}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } })
  const text = await reply.text()
  expect(text).toContain('tellback_stored_total{kind="event"} 1')
  expect(text).toContain('tellback_stored_total{kind="trace"} 1')
  expect(text).toContain('tellback_rejections_total{reason="origin_not_allowed"} 1')
  expect(text).toContain('route="/api/v1/traces/:id"')
  expect(text).toContain('tellback_outbox{state="waiting"} 0')
  expect(text).not.toContain('private-id')
})

test('a logged error holds none of the text that it failed on', async () => {
  const { log, db } = app.context
  const lines = []
  const stream =
    log[Object.getOwnPropertySymbols(log).find(({ description }) => description === 'pino.stream')]
  const write = vi.spyOn(stream, 'write').mockImplementation((line) => lines.push(line))
  const failures = [
    db.pool.query('SELECT $1::int', ['my secret words']),
    db.prisma.label.create({ data: { note: 'my secret words' } }),
  ]
  for (const failure of failures)
    await failure.catch((error) => log.error({ err: error }, 'failed'))
  write.mockRestore()
  expect(lines).toHaveLength(2)
  expect(lines.join()).toContain('invalid input syntax')
  expect(lines.join()).not.toContain('secret')
})

test('OpenAPI describes every route, with its parameters and body', async () => {
  const { paths } = (await app.api('GET', '/api/openapi.json')).body
  for (const { method, path } of app.routes) {
    const template = path.replaceAll(/:(\w+)/g, '{$1}')
    const named = paths[template][method].parameters.filter((one) => one.in === 'path')
    expect(
      named.map(({ name }) => `{${name}}`).toSorted((a, b) => a.localeCompare(b)),
      path,
    ).toEqual((template.match(/\{\w+\}/g) ?? []).toSorted((a, b) => a.localeCompare(b)))
  }
  const { schema } = paths['/api/v1/labels'].post.requestBody.content['application/json']
  expect(schema.required).toEqual(['traceId', 'verdict'])
  expect(paths['/api/v1/labels'].post.tags).toEqual(['Labels'])
  const page = (await app.api('GET', '/api/docs')).body
  const eventSection = page.split('<section').find((part) => part.includes('<h2>Events</h2>'))
  expect(eventSection).toContain('voter: string')
  expect(eventSection).not.toContain('/api/v1/labels')
})
