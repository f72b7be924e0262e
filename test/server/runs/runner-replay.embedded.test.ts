import { afterAll, beforeAll, expect, test } from 'vitest'
import { caseContent } from '../../../server/contract/cases.js'
import { callerOf } from '../../../server/features/runs/runner/index.js'
import { user } from '../../support/builders.js'
import { completion, startStandIn } from '../../support/stand-in.js'

let model
beforeAll(async () => void (model = await startStandIn()))
afterAll(() => model.close())

const find = { name: 'orders.find', arguments: '{"id":7}' }
const policy = { name: 'policy', arguments: '{}' }
const cancel = { name: 'cancel', arguments: '{"id":7}' }
const agentCase = {
  input: [user('Move my flight.')],
  toolResults: [{ ...find, result: 'found' }],
  failingStep: { index: 1, kind: 'tool', ...cancel },
  afterCut: {
    toolResults: [
      { ...cancel, result: 'LATER cancelled' },
      { ...policy, result: 'LATER first' },
      { ...policy, error: 'LATER second' },
    ],
  },
  answer: 'LATER answer',
  correction: 'LATER correction',
  correctCall: { name: 'LATER_move' },
}
const signature = { google: { thought_signature: 'real' } }
const calling =
  (...calls) =>
  (response) => {
    const made = calls.map((call) => ({ id: '', function: call, extra_content: signature }))
    response.end(JSON.stringify({ choices: [{ message: { content: null, tool_calls: made } }] }))
  }

async function replay(replies, { fields = agentCase, ...target } = {}) {
  model.requests.length = 0
  model.respond = (response) => (replies.length > 1 ? replies.shift() : replies[0])(response)
  const call = callerOf(
    { type: 'openai', baseUrl: model.url, url: model.url, model: 'm', ...target },
    fetch,
  )
  const reply = await call({ id: 'c1', ...caseContent.parse(fields) }, AbortSignal.timeout(20_000))
  return { reply, sent: model.requests.map(({ body }) => JSON.parse(body)) }
}

test('answers calls from the recording, in turn, and sends real signatures back', async () => {
  const again = { name: 'orders_find', arguments: '{ "id": 7 }' }
  const { reply, sent } = await replay([
    calling(policy, again),
    calling(policy),
    completion('Done'),
  ])
  expect(reply.text).toBe('Done')
  expect(reply.toolCalls.map(({ name }) => name)).toEqual(['policy', 'orders.find', 'policy'])
  const later = sent[2].messages.slice(3)
  expect(later.map(({ content }) => content)).toEqual([
    null,
    'LATER first',
    'found',
    null,
    'LATER second',
  ])
  expect(later[0].tool_calls[1]).toMatchObject({
    id: later[2].tool_call_id,
    extra_content: signature,
  })
})

test.each([
  ['the flagged call', cancel],
  ['a call that was not recorded', { name: 'policy', arguments: '{"of":"pets"}' }],
])('stops at %s', async (_name, call) => {
  const { reply, sent } = await replay([calling(call, policy)])
  expect([reply.toolCalls, sent.length]).toEqual([[call, policy], 1])
})

test('a model that loops is stopped', async () => {
  const { reply, sent } = await replay([calling(policy)])
  expect([reply.toolCalls.length, sent.length]).toEqual([10, 10])
})

test.each([{}, { type: 'http', answerPath: '.' }])(
  'nothing after the cut is sent (%#)',
  async (target) => {
    const { sent } = await replay([completion('Done')], target)
    expect(JSON.stringify(sent)).toContain('found')
    expect(JSON.stringify(sent)).not.toMatch(/LATER|cancel/)
  },
)

test('invented calls are signed for Gemini alone, under any name', async () => {
  const signaturesTo = async (name, ...first) => {
    const { sent } = await replay([...first, completion('Done')], { model: name })
    return sent.map(
      ({ messages }) => messages[1].tool_calls[0].extra_content?.google.thought_signature,
    )
  }
  const refuse = (response) =>
    response.writeHead(400).end('Function call is missing a thought_signature')
  const skip = 'skip_thought_signature_validator'
  expect(await signaturesTo('gpt-5')).toEqual([undefined])
  expect(await signaturesTo('google/gemini-3-pro')).toEqual([skip])
  expect(await signaturesTo('house-model', refuse)).toEqual([undefined, skip])
})

const about = { name: 'find', description: 'Finds.' }
const parameters = { type: 'object', properties: { type: { type: 'string', enum: ['STRING'] } } }
const shouted = { type: 'OBJECT', properties: { type: { type: 'STRING', enum: ['STRING'] } } }

test.each([
  ['chat', [{ type: 'function', function: { ...about, parameters } }]],
  ['Responses', [{ type: 'function', ...about, parameters }, { type: 'web_search' }]],
  ['the AI SDK', [JSON.stringify({ type: 'function', ...about, inputSchema: parameters })]],
  [
    'the AI SDK, by name',
    { find: { description: 'Finds.', inputSchema: { jsonSchema: parameters } } },
  ],
  ['Anthropic', [{ type: 'custom', ...about, input_schema: parameters, cache_control: {} }]],
  ['Gemini', [{ functionDeclarations: [{ ...about, parameters: shouted }] }, { googleSearch: {} }]],
  ['Bedrock', [{ toolSpec: { ...about, inputSchema: { json: parameters } } }]],
  ['OpenLLMetry', [{ ...about, parameters: JSON.stringify(parameters) }]],
])("tools recorded by %s are sent in the chat API's shape", async (_name, tools) => {
  const fields = { input: [user('Hi')], tools: JSON.stringify(tools) }
  const { sent } = await replay([completion('Done')], { fields })
  expect(sent[0].tools).toEqual([{ type: 'function', function: { ...about, parameters } }])
})

test('long integers stay whole in tool schemas and in the calls of a JSON reply', async () => {
  const id = '107505301260286111'
  const tools = `[{"name":"pay","input_schema":{"properties":{"id":{"const":${id}}}}}]`
  await replay([completion('Done')], { fields: { ...agentCase, tools } })
  expect(model.requests[0].body).toContain(`"const":${id}`)

  const body = `{"text":"Paid","calls":[{"name":"pay","input":{"id":${id}}}]}`
  const target = { type: 'http', answerPath: 'text', toolCallsPath: 'calls' }
  const { reply } = await replay([(response) => response.end(body)], target)
  expect(reply.toolCalls).toEqual([{ name: 'pay', arguments: `{"id":${id}}` }])
})
