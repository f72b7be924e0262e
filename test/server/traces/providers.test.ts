import { expect, test } from 'vitest'
import { assistant, kindsOf, storeTraces, trace, unique, user } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { tablesHolding } from '../privacy/stored-text.js'

const app = useTestServer()
const json = JSON.stringify
const read = async (id) => (await app.api('GET', `/api/v1/traces/${encodeURIComponent(id)}`)).body

const [ASKED, PLAN, SEEN, ANSWER] = ['Any figs?', 'Look it up.', 'Two will do.', 'Two are left.']
const [name, id, args, result] = ['stock', 'c1', { item: 'fig' }, { left: 2 }]
const langChain = (type, kwargs) => ({ lc: 1, type: 'constructor', id: ['messages', type], kwargs })
const thought = (text) => ({ reasoningContent: { reasoningText: { text, signature: 's' } } })

const SHAPES = {
  'OpenAI chat': [
    user(ASKED),
    {
      ...assistant(null),
      reasoning_content: PLAN,
      tool_calls: [{ id, function: { name, arguments: json(args) } }],
    },
    { role: 'tool', tool_call_id: id, content: json(result) },
    assistant(`<think>${SEEN}</think>\n${ANSWER}`),
  ],
  'OpenAI Responses': [
    user([{ type: 'input_text', text: ASKED }]),
    { type: 'reasoning', summary: [{ type: 'summary_text', text: PLAN }] },
    { type: 'function_call', call_id: id, name, arguments: json(args) },
    { type: 'function_call_output', call_id: id, output: json(result) },
    { type: 'reasoning', summary: [{ type: 'summary_text', text: SEEN }] },
    { type: 'message', ...assistant([{ type: 'output_text', text: ANSWER }]) },
  ],
  Anthropic: [
    user(ASKED),
    assistant([
      { type: 'thinking', thinking: PLAN },
      { type: 'tool_use', id, name, input: args },
    ]),
    user([{ type: 'tool_result', tool_use_id: id, content: json(result) }]),
    assistant([
      { type: 'thinking', thinking: SEEN },
      { type: 'text', text: ANSWER },
    ]),
  ],
  Gemini: [
    { role: 'user', parts: [{ text: ASKED }] },
    { role: 'model', parts: [{ text: PLAN, thought: true }, { functionCall: { name, args } }] },
    { role: 'function', parts: [{ functionResponse: { name, response: result } }] },
    { role: 'model', parts: [{ text: SEEN, thought: true }, { text: ANSWER }] },
  ],
  Bedrock: [
    user([{ text: ASKED }, { cachePoint: { type: 'default' } }]),
    assistant([thought(PLAN), { toolUse: { toolUseId: id, name, input: args } }]),
    user([{ toolResult: { toolUseId: id, content: [{ json: result }] } }]),
    assistant([thought(SEEN), { text: ANSWER }]),
  ],
  LangChain: [
    langChain('HumanMessage', { content: ASKED }),
    langChain('AIMessage', {
      content: '',
      additional_kwargs: { reasoning_content: PLAN },
      tool_calls: [{ id, name, args }],
    }),
    { type: 'tool', data: { content: json(result), tool_call_id: id } },
    {
      type: 'ai',
      content: [
        { type: 'reasoning', reasoning: SEEN },
        { type: 'text', text: ANSWER },
      ],
    },
  ],
  'AI SDK': [
    user(ASKED),
    assistant([
      { type: 'reasoning', text: PLAN },
      { type: 'tool-call', toolCallId: id, toolName: name, input: args },
    ]),
    {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: id, output: { type: 'json', value: result } }],
    },
    assistant([
      { type: 'reasoning', text: SEEN },
      { type: 'text', text: ANSWER },
    ]),
  ],
  'AI SDK UI': [
    { role: 'user', parts: [{ type: 'text', text: ASKED }] },
    {
      role: 'assistant',
      parts: [
        { type: 'step-start' },
        { type: 'reasoning', text: PLAN },
        {
          type: 'tool-stock',
          toolCallId: id,
          state: 'output-available',
          input: args,
          output: result,
        },
        { type: 'reasoning', text: SEEN },
        { type: 'text', text: ANSWER },
      ],
    },
  ],
  ShareGPT: [
    { from: 'human', value: ASKED },
    { from: 'function_call', value: `<think>${PLAN}</think>${json({ name, arguments: args })}` },
    { from: 'observation', value: json(result) },
    { from: 'gpt', value: `<think>${SEEN}</think>${ANSWER}` },
  ],
  'ShareGPT with tags': [
    { from: 'human', value: ASKED },
    {
      from: 'gpt',
      value: `<think>${PLAN}</think><tool_call>${json({ name, arguments: args })}</tool_call>`,
    },
    { from: 'tool', value: `<tool_response>${json({ name, content: result })}</tool_response>` },
    { from: 'gpt', value: `<think>${SEEN}</think>${ANSWER}` },
  ],
}

let traceCount = 0

/** Each span is the child of the first. */
async function sendSpans(...spans) {
  const traceId = String(++traceCount).padStart(32, 'a')
  const spanId = (index) => String(index).padStart(16, 'b')
  const sent = spans.map(({ name = 'span', status, ...observation }, index) => ({
    traceId,
    spanId: spanId(index),
    parentSpanId: index > 0 ? spanId(0) : undefined,
    name,
    status,
    attributes: Object.entries(observation).map(([key, value]) => ({
      key: `langfuse.observation.${key}`,
      value: { stringValue: json(value).replace(/^"(\w+)"$/, '$1') },
    })),
  }))
  await fetch(`${app.url}/v1/traces`, {
    method: 'POST',
    headers: { authorization: `Bearer ${app.secretKey}`, 'content-type': 'application/json' },
    body: json({ resourceSpans: [{ scopeSpans: [{ spans: sent }] }] }),
  })
  await app.settle()
  return traceId
}

const ROUTES = {
  async trace(messages) {
    const sent = trace({ input: messages.slice(0, -1), output: messages.at(-1) })
    return (await storeTraces(app, sent))[0].id
  },
  async conversation(messages) {
    const conversations = [{ id: unique(), messages }]
    await app.api('POST', '/api/v1/conversations', { conversations })
    return `${conversations[0].id}:1`
  },
  async import(messages) {
    const cells = { id: unique(), messages: json(messages) }
    const groups = [{ layout: 'conversations', rows: [{ line: 1, cells }] }]
    await app.api('POST', '/api/v1/imports', { groups })
    return `${cells.id}:1`
  },
  otlp: (messages) =>
    sendSpans({ type: 'generation', input: messages.slice(0, -1), output: messages.at(-1) }),
}

test.each(Object.entries(SHAPES))(
  '%s gives the same trace on every route',
  async (_name, messages) => {
    for (const [route, send] of Object.entries(ROUTES)) {
      const { question, answer, history, details, steps } = await read(await send(messages))
      const tools = steps.filter(({ kind }) => kind === 'tool')
      expect({
        route,
        question,
        answer,
        history,
        reasoning: details.reasoning,
        tools,
      }).toMatchObject({
        route,
        question: ASKED,
        answer: ANSWER,
        history: [],
        reasoning: `${PLAN}\n\n${SEEN}`,
        tools: [{ name, input: json(args), output: json(result) }],
      })
    }
  },
)

test("a provider's request and response can be sent as they are", async () => {
  const input = {
    model: 'asked',
    system: [{ type: 'text', text: 'Be brief.' }],
    messages: [user(ASKED)],
  }
  const usage = { input_tokens: 5, output_tokens: 2 }
  const output = { ...SHAPES.Anthropic[3], model: 'served', stop_reason: 'max_tokens', usage }
  expect(await read((await storeTraces(app, trace({ input, output })))[0].id)).toMatchObject({
    systemPrompt: 'Be brief.',
    answer: ANSWER,
    model: 'served',
    finishReason: 'length',
    tokens: { input: 5, output: 2 },
  })
})

test.each([
  [{ input: [{ content: 'Hi' }] }, 'traces[0].input[0].role: is missing'],
  [{ input: [{ from: 'cat', value: 'Hi' }] }, 'input[0].from: "cat" is not a role'],
  [{ input: ['Hi'] }, 'input[0]: must be a message'],
  [{ input: { topic: 'figs' } }, 'input: must be text, a list of messages'],
  [{ input: [{ role: 'assistant', tool_calls: [{ id }] }] }, 'tool_calls[0]: has no name'],
  [{ output: { left: 2 } }, 'Send a structured answer as JSON text'],
  [{ output: 7 }, 'output: must be text'],
])('refuses %j and says why', async (fields, cause) => {
  const { status, body } = await app.api('POST', '/api/v1/traces', { traces: [trace(fields)] })
  expect([status, body.detail]).toEqual([400, expect.stringContaining(cause)])
})

test('an imported chat keeps the tools that it was offered', async () => {
  const cells = { id: unique(), messages: json(SHAPES.ShareGPT), tools: json([{ name }]) }
  const groups = [{ layout: 'conversations', rows: [{ line: 1, cells }] }]
  await app.api('POST', '/api/v1/imports', { groups })
  expect((await read(`${cells.id}:1`)).details.tools).toBe(cells.tools)
})

test('documents keep their title and link', async () => {
  const url = 'https://shop.example/figs'
  const documents = [
    { title: 'Figs', link: url, text: 'Hardy' },
    { page_content: 'Hardy', metadata: { title: 'Figs', source: url } },
  ]
  const [sent] = await storeTraces(app, trace({ steps: [{ kind: 'retrieval', documents }] }))
  const kept = { title: 'Figs', url, content: 'Hardy' }
  for (const traceId of [sent.id, await sendSpans({ type: 'retriever', output: documents })]) {
    expect((await read(traceId)).steps[0].documents).toMatchObject([kept, kept])
  }
})

test('a handover between agents is no tool error, and each step names its agent', async () => {
  const says = (agent, content) => ({ ...assistant(content), name: agent })
  const replies = [says('stockroom', 'Count: 2'), says('desk', ANSWER)]
  const spanned = await sendSpans(
    { input: ASKED, output: ANSWER },
    {
      type: 'tool',
      name: 'transfer',
      status: { code: 2, message: "ParentCommand(Command(goto='stockroom'))" },
    },
    ...replies.map((output) => ({ type: 'generation', input: [user(ASKED)], output })),
  )
  for (const traceId of [spanned, await ROUTES.conversation([user(ASKED), ...replies])]) {
    const { answer, steps } = await read(traceId)
    expect(answer).toBe(ANSWER)
    expect(steps.find(({ output }) => output === 'Count: 2').agent).toBe('stockroom')
    expect(await kindsOf(app, traceId)).toEqual([])
  }
})

test('an address that a stream splits is masked', async () => {
  const traceId = await sendSpans({ input: ASKED, output: ['Ask ', 'loquat', '@shop', '.example'] })
  expect((await read(traceId)).answer).toMatch(/^Ask \S+$/)
  expect(await tablesHolding(app, 'loquat')).toEqual([])
})

test('reasoning is masked, raises no signal, is in no export, and expires', async () => {
  const reply = (word) =>
    `<think>${word}: I'm sorry, I cannot help with that. medlar@shop.example</think>Yes.`
  const sent = (word) => {
    const input = [user('Hi'), assistant(reply(word)), user(ASKED)]
    return trace({ input, output: reply(word), details: { rootInput: input } })
  }
  const [labelled] = await storeTraces(app, sent('quince'), sent('damson'))
  expect(await read(labelled.id)).toMatchObject({
    answer: 'Yes.',
    history: [user('Hi'), { content: 'Yes.', reasoning: expect.stringContaining('quince') }],
  })
  expect(await kindsOf(app, labelled.id)).toEqual([])
  expect(await tablesHolding(app, 'medlar')).toEqual([])

  await app.api('POST', '/api/v1/labels', { traceId: labelled.id, annotator: 'a', verdict: 'fail' })
  const exported = json((await app.api('GET', '/api/v1/labels/export?format=jsonl')).body)
  expect(exported).toContain(ASKED)
  expect(exported).not.toContain('quince')

  app.clock.advance(31 * 86_400_000)
  await app.settle()
  expect(await tablesHolding(app, 'damson')).toEqual([])
})
