import { expect, test } from 'vitest'
import { caseContent } from '../../../server/contract/cases.js'
import { messagesWithLookups } from '../../../server/features/datasets/index.js'
import { useTestServer } from '../../support/use-server.js'
import { newTraceId, post, read, spansBody } from './requests.js'
import { call, turn } from './turns.js'

const app = useTestServer()
const json = JSON.stringify
const QUESTION = 'Can I plant tulips in May?'
const ANSWER = 'No, plant them in autumn.'
const DOCUMENT = 'Tulip bulbs need twelve cold weeks.'
const filled = (question) => `Use this context.\n${DOCUMENT}\nQuestion: ${question}\nAnswer:`
const retrieval = (query) => ({
  'openinference.span.kind': 'RETRIEVER',
  'input.value': query,
  'retrieval.documents.0.document.content': DOCUMENT,
})

async function send(root, ...steps) {
  const id = newTraceId()
  await post(app, spansBody(...turn(id, root, steps)))
  return read(app, id)
}

test.each([
  ['attribute', { 'tellback.question': QUESTION, 'input.value': 'Something else' }, 'tulips'],
  ['root', { 'input.value': QUESTION }, 'tulips'],
  ['root', { 'input.value': json({ args: ['u-7', QUESTION], kwargs: {} }) }, 'tulips'],
  ['retrieval', { 'input.value': 'POST /chat' }, QUESTION],
])('a filled template is not the question: %s', async (questionFrom, root, query) => {
  expect(await send(root, retrieval(query), call('', filled(QUESTION), ANSWER))).toMatchObject({
    question: QUESTION,
    answer: ANSWER,
    details: { questionFrom, prompt: filled(QUESTION) },
  })
})

test('keywords that were searched for do not replace the question', async () => {
  const plain = await send({}, retrieval('plant tulips'), call('', QUESTION, ANSWER))
  expect(plain).toMatchObject({ question: QUESTION, details: { questionFrom: 'call' } })
  const template = await send({}, retrieval('plant tulips'), call('', filled(QUESTION), ANSWER))
  expect(template.details.questionFrom).toBe('guess')
})

test("the root's question outlives a rewrite, and a router does not answer", async () => {
  const trace = await send(
    { 'input.value': 'And in May?' },
    call('Make it stand alone.', 'And in May?', QUESTION),
    retrieval(QUESTION),
    call('', filled(QUESTION), ANSWER),
  )
  expect(trace).toMatchObject({ question: 'And in May?', answer: ANSWER })
})

test.each([
  ['Write a short title.', QUESTION, 'Planting tulips late in the spring'],
  ['Check this.', ANSWER, 'safe'],
  ['Extract facts to remember.', ANSWER, '{"facts": ["Wants to grow tulips"]}'],
  ['Name the mood.', `Bot: ${ANSWER}`, 'neutral'],
])('a later call is passed over, as a guess: %s', async (system, sent, reply) => {
  const calls = [call('You sell plants.', QUESTION, ANSWER), call(system, sent, reply)]
  expect(await send({}, ...calls)).toMatchObject({
    question: QUESTION,
    answer: ANSWER,
    details: { answerFrom: 'guess' },
  })
  const { answer, details } = await send({ 'tellback.answer': reply }, ...calls)
  expect([answer, details.answerFrom, details.shape]).toEqual([reply, 'attribute', undefined])
})

test.each(['before', 'after'])("the widget's report settles both, %s the spans", async (order) => {
  const traceId = newTraceId()
  const report = async (question) => {
    const events = [
      { id: 'a', type: 'shown', traceId, question, answer: 'No, plant them in autumn.' },
    ]
    await post(app, { key: app.publicKey, events }, { path: '/v1/feedback' })
    await app.settle()
  }
  const calls = [
    call('', filled(QUESTION), 'No, plant them in **autumn**.'),
    call('Take notes.', 'Remember the user.', 'The user has a garden and likes tulips.'),
  ]
  if (order === 'before') await report(QUESTION)
  await post(app, spansBody(...turn(traceId, {}, calls)))
  await app.settle()
  if (order === 'after') await report(QUESTION)
  expect(await read(app, traceId)).toMatchObject({
    source: 'backend',
    question: QUESTION,
    answer: 'No, plant them in **autumn**.',
    details: { questionFrom: 'widget', answerFrom: 'widget', prompt: filled(QUESTION) },
  })
})

test("a call that never got the root's question is the less likely answer", async () => {
  const calls = [call('', filled(QUESTION), ANSWER), call('', 'Take notes.', 'Somebody came by.')]
  expect((await send({ 'input.value': QUESTION }, ...calls)).answer).toBe(ANSWER)
})

test('a browser cannot put its own words into a backend trace', async () => {
  const { id } = await send({}, call('', QUESTION, ANSWER))
  const events = [{ id: 'a', type: 'shown', traceId: id, question: 'Forged', answer: 'Forged' }]
  await post(app, { key: app.publicKey, events }, { path: '/v1/feedback' })
  expect(await read(app, id)).toMatchObject({ question: QUESTION, answer: ANSWER })
})

test("a lead's pick holds for past and future traces of that shape, until it is undone", async () => {
  const calls = (name, notes = 'Keep a diary.') => [
    call(`You are the florist of ${name}.`, `I am ${name}`, `Hello ${name}`),
    call(notes, 'What happened?', 'Somebody came by.'),
  ]
  const [one, past] = [await send({}, ...calls('Ann')), await send({}, ...calls('Bo'))]
  const other = await send({}, ...calls('Cy', 'Translate it.'))
  const pick = (spanId) => app.api('POST', '/api/v1/answering-calls', { traceId: one.id, spanId })
  expect((await pick('unknown')).status).toBe(400)
  await pick(one.details.shape.calls[0].spanId)

  expect(await read(app, past.id)).toMatchObject({
    question: 'I am Bo',
    answer: 'Hello Bo',
    details: { answerFrom: 'choice' },
  })
  expect((await send({}, ...calls('Di'))).answer).toBe('Hello Di')
  expect((await read(app, other.id)).details.answerFrom).toBe('guess')
  await pick(null)
  expect(await read(app, past.id)).toMatchObject({ answer: past.answer, details: past.details })
})

const calling = (name, given) => ({
  ...call('', QUESTION, ''),
  'gen_ai.output.messages': json([
    { role: 'assistant', parts: [{ type: 'tool_call', id: 'c1', name, arguments: json(given) }] },
  ]),
})

test.each([
  ['final_result', { month: 10 }, {}, '{"month":10}'],
  ['final_result', { response: ANSWER }, {}, ANSWER],
  ['Advice', { month: 10 }, { 'output.value': json({ month: 10 }) }, '{"month":10}'],
])('a call of %s with %j is the answer, and no tool', async (name, given, root, answer) => {
  const trace = await send(root, calling(name, given))
  expect(trace.answer).toBe(answer)
  expect(trace.steps.filter(({ kind }) => kind === 'tool')).toEqual([])
})

test('resuming a paused graph is no re-ask, and asking again is one', async () => {
  const session = { 'session.id': 'paused' }
  const paused = await send(session, calling('order_bulbs', { count: 9 }))
  const resume = { ...session, 'input.value': json({ resume: 'Yes, go on', goto: [] }) }
  const resumed = await send(resume, call('', QUESTION, ANSWER))
  await send(session, call('', QUESTION, 'In October.'))
  expect(resumed.question).toBe(QUESTION)
  expect((await read(app, paused.id)).signals).toEqual([])
  expect((await read(app, resumed.id)).signals).toMatchObject([{ kind: 're_ask' }])
})

test('a case asks the question and replays the prompt, until its question is edited', async () => {
  const { id } = await send({}, retrieval(QUESTION), call('', filled(QUESTION), ANSWER))
  await app.api('POST', '/api/v1/labels', { traceId: id, verdict: 'pass', annotator: 'ann' })
  await app.api('POST', '/api/v1/datasets', { name: 'rag' })
  await app.api('POST', '/api/v1/datasets/rag/cases', { traceIds: [id] })
  await app.settle()
  const [held] = (await app.api('GET', '/api/v1/datasets/rag/cases')).body.cases
  expect(held.input).toEqual([{ role: 'user', content: QUESTION }])
  expect(messagesWithLookups(caseContent.parse(held))).toEqual([
    { role: 'user', content: filled(QUESTION) },
  ])
  const input = [{ role: 'user', content: 'And crocuses?' }]
  const { body } = await app.api('PATCH', `/api/v1/datasets/rag/cases/${held.id}`, { input })
  expect([body.input, body.prompt]).toEqual([input, undefined])
})

test('a tenant whose text is not kept leaves neither a prompt nor an early report', async () => {
  await app.api('PATCH', '/api/v1/settings/masking', { tenantsWithoutText: ['quiet'] })
  const traceId = newTraceId()
  await app.feedback([{ id: 'a', type: 'shown', traceId, question: QUESTION, answer: ANSWER }])
  const steps = [retrieval(QUESTION), call('', filled(QUESTION), ANSWER)]
  await post(app, spansBody(...turn(traceId, { 'tenant.id': 'quiet' }, steps)))
  const trace = await read(app, traceId)
  const events = await app.context.db.prisma.event.findMany({ where: { traceId } })
  expect([trace.text, events.length]).toEqual(['withheld', 1])
  expect(json([trace, events])).not.toMatch(/tulip|autumn/i)
})
