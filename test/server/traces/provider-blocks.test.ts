import { expect, test } from 'vitest'
import { traceInput } from '../../../server/contract/traces.js'
import { draftFromTrace } from '../../../server/features/traces/draft.js'
import { assistant, trace, user } from '../../support/builders.js'

const turnOf = (fields) => draftFromTrace(traceInput.parse(trace(fields)), 0).turns[0]
const text = (words, more = {}) => ({ type: 'text', text: words, ...more })
const gemini = (...parts) => ({ candidates: [{ content: { role: 'model', parts } }] })
const responses = (...output) => ({ object: 'response', output: [...output, assistant('Done.')] })

test.each([
  [assistant([text('It is '), text('30 days', { citations: [{}] }), text('.')]), 'It is 30 days.'],
  [
    assistant([{ text: 'It is ' }, { citationsContent: { content: [{ text: 'so.' }] } }]),
    'It is so.',
  ],
  [{ ...assistant(''), refusal: 'I cannot help.' }, 'I cannot help.'],
  [gemini({ text: 'Yes.' }, { thoughtSignature: 'abc' }), 'Yes.'],
  [{ model: 'llama3', response: 'Yes.', done: true }, 'Yes.'],
])('the answer in %j is what the user saw', (output, answer) => {
  expect(turnOf({ output }).answer).toBe(answer)
})

test("gpt-oss's analysis is reasoning", () => {
  const output =
    '<|channel|>analysis<|message|>Hm<|end|><|start|>assistant<|channel|>final<|message|>Yes.<|return|>'
  expect(turnOf({ output })).toMatchObject({ answer: 'Yes.', details: { reasoning: 'Hm' } })
})

test.each([
  [{ guardContent: { text: { text: 'Why?' } } }, 'Why?'],
  [
    { type: 'document', title: 'Terms', source: { type: 'text', data: 'None.' } },
    '[document: Terms]\nNone.',
  ],
  [{ type: 'search_result', source: 'kb/1', content: [text('None.')] }, '[document: kb/1]\nNone.'],
])('the text of %j is kept', (block, question) => {
  expect(turnOf({ input: [user([block])] }).question).toBe(question)
})

test.each([
  [
    responses({ type: 'mcp_call', id: 'a', name: 'stock', output: '4' }),
    { name: 'stock', output: '4' },
  ],
  [responses({ type: 'mcp_call', id: 'a', name: 'stock', error: 'Down' }), { error: 'Down' }],
  [
    responses({
      type: 'file_search_call',
      id: 'a',
      queries: ['fern'],
      results: [{ text: 'Shade' }],
    }),
    { name: 'file_search', input: '["fern"]', output: 'Shade' },
  ],
  [
    responses({ type: 'image_generation_call', id: 'a', result: 'iVBORw0KGgoAAAAN' }),
    { output: expect.stringMatching(/^data:image/) },
  ],
  [
    gemini(
      { executableCode: { code: 'print(2)' } },
      { codeExecutionResult: { outcome: 'OUTCOME_OK', output: '2' } },
      { text: 'Done.' },
    ),
    { name: 'code_execution', output: '2' },
  ],
  [
    [
      { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'stock' } }] },
      { role: 'tool', tool_call_id: 'a', content: '{"content":["Down"],"isError":true}' },
      assistant('Done.'),
    ],
    { error: expect.stringContaining('Down') },
  ],
])('the tool in %j keeps its result', (output, step) => {
  expect(turnOf({ output })).toMatchObject({ answer: 'Done.', steps: [step] })
})

test('a prompt that Gemini blocked is stored, with no answer', () => {
  const output = {
    promptFeedback: { blockReason: 'SAFETY' },
    usageMetadata: { promptTokenCount: 5 },
  }
  expect(turnOf({ output })).toMatchObject({ answer: null, finishReason: 'content_filter' })
})

test.each([
  { model: 'llama3', done: true, prompt_eval_count: 7, eval_count: 2 },
  { usage: { tokens: { input_tokens: 7, output_tokens: 2 } } },
])('the tokens in %j are read', (fields) => {
  const output = { message: assistant('Yes.'), ...fields }
  expect(turnOf({ output }).tokens).toEqual({ input: 7, output: 2 })
})

test("a request's user, and Bedrock's model, settings and tools, are read", () => {
  const messages = [user('Why?')]
  expect(turnOf({ input: { model: 'm', messages, user: 'u-1' } }).userId).toBe('u-1')
  const toolConfig = { tools: [{ toolSpec: { name: 'stock' } }] }
  const input = { modelId: 'm', messages, inferenceConfig: { maxTokens: 9 }, toolConfig }
  expect(turnOf({ input }).details).toEqual({
    requestedModel: 'm',
    parameters: { max_tokens: 9 },
    tools: JSON.stringify(toolConfig.tools),
  })
})

test("a model step does not keep the user's id", () => {
  const steps = [{ kind: 'model', name: 'chat', input: { model: 'm', user: 'u-1' } }]
  expect(turnOf({ userId: 'u-1', steps }).steps[0].input).toBe('{"model":"m","user":"[user]"}')
})
