import { expect, test } from 'vitest'
import { normalize } from '../../../server/features/traces/otlp/normalize/index.js'
import { finishReasonOf, modelNameOf } from '../../../server/features/traces/provider-names.js'

const json = JSON.stringify
const under = (prefix, fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [prefix + key, value]))

function turnOf(...spans) {
  const whole = spans.map((span, index) => ({
    spanId: `s${index}`,
    name: 'chat',
    startMs: 1000 + index,
    endMs: 2000,
    events: [],
    ...span,
  }))
  return normalize('t', [{ resource: {}, segments: {}, spans: whole, logs: [] }]).draft.turns[0]
}

const aiSdk = (provider, model, usage, metadata = {}) => ({
  attributes: {
    'ai.operationId': 'ai.streamText.doStream',
    'ai.model.provider': provider,
    'ai.model.id': model,
    'ai.response.providerMetadata': json(metadata),
    'gen_ai.usage.input_tokens': usage.inputTokens ?? usage.promptTokens,
    ...under('ai.usage.', usage),
  },
})
const genAi = (library, model, usage, more = {}) => ({
  library,
  attributes: {
    'gen_ai.operation.name': 'chat',
    'gen_ai.request.model': model,
    ...under('gen_ai.usage.', usage),
    ...more,
  },
})
const langfuse = (fields) => ({
  attributes: under('langfuse.observation.', { type: 'generation', ...fields }),
})
const details = (usage) => langfuse({ usage_details: json(usage) })
const body = (response) => langfuse({ output: json(response) })

// 5,000 fresh tokens, 3,000 read from the cache and 1,000 written to it.
const CACHED = { input: 9000, output: 50, cacheRead: 3000, cacheWrite: 1000 }
const ANTHROPIC = {
  input_tokens: 5000,
  output_tokens: 50,
  cache_read_input_tokens: 3000,
  cache_creation_input_tokens: 1000,
}
const CACHE = { 'cache_read.input_tokens': 3000, 'cache_creation.input_tokens': 1000 }
const FRESH = { input_tokens: 5000, output_tokens: 50, total_tokens: 5050, ...CACHE }
const WHOLE = { input_tokens: 9000, output_tokens: 50, total_tokens: 9050, ...CACHE }
const STREAMED = { inputTokens: 5000, outputTokens: 50, totalTokens: 5050, cachedInputTokens: 3000 }

// An answer of 300 tokens after 200 of thinking.
const THOUGHT = { input: 100, output: 500, reasoning: 200 }
const GEMINI = {
  promptTokenCount: 100,
  candidatesTokenCount: 300,
  thoughtsTokenCount: 200,
  totalTokenCount: 600,
}

test.each(
  Object.entries({
    'AI SDK 5 streamText, Anthropic': aiSdk('anthropic.messages', 'claude', STREAMED, {
      anthropic: { cacheCreationInputTokens: 1000 },
    }),
    'AI SDK 5 generateText, Anthropic': aiSdk(
      'anthropic.messages',
      'claude',
      { promptTokens: 5000, completionTokens: 50 },
      { anthropic: { usage: ANTHROPIC } },
    ),
    'AI SDK 5, Bedrock': aiSdk('amazon-bedrock', 'claude', STREAMED, {
      bedrock: { usage: { cacheWriteInputTokens: 1000 } },
    }),
    'AI SDK 6, Anthropic': aiSdk('anthropic.messages', 'claude', {
      inputTokens: 9000,
      outputTokens: 50,
      'inputTokenDetails.cacheReadTokens': 3000,
      'inputTokenDetails.cacheWriteTokens': 1000,
    }),
    'AI SDK 6 with no details': aiSdk(
      'anthropic.messages',
      'claude',
      { promptTokens: 9000, completionTokens: 50 },
      { anthropic: { usage: ANTHROPIC } },
    ),
    'OpenLLMetry in Node': genAi('@traceloop/instrumentation-anthropic', 'claude', FRESH),
    'OpenLLMetry in Node, with no scope': genAi(undefined, 'claude', FRESH, {
      'gen_ai.provider.name': 'anthropic',
    }),
    'OpenLLMetry in Python': genAi('opentelemetry.instrumentation.anthropic', 'claude', WHOLE),
    'OpenLLMetry, Bedrock': genAi('opentelemetry.instrumentation.bedrock', 'claude', FRESH),
    "Anthropic's reply": body({ usage: ANTHROPIC }),
    "Bedrock's reply": body({
      usage: {
        inputTokens: 5000,
        outputTokens: 50,
        totalTokens: 9050,
        cacheReadInputTokens: 3000,
        cacheWriteInputTokens: 1000,
      },
    }),
    "LiteLLM's reply": body({
      usage: { ...ANTHROPIC, input_tokens: undefined, prompt_tokens: 9000 },
    }),
    'Langfuse, with one write under two kinds': details({
      input: 4000,
      output: 50,
      total: 9050,
      input_cache_read: 3000,
      input_cache_creation: 1000,
      input_ephemeral_5m_input_tokens: 1000,
    }),
  }),
)('input includes the cache: %s', (_name, span) => {
  expect(turnOf(span).tokens).toEqual(CACHED)
})

test.each(
  Object.entries({
    'AI SDK 5 streamText, Gemini': aiSdk('google.generative-ai', 'gemini', {
      inputTokens: 100,
      outputTokens: 300,
      reasoningTokens: 200,
      totalTokens: 600,
    }),
    'AI SDK 5 generateText, Gemini': aiSdk(
      'google.generative-ai',
      'gemini',
      { promptTokens: 100, completionTokens: 300 },
      { google: { usageMetadata: GEMINI } },
    ),
    'AI SDK 5, OpenAI': aiSdk('openai.responses', 'o3', {
      inputTokens: 100,
      outputTokens: 500,
      reasoningTokens: 200,
      totalTokens: 600,
    }),
    'OpenLLMetry, Vertex': genAi(
      'opentelemetry.instrumentation.vertexai',
      'gemini-2.5-pro',
      { input_tokens: 100, output_tokens: 300 },
      { 'llm.usage.total_tokens': 600 },
    ),
    'OpenInference, Vertex': {
      attributes: {
        'llm.model_name': 'gemini-2.5-pro',
        ...under('llm.token_count.', { prompt: 100, completion: 300, total: 600 }),
      },
    },
    "Gemini's reply": body({ usageMetadata: GEMINI }),
    "Gemini's reply in Python": body({
      usage_metadata: {
        prompt_token_count: 100,
        candidates_token_count: 300,
        thoughts_token_count: 200,
      },
    }),
    "Gemini's reply beside counts that miss its thinking": langfuse({
      usage_details: json({ input: 100, output: 300 }),
      output: json({ usageMetadata: GEMINI }),
    }),
    Langfuse: details({ input: 100, output: 300, output_reasoning: 200, total: 600 }),
  }),
)('output includes reasoning: %s', (_name, span) => {
  expect(turnOf(span).tokens).toEqual(THOUGHT)
})

const TEXT = {
  'gen_ai.input.messages': json([{ role: 'user', content: 'q'.repeat(400) }]),
  'gen_ai.output.messages': json([{ role: 'assistant', content: 'a'.repeat(40) }]),
}

test.each([
  [{}, TEXT, { input: 104, output: 14, estimated: true }],
  [{ input_tokens: 0, output_tokens: 0 }, TEXT, { input: 104, output: 14, estimated: true }],
  [{ input_tokens: 90 }, TEXT, { input: 90, output: 14, estimated: true }],
  [{}, {}, {}],
])('only a call with text gets an estimate of what it lacks: %j', (usage, text, tokens) => {
  expect(turnOf(genAi('any', 'gpt', usage, text)).tokens).toEqual(tokens)
})

test("the root's total stands in for calls that have no count", () => {
  const usage = { input_tokens: 700, output_tokens: 20 }
  const root = genAi('any', 'gpt', usage, { 'gen_ai.operation.name': 'invoke_agent' })
  const call = { ...genAi('any', 'gpt', {}, TEXT), parentSpanId: 's0' }
  expect(turnOf(root, call).tokens).toEqual({ input: 700, output: 20 })
})

test("Google's names are read", () => {
  const reasons = ['0', '1', '2', '3', 'FinishReason.MAX_TOKENS', 'FINISH_REASON_UNSPECIFIED']
  expect(reasons.map(finishReasonOf)).toEqual([null, 'stop', 'length', 'safety', 'length', null])
  const models = ['models/x', 'publishers/google/models/x', 'accounts/acme/models/x']
  expect(models.map(modelNameOf)).toEqual(['x', 'x', 'accounts/acme/models/x'])
})
