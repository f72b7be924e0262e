import { gzipSync } from 'node:zlib'
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto'
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base'
import protobuf from 'protobufjs'
import { expect, test, vi } from 'vitest'
import { useTestServer } from '../../support/use-server.js'
import {
  attributesOf,
  chat,
  logsBody,
  newTraceId,
  post,
  read,
  span,
  spansBody,
} from './requests.js'

const app = useTestServer({ TELLBACK_LOG_LEVEL: 'silent' })
const PROTOBUF = { 'content-type': 'application/x-protobuf' }
const LONG = '107505301260286111'

const field = (number, bytes) =>
  Buffer.from(
    protobuf.Writer.create()
      .uint32(number * 8 + 2)
      .bytes(bytes)
      .finish(),
  )

test.each([
  ['protobuf', ProtobufExporter],
  ['JSON', JsonExporter],
])("OpenTelemetry's SDK exports gzipped %s, odd characters included", async (_name, Exporter) => {
  const exporter = new Exporter({
    url: `${app.url}/v1/traces`,
    headers: { authorization: `Bearer ${app.secretKey}` },
    compression: 'gzip' as never,
  })
  const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] })
  const attributes = {
    ...chat('a\0b\ud83d 👍'),
    odd: 'a\0b\ud83d 👍',
    zero: 0,
    no: false,
    list: [1.5],
  }
  const sent = provider.getTracer('test').startSpan('chat', { attributes })
  sent.setStatus({ code: 2, message: 'timed out' }).end()
  await provider.shutdown()

  const { traceId } = sent.spanContext()
  expect(await read(app, traceId)).toMatchObject({ question: 'a␀b� 👍', answer: 'It has shipped.' })
  expect((await read(app, `${traceId}/spans`)).spans).toMatchObject([
    {
      error: 'timed out',
      attributes: { odd: expect.stringMatching(/^a␀b�+ 👍$/u), zero: 0, no: false, list: [1.5] },
    },
  ])
})

test("only Langfuse's path takes the secret key as a Basic password", async () => {
  const path = '/api/public/otel/v1/traces'
  const basic = (key) => `Basic ${btoa(`pk-any:${key}`)}`
  expect((await post(app, {}, { path, authorization: basic(app.secretKey) })).status).toBe(200)
  expect((await post(app, {}, { authorization: basic(app.secretKey) })).status).toBe(401)
  const refused = await post(app, {}, { path, authorization: basic('sk_wrong') })
  expect(await refused.json()).toEqual({ code: 16, message: expect.stringContaining('unknown') })
})

test('bad ids, plain logs and an overlong trace are partial successes', async () => {
  const id = newTraceId()
  const many = Array.from({ length: 10_001 }, () => span('f'.repeat(32)))
  const spans = await post(app, spansBody(span(id.toUpperCase(), chat('Hi')), span('abc'), ...many))
  expect((await spans.json()).partialSuccess).toEqual({
    rejectedSpans: '10002',
    errorMessage: expect.stringMatching(/32 hex digits.*at most 10000/),
  })
  const logs = await post(app, logsBody({ traceId: id }, { eventName: 'gen_ai.choice' }), {
    path: '/v1/logs',
  })
  expect((await logs.json()).partialSuccess.rejectedLogRecords).toBe('2')
  expect(await read(app, `${id}/spans`)).toMatchObject({ spans: [{ name: 'step' }], logs: [] })
})

test.each([
  ['year 1', '-62135596800000000000'],
  ['year 2554', '18446744073709551615'],
  ['no year', 1e300],
])('a span from %s is stored without its time, and the sender is told', async (_name, time) => {
  const id = newTraceId()
  const times = { startTimeUnixNano: time, endTimeUnixNano: time }
  const reply = await post(app, spansBody(span(id, chat('When?'), times)))
  expect((await reply.json()).partialSuccess).toEqual({
    rejectedSpans: '0',
    errorMessage: expect.stringContaining('years 1970 to 2199'),
  })
  expect(await read(app, id)).toMatchObject({ question: 'When?', latencyMs: null })
})

function deepProtobuf() {
  let value = Buffer.alloc(0)
  for (let depth = 0; depth < 1000; depth++) value = field(5, field(1, value))
  return [2, 9, 2, 2, 1].reduce((inner, number) => field(number, inner), value)
}

const oversized = Buffer.alloc(33 * 1024 * 1024)
const emptySpans = field(1, field(2, Buffer.alloc(8_200_000, Buffer.from([0x12, 0]))))

test.each(
  [
    ['a gzip bomb', gzipSync(oversized), { 'content-encoding': 'gzip' }, 413, '32 MiB'],
    ['an oversized body', oversized, PROTOBUF, 413, '32 MiB'],
    ['millions of empty spans', emptySpans, PROTOBUF, 413, 'fields'],
    ['too many records', { resourceSpans: Array(100_001).fill({}) }, {}, 413, 'records'],
    ['deep JSON', '['.repeat(1000) + ']'.repeat(1000), {}, 400, 'nested'],
    ['deep protobuf', deepProtobuf(), PROTOBUF, 400, 'nested'],
    ['JSON sent as protobuf', '{"resourceSpans":[]}', PROTOBUF, 400, 'not OTLP protobuf'],
    ['a wrong shape', { resourceSpans: 3 }, {}, 400, 'resourceSpans'],
    ['another type', '{}', { 'content-type': 'text/plain' }, 415, 'Content-Type'],
  ].map(([name, body, headers, status, cause]) => ({ name, body, headers, status, cause })),
)("$name is refused in the request's encoding", async ({ body, headers, status, cause }) => {
  const response = await post(app, body, headers)
  expect(response.status).toBe(status)
  expect(response.headers.get('content-type')).toContain(headers === PROTOBUF ? 'protobuf' : 'json')
  expect(await response.text()).toContain(cause)
})

test('a fault of the server is a 503, which exporters retry', async () => {
  const fault = vi.spyOn(app.context.settings, 'get').mockRejectedValue(new Error('broken'))
  const response = await post(app, spansBody(span(newTraceId())))
  fault.mockRestore()
  expect([response.status, response.headers.get('retry-after')]).toEqual([503, '2'])
})

const withLong = (body) => JSON.stringify(body).replaceAll('"LONG"', LONG)

test('a long integer keeps its digits in every kind of attribute', async () => {
  const id = newTraceId()
  const tool = span(id, {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.call.arguments': `{"order":${LONG}}`,
    'gen_ai.tool.call.result': {
      kvlistValue: { values: attributesOf({ order: { intValue: LONG } }) },
    },
    bare: { intValue: 'LONG' },
  })
  await post(app, withLong(spansBody(tool, span(id, chat('Hi')))))
  const step = (await read(app, id)).steps.find(({ kind }) => kind === 'tool')
  expect(step).toMatchObject({ input: `{"order":${LONG}}`, output: expect.stringContaining(LONG) })
  expect(JSON.stringify(await read(app, `${id}/spans`))).toContain(`"bare":"${LONG}"`)
})

test('a bare long integer stays a number in the JSON API', async () => {
  const input = { order: 'LONG', more: ['LONG', LONG, 0.1234567890123456], note: `" ${LONG}` }
  const traces = [{ id: 'long', input: 'Hi', output: 'Hello', steps: [{ kind: 'tool', input }] }]
  await post(app, withLong({ traces }), { path: '/api/v1/traces' })
  const messages = [
    { role: 'user', content: 'Hi' },
    { role: 'assistant', tool_calls: [{ function: { name: 'find', arguments: input } }] },
  ]
  await post(app, withLong({ conversations: [{ id: 'LONG', messages }] }), {
    path: '/api/v1/conversations',
  })
  for (const id of ['long', `${LONG}:1`])
    expect((await read(app, id)).steps[0].input).toBe(withLong(input))
})

test('a refused export is logged with its cause and without its key, once a minute', async () => {
  const warn = vi.spyOn(app.context.log, 'warn')
  const exportWith = (key) => post(app, {}, { authorization: `Bearer ${key}` })
  app.clock.advance(60_000)
  for (const key of ['sk_mistyped', 'sk_mistyped', '', app.secretKey]) await exportWith(key)
  app.clock.advance(60_000)
  await exportWith('sk_mistyped')
  const unknown = [
    { route: '/v1/traces', status: 401, reason: 'unknown_key' },
    expect.stringContaining('unknown or revoked'),
  ]
  const missing = [expect.anything(), expect.stringContaining('no secret key')]
  expect(warn.mock.calls).toEqual([unknown, missing, unknown])
  expect(JSON.stringify(warn.mock.calls)).not.toContain('mistyped')
  warn.mockRestore()
})
