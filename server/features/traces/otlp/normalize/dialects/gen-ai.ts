import type { Span } from '../../span.js'
import { under } from '../flattened.js'
import type { Dialect, Reading } from '../reading.js'
import { readResponse } from '../shapes/bodies.js'
import { readDocuments } from '../../../messages/documents.js'
import { isBrokenJson, readInstructions, readMessages } from '../../../messages/messages.js'
import { readParameters, readToolDefinitions } from '../shapes/parameters.js'
import { readTokens, type TokenKeys } from '../shapes/usage.js'
import { decoded, type Fields, flagOf, listOf, nameOf } from '../../../messages/values.js'

const KINDS = new Map<unknown, Reading['kind']>([
  ['chat', 'model'],
  ['text_completion', 'model'],
  ['generate_content', 'model'],
  ['execute_tool', 'tool'],
  ['retrieval', 'retrieval'],
])
const OTHER_OPERATION = /agent|workflow|embed|rerank/

const TOKENS: TokenKeys = {
  input: ['input_tokens', 'prompt_tokens'],
  output: ['output_tokens', 'completion_tokens'],
  cacheRead: ['cache_read.input_tokens', 'cache_read_input_tokens', 'input_tokens.cached'],
  cacheWrite: [
    'cache_write.input_tokens',
    'cache_creation.input_tokens',
    'cache_creation_input_tokens',
  ],
  reasoning: ['reasoning.output_tokens', 'reasoning_tokens'],
  total: ['total_tokens'],
}

/** These of OpenLLMetry's libraries pass on the provider's input, which leaves out the cache. */
const CACHE_APART =
  /^@traceloop\/instrumentation-(anthropic|bedrock)|^opentelemetry\.instrumentation\.bedrock/

export const genAi: Dialect = {
  prefixes: ['gen_ai.'],
  conversationKeys: ['gen_ai.conversation.id', 'session.id'],
  userKeys: ['user.id', 'enduser.id', 'enduser.pseudo.id'],
  read: (span) => readGenAi(span.attributes, countsCacheApart(span)),
}

/** The same attributes can be on a span or on one of its events. */
export function readGenAi(attributes: Fields, cacheApart = false): Reading {
  const given = under(attributes, 'gen_ai.')
  const kind = kindOf(given)
  const { reply, finishReason } = readResponse(given['output.messages'])
  const messages = readInput(given['input.messages'])
  const usage = { total_tokens: attributes['llm.usage.total_tokens'], ...under(given, 'usage.') }
  const settings = { ...under(given, 'request.'), ...under(given, 'openai.request.') }
  return {
    kind,
    name: kind === 'tool' ? nameOf(given['tool.name']) : undefined,
    input: given['tool.call.arguments'] ?? given['retrieval.query.text'] ?? given.prompt,
    output: given['tool.call.result'] ?? given.completion,
    system: readInstructions(given.system_instructions),
    messages,
    lost: !messages && isBrokenJson(given['input.messages']) ? 'newest' : undefined,
    reply,
    requestedModel: nameOf(given['request.model']),
    servedModel: nameOf(given['response.model']),
    provider: nameOf(given['provider.name'] ?? given.system),
    parameters: readParameters(settings),
    tools: readToolDefinitions(given['tool.definitions']),
    promptVersion: nameOf(given['prompt.version'] ?? given['agent.version']),
    tokens: readTokens(usage, TOKENS, {
      cacheApart,
      model: nameOf(given['response.model'] ?? given['request.model']),
    }),
    finishReason: nameOf(listOf(decoded(given['response.finish_reasons']))[0]) ?? finishReason,
    responseId: nameOf(given['response.id']),
    callId: nameOf(given['tool.call.id']),
    documents: readDocuments(given['retrieval.documents']),
    compacted: flagOf(given['conversation.compacted']),
  }
}

function kindOf(given: Fields): Reading['kind'] {
  const operation = nameOf(given['operation.name'])
  if (OTHER_OPERATION.test(operation ?? '')) return 'other'
  return KINDS.get(operation) ?? (given['tool.name'] ? 'tool' : undefined)
}

function readInput(value: unknown): Reading['messages'] {
  const messages = readMessages(value, 'user')
  // OpenLLMetry sends the whole input of the Responses API as the text of one user message.
  return messages?.flatMap((message) => {
    const isWholeInput = message.role === 'user' && /^\[\{\s*"(role|type)"/.test(message.content)
    const isAlone = messages.length <= 2
    const items = isWholeInput && isAlone ? readMessages(message.content, 'user') : undefined
    return items ?? message
  })
}

function countsCacheApart({ library, name, attributes }: Span): boolean {
  if (library) return CACHE_APART.test(library)
  // Python's library includes the cache, and names its spans `anthropic.chat`.
  const isAnthropic = attributes['gen_ai.provider.name'] === 'anthropic'
  return isAnthropic && 'gen_ai.usage.total_tokens' in attributes && !name.startsWith('anthropic.')
}
