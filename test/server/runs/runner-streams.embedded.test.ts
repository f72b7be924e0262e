import { simulateReadableStream, stepCountIs, streamText, tool } from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import OpenAI from 'openai'
import { afterAll, beforeAll, expect, test } from 'vitest'
import * as z from 'zod'
import { caseContent } from '../../../server/contract/cases.js'
import { callerOf, runCases } from '../../../server/features/runs/runner/index.js'
import { user } from '../../support/builders.js'
import { startStandIn } from '../../support/stand-in.js'

let app
beforeAll(async () => void (app = await startStandIn()))
afterAll(() => app.close())

const evalCase = { id: 'c1', ...caseContent.parse({ input: [user('How long?')] }) }
const call = (target = {}, marks = {}) =>
  callerOf(
    { type: 'http', url: app.url, ...target },
    fetch,
    marks,
  )(evalCase, AbortSignal.timeout(20_000))
function serve(body, type = 'text/event-stream') {
  app.respond = (response) => response.writeHead(200, { 'content-type': type }).end(body)
}
const sse = (...events) =>
  events
    .map((data) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`)
    .join('')
const chunk = (delta, reason = null) => ({ choices: [{ index: 0, delta, finish_reason: reason }] })
const lookUp = { name: 'look_up', arguments: '{"id":7}' }

function serveAgent(...steps) {
  const usage = { inputTokens: {}, outputTokens: {} }
  const finish = { type: 'finish', finishReason: { unified: 'stop' }, usage }
  const model = new MockLanguageModelV3({
    doStream: async () => ({
      stream: simulateReadableStream({ chunks: [...steps.shift(), finish] }),
    }),
  })
  const tools = {
    look_up: tool({ inputSchema: z.object({ id: z.number() }), execute: () => 'ok' }),
  }
  const options = { model, tools, prompt: 'Hi', stopWhen: stepCountIs(3), onError() {} }
  app.respond = (response) =>
    streamText(options).pipeUIMessageStreamToResponse(response, {
      messageMetadata: () => ({ traceId: 'trace-1' }),
    })
}
const part = (kind, delta) =>
  ['start', 'delta', 'end'].map((stage) => ({ type: `${kind}-${stage}`, id: kind, delta }))

test("reads an AI SDK agent's words, calls and trace id, without its reasoning", async () => {
  const calling = { type: 'tool-call', toolCallId: 'a', toolName: 'look_up', input: '{"id":7}' }
  serveAgent(
    [...part('reasoning', '90?'), ...part('text', 'Wait.'), calling],
    part('text', '30 天'),
  )
  let traceId
  const reply = await call({}, { onTraceId: (id) => (traceId = id) })
  expect(reply).toEqual({ text: 'Wait.\n\n30 天', toolCalls: [lookUp] })
  expect(traceId).toBe('trace-1')
})

test('an AI SDK agent whose model fails midway gives an error', async () => {
  serveAgent([...part('text', '30'), { type: 'error', error: new Error('overloaded') }])
  await expect(call()).rejects.toThrow('The stream reported an error')
})

test('an AI SDK text stream whose model is down gives an error, not an empty answer', async () => {
  const model = new MockLanguageModelV3({ doStream: () => Promise.reject(new Error('down')) })
  app.respond = (response) =>
    streamText({ model, prompt: 'Hi', onError() {} }).pipeTextStreamToResponse(response)
  await expect(call()).rejects.toThrow('The reply is empty.')
})

test('reads chat chunks as the openai package does, and as it relays them', async () => {
  const piece = (index, fields, id?) =>
    chunk({ tool_calls: [{ index, id, type: 'function', function: fields }] })
  serve(
    sse(
      chunk({ role: 'assistant', reasoning_content: '90?' }),
      chunk({ content: '30' }),
      chunk({ content: ' days' }),
      piece(0, { name: 'look_up', arguments: '{"id"' }, 'a'),
      piece(0, { arguments: ':7}' }),
      piece(1, { name: 'refund', arguments: '{}' }, 'b'),
      chunk({}, 'tool_calls'),
      { choices: [], usage: {} },
      '[DONE]',
    ),
  )
  const { completions } = new OpenAI({ baseURL: app.url, apiKey: 'none' }).chat
  const request = { model: 'm', messages: [] }
  const { content, tool_calls: calls } = await completions.stream(request).finalMessage()
  const expected = { text: content, toolCalls: calls.map((one) => one.function) }
  expect(expected.toolCalls).toHaveLength(2)
  expect(await call()).toEqual(expected)

  const stream = await completions.create({ ...request, stream: true })
  serve(await new Response(stream.toReadableStream()).text(), 'text/plain')
  expect(await call()).toEqual(expected)
})

const responses = [
  { type: 'response.reasoning_summary_text.delta', delta: '90?' },
  { type: 'response.output_item.done', item: { type: 'function_call', ...lookUp } },
  { type: 'response.output_text.delta', delta: '30 days' },
]
const dataStream =
  'f:{"messageId":"m"}\ng:"90?"\n9:{"toolCallId":"a","toolName":"look_up","args":{"id":7}}\n0:"30"\n0:" days"\n'
const own = sse({ type: 'thinking', t: '90?' }, { t: '30' }, { use: lookUp }, { t: ' days' })

test.each([
  ['Responses events', sse(...responses, { type: 'response.completed' })],
  ['a data stream', `${dataStream}d:{"finishReason":"stop"}\n`, 'text/plain'],
  ["an app's own events", own, undefined, { answerPath: 't', toolCallsPath: 'use' }],
])('reads %s', async (_name, body, type?, target?) => {
  serve(body, type)
  expect(await call(target)).toEqual({ text: '30 days', toolCalls: [lookUp] })
})

test.each([
  [sse('30', ' days', '[DONE]'), undefined, { answerPath: '.' }, '30 days'],
  [sse(chunk({ content: '<think>90?</think>\n30 days' }, 'stop')), 'text/plain', {}, '30 days'],
  ['0:"30"\n0:" days"\n', 'text/plain', {}, '30 days'],
  ['a: 30 days\nb: 90 days', 'text/plain', {}, 'a: 30 days\nb: 90 days'],
])('finds the answer in %j', async (body, type, target, text) => {
  serve(body, type)
  expect(await call(target)).toEqual({ text, toolCalls: [] })
})

test.each([
  [sse(chunk({ content: '30' })), 'broke off'],
  [
    sse(chunk({ content: '30' }), { error: { message: 'bad sk-private' } }, '[DONE]'),
    'error: bad [hidden]',
  ],
  [sse(...responses), 'broke off'],
  [sse(...responses, { type: 'response.failed', response: { error: 'busy' } }), 'error: busy'],
  [sse({ type: 'text-delta', delta: '30' }), 'broke off'],
  [sse({ type: 'text-delta', delta: '30' }, { type: 'abort' }, '[DONE]'), 'broke off'],
  [dataStream, 'broke off'],
  [`${dataStream}3:"busy"\n`, 'error: busy'],
  ['0:"30"\n0:" da', 'broke off'],
  ['', 'broke off'],
  [own, 'Set answerPath'],
  [own, 'has text at text', 'text'],
  [`${own}data: {"t":" or`, 'broke off', 't'],
  [`${own}event: error\ndata: busy\n\n`, 'error: busy', 't'],
])('a stream that is no whole answer is an error (%#)', async (body, cause, answerPath?) => {
  serve(body)
  await expect(call({ answerPath, headers: { key: 'sk-private' } })).rejects.toThrow(cause)
})

test('a dropped connection is an error, and its trace is still known', async () => {
  app.respond = (response) =>
    response.writeHead(200, { 'x-trace-id': 'trace-2' }).write('30 days', () => response.destroy())
  let traceId
  await expect(call({}, { onTraceId: (id) => (traceId = id) })).rejects.toThrow('broke off')
  expect(traceId).toBe('trace-2')
})

test('a stream that hangs midway is an error', async () => {
  app.respond = (response) => response.write(sse(chunk({ content: '30 days' })))
  const options = { concurrency: 1, repeats: 1, retries: 0, timeoutMs: 200 }
  const caller = callerOf({ type: 'http', url: app.url }, fetch)
  expect(await runCases([evalCase], { ...options, call: caller })).toMatchObject([
    { status: 'error', error: 'No answer within 0.2 s.' },
  ])
})

test('a stream that never ends is cut off at the size limit', async () => {
  app.respond = (response) => response.write(Buffer.alloc(17 * 1024 * 1024, 'x'))
  await expect(call()).rejects.toThrow('over the limit')
})
