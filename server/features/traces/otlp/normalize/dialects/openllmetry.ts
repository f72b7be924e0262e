import type { Span } from '../../span.js'
import { indexed, under } from '../flattened.js'
import type { Dialect, Reading } from '../reading.js'
import { readDocuments } from '../../../messages/documents.js'
import { readMessages } from '../../../messages/messages.js'
import { readToolDefinitions } from '../shapes/parameters.js'
import { decoded, type Fields, fieldsOf, nameOf } from '../../../messages/values.js'
import { argumentsOf } from '../shapes/wrappers.js'

export const openLlmetry: Dialect = {
  prefixes: ['traceloop.', 'llm.request.', 'gen_ai.prompt.', 'gen_ai.completion.', 'db.'],
  metadataPrefixes: ['traceloop.association.properties.'],
  read,
}

function read({ attributes, events }: Span): Reading {
  const prompts = indexed(attributes, 'gen_ai.prompt.')
  const completions = indexed(attributes, 'gen_ai.completion.')
  const functions = indexed(attributes, 'llm.request.functions.').map((given) => ({
    name: given.name,
    description: given.description,
    parameters: decoded(given.parameters ?? given.arguments ?? given.input_schema),
  }))
  const results = events
    .filter(({ name }) => name === 'db.query.result')
    .map((event) => under(event.attributes, 'db.query.result.'))
  const kind = results.length > 0 ? 'retrieval' : kindOf(attributes)
  const input = attributes['traceloop.entity.input']
  // Python's SDK makes room by dropping the first attributes, not the last.
  const startsLate = prompts.length > 0 && !('gen_ai.prompt.0.role' in attributes)
  return {
    kind,
    name: kind === 'tool' ? nameOf(attributes['traceloop.entity.name']) : undefined,
    // LangChain's input is under `inputs`.
    input: fieldsOf(decoded(input)).inputs || argumentsOf(input, kind),
    output: attributes['traceloop.entity.output'],
    indexedMessages: readMessages(prompts.map(toMessage), 'user'),
    lost: startsLate && !('gen_ai.prompt.0.content' in attributes) ? 'oldest' : undefined,
    reply: readMessages(completions.map(toMessage), 'assistant'),
    tools: readToolDefinitions(functions),
    promptVersion: nameOf(
      attributes['traceloop.prompt.version_name'] ?? attributes['traceloop.prompt.version'],
    ),
    finishReason: completions.map((choice) => nameOf(choice.finish_reason)).find(Boolean),
    documents: results.length > 0 ? readDocuments(results) : undefined,
  }
}

function kindOf(attributes: Fields): Reading['kind'] {
  const request = attributes['llm.request.type']
  if (request) return request === 'chat' || request === 'completion' ? 'model' : 'other'
  const spanKind = attributes['traceloop.span.kind']
  if (spanKind === 'tool') return 'tool'
  return spanKind && !attributes['gen_ai.operation.name'] ? 'other' : undefined
}

function toMessage(given: Fields): Fields {
  const calls = indexed(given, 'tool_calls.')
  const text = given.content === 'null' && given.role !== 'user' ? '' : given.content
  const isBlocks = typeof text === 'string' && /^\[\{\s*"(type|text)"/.test(text)
  return {
    role: given.role ?? '',
    content: isBlocks && given.role !== 'tool' ? decoded(text) : text,
    tool_call_id: given.tool_call_id,
    tool_calls: given['function_call.name'] ? [under(given, 'function_call.')] : calls,
  }
}
