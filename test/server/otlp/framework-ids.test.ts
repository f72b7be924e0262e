import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { traceKeyOf, userHashOf } from '../../../server/features/traces/index.js'
import { event, storeTraces, trace, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { tablesHolding } from '../privacy/stored-text.js'
import { chat, newTraceId, post, read, span, spansBody } from './requests.js'

const app = useTestServer()
const keyOf = (id) => traceKeyOf(app.projectId, id)

async function sendSpan(attributes) {
  const traceId = newTraceId()
  await post(app, spansBody(span(traceId, { ...chat('Where is it?'), ...attributes })))
  await app.settle()
  return traceId
}

async function sendFeedback(id, comment = 'Too vague') {
  await app.feedback([
    event('shown', id, { answer: 'It has shipped.' }),
    vote(id, 'down', { comment }),
  ])
  await app.api('POST', '/api/v1/scores', {
    scores: [{ id: 's', traceId: id, name: 'tone', value: 1 }],
  })
  await app.settle()
}

const CARRIERS = [
  ['OpenInference', randomUUID, (id) => ({ metadata: JSON.stringify({ run_id: id }) })],
  ['LangSmith', randomUUID, (id) => ({ 'langsmith.metadata.run_id': id })],
  ['the Agents SDK', () => `trace_${newTraceId()}`, (id) => ({ agent_trace_id: id })],
] as const

test.each(CARRIERS)('feedback on an id of %s joins, early or late', async (_name, newId, carry) => {
  const [early, late] = [newId(), newId()]
  await sendFeedback(early)
  const traceIds = [await sendSpan(carry(early)), await sendSpan(carry(late))]
  await sendFeedback(late)

  for (const traceId of traceIds) {
    expect(await read(app, traceId)).toMatchObject({
      signals: [{ kind: 'thumb_down' }],
      scores: [{ name: 'tone', value: 1 }],
    })
  }
  expect((await read(app, late)).id).toBe(traceIds[1])
  const { prisma } = app.context.db
  const inKeys = (ids) => ({ in: ids.map(keyOf) })
  expect(await prisma.item.count({ where: { traceKey: inKeys(traceIds) } })).toBe(2)
  expect(await prisma.item.count({ where: { traceKey: inKeys([early, late]) } })).toBe(0)
  expect(await prisma.trace.count({ where: { key: inKeys([early, late]) } })).toBe(0)
})

test('a trace that was sent under the run id keeps its own feedback', async () => {
  const id = randomUUID()
  await storeTraces(app, trace({ id }))
  const traceId = await sendSpan({ run_id: id })
  await sendFeedback(id)
  expect((await read(app, id)).signals).toHaveLength(1)
  expect((await read(app, traceId)).signals).toEqual([])
})

test('after an erasure, feedback on the run id is not stored', async () => {
  const id = randomUUID()
  await sendSpan({ run_id: id, 'user.id': 'gone' })
  await sendFeedback(id, 'quince')
  await app.api('POST', '/api/v1/erasures', { userId: 'gone', confirm: true })
  await sendFeedback(id, 'quince')
  expect(await tablesHolding(app, 'quince')).toEqual([])
})

test.each([
  { 'llm.user': 'medlar-1' },
  { 'llm.openai.user': 'medlar-1' },
  { 'llm.anthropic.metadata': "{'user_id': 'medlar-1'}" },
  { 'metadata.requester_metadata': "{'user_id': 'medlar-1', 'paid': True}" },
  { 'metadata.user_api_key_end_user_id': 'medlar-1' },
  { 'llm.invocation_parameters': '{"safety_identifier": "medlar-1"}' },
  { 'input.value': '{"model": "m", "messages": [], "user": "medlar-1"}' },
  { 'gen_ai.prompt': '{"model": "m", "messages": [], "metadata": {"user_id": "medlar-1"}}' },
  { 'input.value': '{"question": "Is it ripe?", "userId": "medlar-1"}' },
  { 'input.value': '{"args": ["Is it ripe?"], "kwargs": {"user_id": "medlar-1"}}' },
  { 'user.id': 'medlar-1', 'llm.user': 'medlar-2', state: "Context(user_id='medlar-1')" },
])('the user in %j is hashed, and stored nowhere', async (attributes) => {
  const key = keyOf(await sendSpan(attributes))
  const row = await app.context.db.prisma.trace.findUnique({ where: { key } })
  expect(row.userHash).toBe(userHashOf(app.context.secrets, app.projectId, 'medlar-1'))
  expect(await tablesHolding(app, 'medlar')).toEqual([])
})

test("the user that a tool looks up is not the turn's user", async () => {
  const key = keyOf(await sendSpan({ 'input.value': '{"user_id": "somebody"}' }))
  expect((await app.context.db.prisma.trace.findUnique({ where: { key } })).userHash).toBeNull()
})
