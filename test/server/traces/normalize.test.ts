import { describe, expect, test } from 'vitest'
import { identify, normalize } from '../../../server/features/traces/otlp/normalize/index.js'

const START = Date.UTC(2027, 0, 1)
const BIG = '107505301260286111'
const json = JSON.stringify
const user = (content) => ({ role: 'user', content })
const assistant = (content) => ({ role: 'assistant', content })

function span(spanId, parentSpanId, from, to, attributes, more = {}) {
  const times = { startMs: START + from, endMs: START + to }
  return { spanId, parentSpanId, name: spanId, ...times, attributes, events: [], ...more }
}
const part = (spans, logs = []) => ({ resource: {}, segments: {}, spans, logs })
const draftOf = (...spans) => normalize('t', [part(spans)]).draft
const turnOf = (...spans) => draftOf(...spans).turns[0]
const toolsOf = (turn) => turn.steps.filter(({ kind }) => kind === 'tool')

const chat = (input, output, more = {}) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.input.messages': typeof input === 'string' ? input : json(input),
  ...(output && { 'gen_ai.output.messages': json([assistant(output)]) }),
  'gen_ai.usage.input_tokens': 10,
  ...more,
})
const app = (input, output) => ({ 'input.value': input, 'output.value': output })
const generation = (input, output) => ({
  'langfuse.observation.type': 'generation',
  'langfuse.observation.input': json(input),
  'langfuse.observation.output': json(output),
})
const log = (name, body) => ({ spanId: 'm', timeMs: START, name, body, attributes: {} })

describe('message shapes', () => {
  test('reads Anthropic blocks, leaves out thinking and counts cached tokens as input', () => {
    const messages = [
      user([{ type: 'image' }, { type: 'text', text: 'What is this?' }]),
      assistant([{ type: 'tool_use', id: 'a', name: 'look', input: { zoom: 2 } }]),
      user([{ type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: 'fur' }] }]),
    ]
    const response = {
      ...assistant([
        { type: 'thinking', thinking: 'Hm' },
        { type: 'text', text: 'A cat.' },
      ]),
      stop_reason: 'end_turn',
      usage: { input_tokens: 5, cache_read_input_tokens: 20, output_tokens: 3 },
    }
    const request = { model: 'c', system: 'Be brief.', messages, output_config: { effort: 'low' } }
    const draft = draftOf(span('m', undefined, 0, 9, generation(request, response)))
    expect(draft.systemPrompt).toBe('Be brief.')
    expect(draft.turns[0]).toMatchObject({
      question: '[image]\nWhat is this?',
      answer: 'A cat.',
      finishReason: 'end_turn',
      tokens: { input: 25, cacheRead: 20 },
      details: { parameters: { reasoning_effort: 'low' } },
    })
    expect(toolsOf(draft.turns[0])).toMatchObject([{ input: '{"zoom":2}', output: 'fur' }])
  })

  test('reads Gemini contents', () => {
    const contents = [
      { role: 'user', parts: [{ text: 'Weather?' }] },
      { role: 'model', parts: [{ functionCall: { name: 'sky', args: {} } }] },
      { role: 'user', parts: [{ functionResponse: { name: 'sky', response: { sun: true } } }] },
    ]
    const candidates = [{ content: { role: 'model', parts: [{ text: 'Sunny.' }] } }]
    const turn = turnOf(span('m', undefined, 0, 9, generation({ contents }, { candidates })))
    expect(turn).toMatchObject({ question: 'Weather?', answer: 'Sunny.', finishReason: null })
    expect(toolsOf(turn)).toMatchObject([{ name: 'sky', output: '{"sun":true}' }])
  })

  test('reads a Responses request and a response that was cut off', () => {
    const request = { model: 'o', instructions: 'Be kind.', input: 'Why?' }
    const response = {
      output: [{ type: 'reasoning' }, assistant([{ type: 'output_text', text: 'Because' }])],
      incomplete_details: { reason: 'max_output_tokens' },
    }
    expect(draftOf(span('m', undefined, 0, 9, generation(request, response)))).toMatchObject({
      systemPrompt: 'Be kind.',
      turns: [{ question: 'Why?', answer: 'Because', finishReason: 'max_output_tokens' }],
    })
  })

  test.each([
    [
      ['gen_ai.content.prompt', { 'gen_ai.prompt': json([user('Hi')]) }],
      ['gen_ai.content.completion', { 'gen_ai.completion': json([assistant('Hello')]) }],
    ],
    [
      ['gen_ai.user.message', { content: 'Hi' }],
      ['gen_ai.choice', { message: json({ content: 'Hello' }) }],
    ],
  ])('reads content from span events (%#)', (...given) => {
    const events = given.map(([name, attributes]) => ({ name, attributes }))
    const turn = turnOf(span('m', undefined, 0, 9, { 'gen_ai.request.model': 'x' }, { events }))
    expect(turn).toMatchObject({ question: 'Hi', answer: 'Hello', hasModelStep: true })
  })
})

describe('the turn', () => {
  test('counts nested instrumentations of one call once', () => {
    const turn = turnOf(
      span('outer', undefined, 0, 9, chat([user('Hi')], 'Hello')),
      span('inner', 'outer', 1, 8, chat([user('Hi')], 'Hello', { 'gen_ai.response.model': 'x' })),
    )
    expect(turn).toMatchObject({ model: 'x', tokens: { input: 10 }, steps: [{ kind: 'model' }] })
  })

  test('takes the call that the root returned, not a rewrite before it or a summary after it', () => {
    const turn = turnOf(
      span('root', undefined, 0, 40, app('Refund?', 'In five days.')),
      span('a', 'root', 1, 9, chat([user('Refund?')], 'refund policy')),
      span('b', 'root', 10, 19, chat([user('Refund?')], 'In five days.')),
      span('c', 'root', 20, 29, chat([user('Name this chat')], 'Refunds')),
    )
    expect(turn).toMatchObject({ question: 'Refund?', answer: 'In five days.', latencyMs: 40 })
    expect(turn.tokens.input).toBe(30)
    expect(turn.steps.map(({ startMs, depth, output }) => [startMs, depth, output])).toEqual([
      [0, 0, undefined],
      [1, 1, 'refund policy'],
      [10, 1, undefined],
      [20, 1, 'Refunds'],
    ])
  })

  test('passes over a guardrail while the root has not arrived', () => {
    const turn = turnOf(
      span('a', 'root', 0, 9, chat([user('Hi')], 'Hello')),
      span('check', 'root', 10, 19, { 'openinference.span.kind': 'GUARDRAIL' }),
      span('b', 'check', 11, 18, chat([user('Is this safe?')], 'yes')),
    )
    expect(turn).toMatchObject({ question: 'Hi', answer: 'Hello' })
  })

  test('pairs parallel tool calls with their spans and rebuilds only the one without', () => {
    const calls = ['A', 'B'].map((id) => ({ type: 'tool_call', id, name: 'f', arguments: { id } }))
    const results = ['B', 'A'].map((id) => ({ role: 'tool', tool_call_id: id, content: `${id}!` }))
    const tool = { 'gen_ai.tool.name': 'f', 'gen_ai.tool.call.arguments': '{"id": "B"}' }
    const turn = turnOf(
      span('a', 'root', 0, 9, chat([user('Both?')], calls)),
      span('tool', 'root', 10, 12, tool),
      span('b', 'root', 13, 19, chat([user('Both?'), assistant(calls), ...results], 'Yes')),
    )
    expect(toolsOf(turn).map(({ callId, output, spanId }) => [callId, output, spanId])).toEqual([
      ['A', 'A!', undefined],
      ['B', 'B!', 'tool'],
    ])
  })

  test('keeps the error of a failed call, and notices when another model took over', () => {
    const asking = (model, answer) => chat([user('Hi')], answer, { 'gen_ai.request.model': model })
    const failed = span('a', 'root', 0, 9, asking('large'), { error: 'Overloaded' })
    expect(turnOf(failed)).toMatchObject({ answer: null, details: { error: 'Overloaded' } })
    const { details } = turnOf(failed, span('b', 'root', 10, 19, asking('small', 'Hello')))
    expect(details).toEqual({
      questionFrom: 'call',
      answerFrom: 'call',
      requestedModel: 'small',
      contextLength: 10,
      fallback: true,
    })
  })

  test('has no model step for embeddings or plain requests', () => {
    const embedding = { 'gen_ai.operation.name': 'embeddings', 'gen_ai.request.model': 'e' }
    const turn = turnOf(span('get', undefined, 0, 9, {}), span('e', 'get', 1, 2, embedding))
    expect(turn).toMatchObject({ hasModelStep: false, question: null, model: null })
  })

  test('reads an evaluation as one score however often it is sent, and makes no turn of it', () => {
    const result = log('gen_ai.evaluation.result', {
      'gen_ai.evaluation.name': 'relevance',
      'gen_ai.evaluation.score.value': 0,
    })
    const { draft, scores } = normalize('t', [part([], [result]), part([], [result])])
    expect(scores).toMatchObject([{ traceId: 't', name: 'relevance', value: 0 }])
    expect(draft.turns).toEqual([])
  })
})

describe('lost messages', () => {
  const dropped = span(
    'm',
    'root',
    1,
    9,
    {
      'gen_ai.prompt.0.role': 'user',
      'gen_ai.prompt.0.content': 'Old question',
      'gen_ai.prompt.1.role': 'assistant',
    },
    { droppedAttributes: 30 },
  )

  test('gives no old question in place of a dropped one', () => {
    expect(turnOf(dropped)).toMatchObject({ question: null, details: { truncated: true } })
  })

  test('takes a dropped question from the root', () => {
    const turn = turnOf(dropped, span('root', undefined, 0, 10, app('New question', 'Answer')))
    expect(turn).toMatchObject({ question: 'New question', details: { truncated: true } })
  })

  test('does not show cut JSON as the question', () => {
    const cut = json([user('Old'), assistant('Reply'), user('New')]).slice(0, -9)
    const turn = turnOf(span('m', undefined, 0, 9, chat(cut, 'Answer')))
    expect(turn).toMatchObject({ question: null, answer: 'Answer', details: { truncated: true } })
  })

  test('waits for the rest of a call’s logs, and keeps a message that was really repeated', () => {
    const yes = log('gen_ai.user.message', { content: 'yes' })
    const first = part([], [yes, log('gen_ai.assistant.message', { content: 'Sure?' }), yes])
    const choice = log('gen_ai.choice', { message: { content: 'Done' } })
    const second = part([], [log('gen_ai.user.message', { content: 'Go' }), choice])
    expect(normalize('t', [first]).draft.turns[0].question).toBeNull()
    const { chat: history, turns } = normalize('t', [second, first, first]).draft
    expect(history.map(({ content }) => content)).toEqual(['yes', 'Sure?', 'yes'])
    expect(turns).toMatchObject([{ question: 'Go', answer: 'Done' }])
  })
})

describe('awkward values', () => {
  test('keeps big integers, and gives stand-ins for NUL and half a surrogate pair', () => {
    const input = `[${json(user('a\0b\ud800😀'))},{"role":"assistant","parts":[
      {"type":"tool_call","id":"1","name":"f","arguments":{"id":${BIG}}},
      {"type":"tool_call_response","id":"1","response":[${BIG}]}]}]`
    const turn = turnOf(span('m', undefined, 0, 9, chat(input, 'Done')))
    expect(turn.question).toBe('a␀b�😀')
    expect(toolsOf(turn)).toMatchObject([{ input: `{"id":${BIG}}`, output: `[${BIG}]` }])
  })

  test('survives deep nesting, huge indexes and spans that are their own ancestors', () => {
    const deep = '['.repeat(50_000) + BIG + ']'.repeat(50_000)
    const turn = turnOf(
      span('a', 'b', 0, 9, { 'gen_ai.tool.name': 'f', 'gen_ai.tool.call.arguments': deep }),
      span('b', 'a', 0, 9, {
        'llm.input_messages.99999999.message.role': 'user',
        'llm.input_messages.99999999.message.content': 'Hi',
      }),
    )
    expect(turn.question).toBe('Hi')
    expect(toolsOf(turn)[0].input).toBe(deep)
  })
})

test('a project’s own attributes identify a turn before those of the dialects', () => {
  const attributes = {
    'session.id': 'standard',
    'app.ticket': 42,
    'langfuse.trace.metadata.plan': '"pro"',
    metadata: `{"user_id":${BIG},"channel":"web"}`,
  }
  const segments = { plan: 'langfuse.trace.metadata.plan' }
  const mapping = { conversationId: ['app.ticket'], userId: [], segments }
  expect(identify(part([span('a', undefined, 0, 1, attributes)]), mapping)).toMatchObject({
    conversationId: '42',
    userId: BIG,
    segments: { plan: 'pro', channel: 'web' },
  })
})
