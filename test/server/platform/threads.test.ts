import { expect, test } from 'vitest'
import { HttpProblem } from '../../../server/platform/http/problem.js'
import {
  LEAST_THREAD_BYTES as LARGE,
  rebuildable,
  threaded,
} from '../../../server/platform/threads/threads.js'
import { trace } from '../../support/builders.js'
import { png } from '../../support/media.js'
import { useTestServer } from '../../support/use-server.js'
import { chat, newTraceId, post, read, span, spansBody } from '../otlp/requests.js'
import { act, greeter, TASKS } from './thread-tasks.js'

const app = useTestServer()
const run = threaded(TASKS, act)

test('only large work leaves the main thread, and takes its tools along', async () => {
  const made = rebuildable(TASKS, greeter, 'Hello')
  expect(await run(LARGE - 1, 'Ann', made)).toEqual({ isMainThread: true, said: 'Hello, Ann' })
  expect(await run(LARGE, 'Ann', made)).toEqual({ isMainThread: false, said: 'Hello, Ann' })
})

test('a refusal keeps its status and words', async () => {
  const error = await run(LARGE, 'refuse').catch((thrown) => thrown)
  expect(error).toBeInstanceOf(HttpProblem)
  expect(error).toMatchObject({
    status: 413,
    code: 'too_large',
    message: 'Too many words',
    retryAfterSeconds: 3,
  })
})

test('a thread that dies fails only its own work', async () => {
  const outcomes = await Promise.allSettled(['a', 'die', 'b', 'c'].map((how) => run(LARGE, how)))
  expect(outcomes.map(({ status }) => status)).toEqual([
    'fulfilled',
    'rejected',
    'fulfilled',
    'fulfilled',
  ])
})

test('waiting work is bounded by its bytes', async () => {
  const held = run(100 * 1024 * 1024, 'a')
  await expect(run(LARGE, 'b')).rejects.toMatchObject({ status: 503 })
  await held
  await expect(run(LARGE, 'b')).resolves.toBeDefined()
})

const question = `I am ana@example.com, on T-42. data:image/png;base64,${png(7)}`
const messages = [
  { role: 'user', content: question },
  { role: 'assistant', content: 'Noted.' },
]
const SENDERS = {
  '/v1/traces': (id) => [id, spansBody(span(id, chat(question)))],
  '/api/v1/traces': (id) => [id, { traces: [trace({ id, input: question })] }],
  '/api/v1/conversations': (id) => [`${id}:1`, { conversations: [{ id, messages }] }],
  '/api/v1/imports': (id) => [
    `${id}:1`,
    {
      groups: [
        { layout: 'questions', rows: [{ line: 2, cells: { id, question, answer: 'Noted.' } }] },
      ],
    },
  ],
}

test.each(Object.keys(SENDERS))('%s treats a large body as it does a small one', async (path) => {
  await app.api('PATCH', '/api/v1/settings/masking', {
    patterns: [{ name: 'ticket', pattern: 'T-\\d+' }],
  })
  async function send(padding) {
    const [id, body] = SENDERS[path](newTraceId())
    const json = JSON.stringify({ ...body, extra: 1 })
    const stored = await post(app, json + padding, { path })
    const refused = await post(app, `{"groups":1,"resourceSpans":1}${padding}`, { path })
    const { question } = await read(app, id)
    const file = await fetch(`${app.url}/api/v1/attachments/${/\[image:(\w+)/.exec(question)[1]}`, {
      headers: { authorization: `Bearer ${app.secretKey}` },
    })
    return {
      question,
      file: Buffer.from(await file.arrayBuffer()).toString('base64'),
      stored: [stored.status, (await stored.json()).unknownFields],
      refused: [refused.status, await refused.json()],
    }
  }
  const large = await send(' '.repeat(LARGE))
  expect(large.question).toMatch(/^I am \[email:\w+\], on \[ticket:\w+\]\. \[image:\w+\]$/)
  expect(large).toMatchObject({
    file: png(7),
    stored: [200, path === '/v1/traces' ? undefined : ['extra']],
    refused: [400, {}],
  })
  expect(await send('')).toEqual(large)
})

test('a large trace is built in a thread, whole', async () => {
  const id = newTraceId()
  const answer = 'It has shipped. '.repeat(150_000).trim()
  await post(app, spansBody(span(id, chat('Where is it?', answer))))
  const built = await read(app, id)
  expect([built.question, built.answer === answer]).toEqual(['Where is it?', true])
})
