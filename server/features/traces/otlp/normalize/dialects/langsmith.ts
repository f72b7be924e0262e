import { decoded, type Fields, fieldsOf, nameOf } from '../../../messages/values.js'
import type { Span } from '../../span.js'
import { under } from '../flattened.js'
import type { Dialect, Reading } from '../reading.js'
import { readParameters } from '../shapes/parameters.js'
import { readTokens, type TokenKeys } from '../shapes/usage.js'
import { argumentsOf } from '../shapes/wrappers.js'

const KINDS = new Map<unknown, Reading['kind']>([
  ['llm', 'model'],
  ['tool', 'tool'],
  ['retriever', 'retrieval'],
])

const TOKENS: TokenKeys = {
  input: ['input_tokens'],
  output: ['output_tokens'],
  cacheRead: ['cache_read'],
  cacheWrite: ['cache_creation'],
  reasoning: ['reasoning'],
}

/** `langsmith.trace.session_id` is LangSmith's project, and no conversation. */
export const langSmith: Dialect = {
  prefixes: ['langsmith.span.kind'],
  metadataPrefixes: ['langsmith.metadata.'],
  read,
}

function read({ attributes }: Span): Reading {
  // A retriever's `gen_ai.operation.name` is `embeddings`, and a chain can name a model.
  const kind = KINDS.get(nameOf(attributes['langsmith.span.kind'])?.toLowerCase()) ?? 'other'
  const input = heldAlone(attributes['gen_ai.prompt'], kind === 'retrieval' ? 'query' : 'input')
  return {
    kind,
    name: kind === 'tool' ? nameOf(attributes['langsmith.trace.name']) : undefined,
    input: argumentsOf(input, kind),
    output: heldAlone(attributes['gen_ai.completion'], 'output'),
    ...(kind === 'model' && readCall(under(attributes, 'langsmith.metadata.'))),
  }
}

/** A run's input and output are objects, so any other value is put under one key. */
function heldAlone(value: unknown, key: string): unknown {
  const fields = fieldsOf(decoded(value))
  return Object.keys(fields).length === 1 ? (fields[key] ?? value) : value
}

function readCall(metadata: Fields): Reading {
  const { ls_temperature: temperature, ls_max_tokens: max_tokens, ls_stop: stop } = metadata
  const usage = fieldsOf(decoded(metadata.usage_metadata))
  const shares = { ...fieldsOf(usage.input_token_details), ...fieldsOf(usage.output_token_details) }
  return {
    provider: nameOf(metadata.ls_provider),
    parameters: metadata.ls_provider
      ? readParameters({ temperature, max_tokens, stop })
      : undefined,
    tokens: readTokens({ ...shares, ...usage }, TOKENS),
  }
}
