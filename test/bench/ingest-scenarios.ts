import { encodeProtobuf } from '../../server/features/traces/otlp/protobuf.js'
import { processKeys } from '../support/server-process.js'

const question =
  'I ordered a pair of walking boots last week and the tracking page has not changed since ' +
  'Tuesday. Can you tell me where the parcel is, and whether I can still change the address?'

const answer =
  'Your parcel left our warehouse on Tuesday and is now at the regional depot, where it is ' +
  'waiting for the next van. The carrier expects to deliver it on Friday between nine and one. ' +
  'You can change the address until it is loaded: open the order, choose Delivery, and enter the ' +
  'new street and postcode. A change within the same town is free and keeps the date; one to ' +
  'another town adds two working days. If nobody is at home, the driver will leave it at the ' +
  'nearest pickup point, which holds it for ten days. Bring the order number and some proof of ' +
  'identity. Should the boots not fit, you have thirty days to send them back at no cost.'

// Every vote is a thumbs-down, the costly kind: each makes a signal and an item.
const votes = {
  path: '/v1/feedback',
  headers: {},
  storedIds: 'SELECT "traceId" AS id FROM "Event"',
  body: (ids) => ({
    key: processKeys.publicKey,
    events: ids.map((id) => ({
      id,
      type: 'vote',
      traceId: id,
      voter: id,
      revision: 1,
      value: 'down',
    })),
  }),
}

const traces = {
  path: '/api/v1/traces',
  headers: { authorization: `Bearer ${processKeys.secretKey}` },
  storedIds: 'SELECT id FROM "Trace"',
  body: (ids) => ({
    traces: ids.map((id) => ({
      id,
      conversationId: `chat-${id}`,
      input: `${question} Order ${id}.`,
      output: answer,
      model: 'bench-model',
      finishReason: 'stop',
      tokens: { input: 45, output: 150 },
    })),
  }),
}

const SPANS_A_TRACE = 4

function attributesOf(values) {
  return Object.entries(values).map(([key, value]) => ({
    key,
    value: typeof value === 'number' ? { intValue: value } : { stringValue: value },
  }))
}

export const traceIdOf = (id) => id.replace('-', 'f').padStart(32, '0')

function spansOf(id) {
  const traceId = traceIdOf(id)
  const said = (role, content) => JSON.stringify([{ role, parts: [{ type: 'text', content }] }])
  const span = (at, name, attributes) => ({
    traceId,
    spanId: String(at).repeat(16),
    parentSpanId: at > 1 ? '1'.repeat(16) : undefined,
    name,
    startTimeUnixNano: `${Date.now() - 900 + at * 100}000000`,
    endTimeUnixNano: `${Date.now() - (at > 1 ? 800 - at * 100 : 0)}000000`,
    attributes: attributesOf(attributes),
  })
  return [
    span(1, 'POST /chat', { 'gen_ai.conversation.id': id, 'user.id': `user-${id}` }),
    span(2, 'SELECT orders', { 'db.system.name': 'postgresql' }),
    span(3, 'execute_tool', {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'track_parcel',
      'gen_ai.tool.call.arguments': JSON.stringify({ order: id }),
      'gen_ai.tool.call.result': '{"status":"at the depot"}',
    }),
    span(4, 'chat', {
      'gen_ai.operation.name': 'chat',
      'gen_ai.request.model': 'bench-model',
      'gen_ai.input.messages': said('user', `${question} Order ${id}.`),
      'gen_ai.output.messages': said('assistant', answer),
      'gen_ai.usage.input_tokens': 45,
      'gen_ai.usage.output_tokens': 150,
    }),
  ]
}

// A row is a span. It counts as stored once its trace has been built.
const spans = {
  path: '/v1/traces',
  headers: traces.headers,
  storedIds: `
    SELECT trace."conversationId" AS id
    FROM "Trace" trace JOIN "SpanBatch" ON "traceKey" = key, generate_series(1, size)
    WHERE answer IS NOT NULL`,
  body: (ids) => ({
    resourceSpans: [
      {
        resource: { attributes: attributesOf({ 'service.name': 'bench' }) },
        scopeSpans: [{ spans: ids.slice(0, ids.length / SPANS_A_TRACE).flatMap(spansOf) }],
      },
    ],
  }),
}

export const protobufSpans = {
  ...spans,
  name: 'otlp spans x200, protobuf',
  size: 50 * SPANS_A_TRACE,
  headers: { ...spans.headers, 'content-type': 'application/x-protobuf' },
  encode(request) {
    for (const span of request.resourceSpans[0].scopeSpans[0].spans) {
      for (const id of ['traceId', 'spanId', 'parentSpanId'])
        span[id] &&= Buffer.from(span[id], 'hex')
    }
    return Buffer.from(encodeProtobuf('traces', request))
  },
  /** The floor reads only JSON. */
  forFloor: { ...spans, size: 50 * SPANS_A_TRACE },
}

export const scenarios = [
  { name: 'votes x1', size: 1, ...votes },
  { name: 'votes x50', size: 50, ...votes },
  { name: 'traces x1', size: 1, ...traces },
  { name: 'traces x50', size: 50, ...traces },
  { name: 'otlp spans x200', size: 50 * SPANS_A_TRACE, ...spans },
  protobufSpans,
]
