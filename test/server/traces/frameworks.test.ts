import { expect, test } from 'vitest'
import { draftFromLangfuse } from '../../../server/features/traces/index.js'
import { normalize } from '../../../server/features/traces/otlp/normalize/index.js'

const json = JSON.stringify
const asked = { role: 'user', content: 'Is it in stock?' }
const calling = (name, given) => ({
  role: 'assistant',
  tool_calls: [{ id: 'c1', function: { name, arguments: json(given) } }],
})

function turnOf(...given) {
  const spans = given.map(([name, attributes], at) => {
    const times = { startMs: 1000 + at * 10, endMs: 1005 + at * 10 }
    return { spanId: String(at), name, ...times, attributes, events: [] }
  })
  return normalize('t', [{ resource: {}, segments: {}, spans, logs: [] }]).draft.turns[0]
}
const inferred = (kind, input, output) => ({
  'openinference.span.kind': kind,
  'input.value': typeof input === 'string' ? input : json(input),
  'output.value': typeof output === 'string' ? output : json(output),
})
const toolsOf = (turn) => turn.steps.filter(({ kind }) => kind === 'tool')

test.each(['transfer_to_billing_desk', 'ask_accounts'])('a handoff by %s is one step', (name) => {
  const result = { role: 'tool', tool_call_id: 'c1', content: '{"assistant": "Billing desk"}' }
  const turn = turnOf(
    ['generation', inferred('LLM', [asked], [calling(name, {})])],
    ['handoff to Billing desk', inferred('TOOL', 'Triage', 'Billing desk')],
    ['generation', inferred('LLM', [asked, calling(name, {}), result], 'Yes.')],
  )
  expect(toolsOf(turn).map((tool) => tool.name)).toEqual([name])
})

test.each([
  { blocks: [{ text: '7 left' }], tool_name: 'stock', raw_input: {}, raw_output: '7 left' },
  { content: '7 left', tool_name: 'stock', raw_input: {}, raw_output: 7 },
  "ToolOutput(blocks=[TextBlock(block_type='text', text='7 left')], tool_name='stock', is_error=False)",
])("reads LlamaIndex's tool call with the output %j", (output) => {
  const turn = turnOf(['stock', inferred('TOOL', { kwargs: { item: 'pan' } }, output)])
  expect(toolsOf(turn)).toEqual([
    expect.objectContaining({ input: '{"item":"pan"}', output: '7 left' }),
  ])
})

test.each([
  [
    { args: ['pan'], kwargs: { shop: 2 } },
    { item: 'pan', shop: 2 },
  ],
  [{ args: ['ls', '-l'] }, { args: ['ls', '-l'] }],
])("the model's call names the arguments in %j", (recorded, named) => {
  const turn = turnOf(
    ['generation', inferred('LLM', [asked], [calling('run', named)])],
    ['run', inferred('TOOL', recorded, 'done')],
  )
  expect(toolsOf(turn).map(({ input }) => JSON.parse(input))).toEqual([named])
})

test("reads LangSmith's retriever, which calls itself an embedding", () => {
  const turn = turnOf([
    'search',
    {
      'langsmith.span.kind': 'retriever',
      'gen_ai.operation.name': 'embeddings',
      'gen_ai.prompt': json({ query: 'pans' }),
      'gen_ai.completion': json({ output: [{ page_content: 'Pans are in aisle 4.' }] }),
    },
  ])
  expect(turn.steps).toMatchObject([
    { kind: 'retrieval', input: 'pans', documents: [{ content: 'Pans are in aisle 4.' }] },
  ])
})

test("keeps what LiteLLM's model said beside its tool calls, and their results", () => {
  const said = (role, content) => ({ role, parts: [{ type: 'text', content }] })
  const request = (messages, text) => ({
    'llm.request.type': 'acompletion',
    'gen_ai.input.messages': json(messages),
    'gen_ai.output.messages': json([said('assistant', text)]),
  })
  const call = {
    'gen_ai.completion.0.function_call.name': 'stock',
    'gen_ai.completion.0.function_call.arguments': '{}',
  }
  const result = { ...said('tool', '7 left'), tool_call_id: 'c1' }
  const turn = turnOf(
    ['litellm_request', { ...request([asked], 'Let me look.'), ...call }],
    ['litellm_request', request([asked, calling('stock', {}), result], 'Yes.')],
  )
  expect(turn.steps.map(({ output }) => output)).toEqual(['Let me look.', '7 left', undefined])
})

test("reads Langfuse's wrapped input, a response's instructions and a tool's name as a role", () => {
  const response = {
    object: 'response',
    instructions: 'Be brief.',
    output: [
      { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Yes.' }] },
    ],
  }
  const input = [asked, calling('stock', {}), { role: 'stock', content: '7 left' }]
  const draft = draftFromLangfuse({ id: 't', input: { args: [asked.content] } }, [
    { id: 'g', type: 'GENERATION', startTime: 1000, input, output: response },
  ])
  expect(draft).toMatchObject({
    systemPrompt: 'Be brief.',
    turns: [{ question: asked.content, answer: 'Yes.', details: { rootInput: asked.content } }],
  })
  expect(toolsOf(draft.turns[0])).toMatchObject([{ name: 'stock', output: '7 left' }])
})

test('finds the question among positional and named arguments', () => {
  const input = { args: [asked.content], kwargs: { shop: 'north' } }
  const filled = { role: 'user', content: `Use the stock list below.\n\n${asked.content}` }
  const draft = draftFromLangfuse({ id: 't', input }, [
    { id: 'g', type: 'GENERATION', startTime: 1000, input: [filled], output: 'Yes.' },
  ])
  expect(draft.turns[0].question).toBe(asked.content)
})

test("makes one step of a tool that Langfuse kept as spans, and none of an answer's tool", () => {
  const metadata = { attributes: { 'openinference.span.kind': 'TOOL' } }
  const output = calling('final_result', { inStock: true })
  const { turns } = draftFromLangfuse({ id: 't' }, [
    { id: 'a', type: 'SPAN', name: 'stock', startTime: 1000, output: '7 left', metadata },
    { id: 'b', type: 'SPAN', name: 'update', startTime: 1001, output: '7 left', metadata },
    { id: 'c', type: 'GENERATION', startTime: 1002, input: [asked], output },
    { id: 'd', type: 'TOOL', name: 'final_result', startTime: 1003, input: { inStock: true } },
  ])
  expect(turns[0].answer).toBe('{"inStock":true}')
  expect(toolsOf(turns[0])).toMatchObject([{ name: 'stock', output: '7 left' }])
})
