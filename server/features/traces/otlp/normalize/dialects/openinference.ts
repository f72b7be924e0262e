import type { Span } from '../../span.js'
import { indexed, under } from '../flattened.js'
import type { Dialect, Reading } from '../reading.js'
import { readDocuments } from '../../../messages/documents.js'
import { readMessages } from '../../../messages/messages.js'
import { readParameters, readToolDefinitions } from '../shapes/parameters.js'
import { readTokens, type TokenKeys } from '../shapes/usage.js'
import { decoded, type Fields, fieldsOf, nameOf } from '../../../messages/values.js'
import { argumentsOf } from '../shapes/wrappers.js'

const KINDS = new Map<unknown, Reading['kind']>([
  ['LLM', 'model'],
  ['TOOL', 'tool'],
  ['RETRIEVER', 'retrieval'],
])
const HIDDEN = '__REDACTED__'

const TOKENS: TokenKeys = {
  input: ['llm.token_count.prompt'],
  output: ['llm.token_count.completion'],
  cacheRead: ['llm.token_count.prompt_details.cache_read'],
  cacheWrite: ['llm.token_count.prompt_details.cache_write'],
  reasoning: ['llm.token_count.completion_details.reasoning'],
  total: ['llm.token_count.total'],
}

export const openInference: Dialect = {
  prefixes: ['openinference.', 'llm.input_messages.', 'llm.model_name', 'input.', 'output.'],
  metadataPrefixes: ['metadata.'],
  metadataKeys: ['metadata'],
  read,
}

function read({ attributes }: Span): Reading {
  const spanKind = nameOf(attributes['openinference.span.kind'])?.toUpperCase()
  const kind = spanKind ? (KINDS.get(spanKind) ?? 'other') : undefined
  const settings = fieldsOf(decoded(attributes['llm.invocation_parameters']))
  const requestedModel = nameOf(
    attributes['llm.request.model_name'] ?? settings.model ?? settings.model_name,
  )
  // This holds the requested model until a response names another.
  const eitherModel = nameOf(attributes['llm.model_name'])
  const tools = indexed(attributes, 'llm.tools.').map((tool) => tool['tool.json_schema'])
  const output = namesNodes(attributes['output.value'])
    ? undefined
    : shown(attributes['output.value'])
  return {
    kind,
    name: kind === 'tool' ? nameOf(attributes['tool.name']) : undefined,
    isAside: spanKind === 'GUARDRAIL' || spanKind === 'EVALUATOR' || undefined,
    input: argumentsOf(shown(attributes['input.value']), kind),
    output,
    indexedMessages: readMessages(messagesAt(attributes, 'llm.input_messages.'), 'user'),
    reply: readMessages(messagesAt(attributes, 'llm.output_messages.'), 'assistant'),
    requestedModel,
    servedModel:
      nameOf(attributes['llm.response.model_name']) ??
      (eitherModel === requestedModel ? undefined : eitherModel),
    provider: nameOf(attributes['llm.provider'] ?? attributes['llm.system']),
    parameters: readParameters(settings),
    tools: readToolDefinitions(settings.tools ?? tools),
    promptVersion: nameOf(attributes['llm.prompt_template.version']),
    tokens: readTokens(attributes, TOKENS, { model: eitherModel }),
    finishReason: nameOf(attributes['llm.finish_reason']),
    callId: nameOf(attributes['tool.id'] ?? attributes['tool_call.id']),
    documents: kind === 'retrieval' ? documentsOf(attributes, output) : undefined,
  }
}

function shown(value: unknown): unknown {
  return value === HIDDEN ? undefined : value
}

/** LlamaIndex prints the ids of its documents as an output. The documents are in attributes. */
function namesNodes(output: unknown): boolean {
  return typeof output === 'string' && /^\[\s*"?<?NodeWithScore\(/.test(output)
}

function messagesAt(attributes: Fields, prefix: string): Fields[] {
  return indexed(attributes, prefix).map((message) => {
    const blocks = indexed(message, 'message.contents.').map((block) => ({
      type: block['message_content.type'] ?? 'text',
      text: shown(block['message_content.text']),
      url: block['message_content.image.image.url'] ?? block['message_content.audio.audio.url'],
    }))
    const calls = indexed(message, 'message.tool_calls.').map((call) => ({
      id: call['tool_call.id'],
      function: under(call, 'tool_call.function.'),
    }))
    return {
      role: message['message.role'] ?? '',
      content: blocks.length > 0 ? blocks : shown(message['message.content']),
      name: message['message.name'],
      tool_call_id: message['message.tool_call_id'],
      tool_calls: calls,
    }
  })
}

/** The output has what the attributes leave out or dropped, such as LangChain's ids. */
function documentsOf(attributes: Fields, output: unknown): Reading['documents'] {
  const listed = indexed(attributes, 'retrieval.documents.').map((item) => under(item, 'document.'))
  const returned = readDocuments(output)
  if (!returned || returned.length < listed.length) {
    return listed.length > 0 ? readDocuments(listed) : undefined
  }
  const described = readDocuments(listed)
  return returned.map((document, index) => {
    const id = nameOf(listed[index]?.id) ?? document.id
    return { ...document, ...described?.[index], ...(id && { id }) }
  })
}
