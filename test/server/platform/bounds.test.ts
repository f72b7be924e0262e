import { once } from 'node:events'
import { request } from 'node:http'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { trace, user } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const MEBIBYTE = 1024 * 1024
const app = useTestServer()

function upload(headers) {
  const sending = request(`${app.url}/api/v1/traces`, {
    method: 'POST',
    agent: false,
    headers: { authorization: `Bearer ${app.secretKey}`, ...headers },
  })
  onTestFinished(() => void sending.destroy())
  sending.on('error', () => {})
  return { sending, status: once(sending, 'response').then(([reply]) => reply.statusCode) }
}

test('uploads hold their room before they are read, and lose it when they stall', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => void vi.useRealTimers())
  const stalled = [1, 2, 3].map(() => upload({ 'content-length': 20 * MEBIBYTE }))
  for (const { sending } of stalled) sending.write('{')
  const statuses = stalled.map(({ status }) => status)
  expect(await Promise.race(statuses)).toBe(503)

  const inflating = upload({ 'content-encoding': 'gzip' })
  inflating.sending.end(gzipSync(Buffer.alloc(10 * MEBIBYTE, ' ')))
  expect(await inflating.status).toBe(503)
  expect((await app.api('POST', '/api/v1/traces', { traces: [trace()] })).status).toBe(200)

  vi.advanceTimersByTime(10_000)
  expect((await Promise.all(statuses)).toSorted((a, b) => a - b)).toEqual([408, 408, 503])
  const large = upload({})
  large.sending.end(JSON.stringify({ traces: [trace()] }).padEnd(10 * MEBIBYTE))
  expect(await large.status).toBe(200)
}, 30_000)

test.each(['0001-01-01T00:00:00Z', '9999-12-31T23:59:59-12:00', '+099999-01-01T00:00:00Z'])(
  'the time %s is refused wherever it is given',
  async (time) => {
    const given = encodeURIComponent(time)
    const conversations = [{ id: 'c', messages: [user('Hi')], startedAt: time }]
    const replies = [
      await app.api('POST', '/api/v1/traces', { traces: [trace({ startedAt: time })] }),
      await app.api('POST', '/api/v1/conversations', { conversations }),
      await app.api('GET', `/api/v1/traces?from=${given}`),
      await app.api('GET', `/api/v1/traces?to=${given}`),
    ]
    for (const { status, body } of replies) {
      expect(status).toBe(400)
      expect(body.detail).toMatch(time.startsWith('+') ? /ISO 8601/ : /years 1970 to 2199/)
    }
  },
)

test('a list that is too long is told its limit', async () => {
  const input = Array.from({ length: 20_001 }, () => user('Hi'))
  const { status, body } = await app.api('POST', '/api/v1/traces', { traces: [trace({ input })] })
  expect(status).toBe(400)
  expect(body.detail).toMatch(/traces\[0]\.input: .*20000/)
})

test('the scripts of the widget and the console are compressed', async () => {
  const page = await (await fetch(app.url)).text()
  for (const path of ['/widget.js', page.match(/\/assets\/[^"]+\.js/)[0]]) {
    const reply = await fetch(app.url + path, { headers: { 'accept-encoding': 'gzip' } })
    expect(reply.headers.get('content-encoding')).toBe('gzip')
    expect((await reply.text()).length).toBeGreaterThan(1000)
  }
})
