import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { traceKeyOf, userHashOf } from '../../../server/features/traces/index.js'
import { useTestServer } from '../../support/use-server.js'
import { newTraceId, post, read } from './requests.js'

const app = useTestServer()
const fixture = (name) => readFileSync(`test/fixtures/otlp/${name}`)
const { files } = JSON.parse(fixture('expected.json').toString())
const captures = Object.keys(files).filter((name) => files[name].signal === 'traces')

/** A capture and its logs, under a new trace id. */
function requestsOf(name, traceId) {
  const names = [name, name.replace(/\.(json|pb)$/, '.logs.$1')].filter((one) => files[one])
  return names.map((one) => {
    const spelled = (id) => Buffer.from(id, one.endsWith('.pb') ? 'hex' : 'utf8').toString('latin1')
    const text = fixture(one).toString('latin1')
    const body = Buffer.from(
      text.replaceAll(spelled(files[one].traceId), () => spelled(traceId)),
      'latin1',
    )
    return { body, path: files[one].request.path, 'content-type': files[one].request.contentType }
  })
}

/** One request for each span and each log record. */
function split({ body, ...options }) {
  const [[top, groups]] = Object.entries<object[]>(JSON.parse(body))
  const [middle, inner] =
    top === 'resourceSpans' ? ['scopeSpans', 'spans'] : ['scopeLogs', 'logRecords']
  return groups.flatMap((group) =>
    group[middle].flatMap((scope) =>
      scope[inner].map((record) => ({
        body: { [top]: [{ ...group, [middle]: [{ ...scope, [inner]: [record] }] }] },
        ...options,
      })),
    ),
  )
}

async function send(requests) {
  for (const { body, ...options } of requests)
    expect((await post(app, body, options)).status).toBe(200)
}

async function expectCapture(name, traceId) {
  const expected = files[name]
  const given = (field, value = expected[field]) =>
    expected.found[field] === 'absent' ? null : value
  // The app that made the captures put what it retrieved into its system prompt.
  const documents = expected.retrievedDocuments?.map(({ content }) => content).join('\n')
  const trace = await read(app, traceId)
  expect(trace).toMatchObject({
    question: given('userQuestion'),
    answer: given('finalAnswer'),
    systemPrompt: given(
      'systemPrompt',
      [expected.systemPrompt, documents].filter(Boolean).join('\n\n'),
    ),
    conversationId: given('conversationId'),
    finishReason: given('finishReason'),
    model: given('modelServed') ?? given('modelRequested'),
  })
  const { input, output } = expected.tokens
  if (given('tokens', input) !== null) {
    expect(trace.tokens).toMatchObject({ input, output })
    expect(trace.tokens.estimated).toBeUndefined()
  } else if (trace.answer) expect(trace.tokens.estimated).toBe(true)
  else expect(trace.tokens).toEqual({ input: null, output: null })
  expect(trace.details.requestedModel ?? null).toBe(given('modelRequested'))
  const tools = trace.steps.filter(({ kind }) => kind === 'tool')
  expect(tools.map((tool) => tool.name)).toEqual(expected.toolNames)
  const row = await app.context.db.prisma.trace.findUnique({
    where: { key: traceKeyOf(app.projectId, traceId) },
  })
  expect(row.userHash).toBe(userHashOf(app.context.secrets, app.projectId, expected.userId))
  const stored = await read(app, `${traceId}/spans`)
  expect(stored.spans).toHaveLength(expected.spanCount)
  expect(JSON.stringify([stored, trace])).not.toContain(expected.userId)
}

test('every capture gives its expected values, sent twice', async () => {
  const sent = captures.map((name) => ({ name, traceId: newTraceId() }))
  const sendAll = () =>
    Promise.all(sent.map(({ name, traceId }) => send(requestsOf(name, traceId))))
  await sendAll()
  const rows = await app.context.db.prisma.spanBatch.count()
  await sendAll()
  expect(await app.context.db.prisma.spanBatch.count()).toBe(rows)
  await expectAll(sent)
})

test.each([
  ['as exported', (requests) => requests],
  ['reversed', (requests) => requests.toReversed()],
])('every JSON capture gives the same, a record a request, %s', async (_order, arrange) => {
  const sent = captures
    .filter((name) => name.endsWith('.json'))
    .map((name) => ({ name, traceId: newTraceId() }))
  const queues = sent.map(({ name, traceId }) => arrange(requestsOf(name, traceId).flatMap(split)))
  // Each trace is built again after every record.
  while (queues.some((queue) => queue.length > 0)) {
    await Promise.all(queues.map((queue) => send(queue.splice(0, 1))))
    await app.settle()
  }
  await Promise.all(sent.map(({ name, traceId }) => send(requestsOf(name, traceId))))
  await expectAll(sent)
})

async function expectAll(sent) {
  const faults = {}
  for (const { name, traceId } of sent) {
    await expectCapture(name, traceId).catch(
      (error) => (faults[name] = [error.message, error.actual]),
    )
  }
  expect(faults).toEqual({})
}
