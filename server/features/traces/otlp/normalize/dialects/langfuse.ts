import { readInstructions } from '../../../messages/messages.js'
import type { Span } from '../../span.js'
import { under } from '../flattened.js'
import type { Dialect, Reading } from '../reading.js'
import { readParameters } from '../shapes/parameters.js'
import {
  countOf,
  readProviderUsage,
  statedTokens,
  type TokenKeys,
  wholeTokens,
} from '../shapes/usage.js'
import {
  decoded,
  type Fields,
  fieldsOf,
  nameOf,
  numberOf,
  textOf,
} from '../../../messages/values.js'
import { argumentsOf } from '../shapes/wrappers.js'

const KINDS = new Map<unknown, Reading['kind']>([
  ['generation', 'model'],
  ['tool', 'tool'],
  ['retriever', 'retrieval'],
])

const TOKENS: TokenKeys = {
  input: ['input', 'promptTokens'],
  output: ['output', 'completionTokens'],
  cacheRead: [
    'input_cached_tokens',
    'input_cache_read',
    'cache_read_input_tokens',
    'cached_content_token_count',
  ],
  cacheWrite: ['input_cache_creation', 'cache_creation_input_tokens'],
  reasoning: ['output_reasoning_tokens', 'output_reasoning', 'thoughts_token_count'],
}

export const langfuse: Dialect = {
  prefixes: ['langfuse.'],
  conversationKeys: ['langfuse.session.id'],
  userKeys: ['langfuse.user.id'],
  metadataPrefixes: ['langfuse.trace.metadata.', 'langfuse.observation.metadata.'],
  metadataKeys: ['langfuse.trace.metadata', 'langfuse.observation.metadata'],
  read,
}

function read({ attributes }: Span): Reading {
  const given = under(attributes, 'langfuse.observation.')
  const type = nameOf(given.type)?.toLowerCase()
  const settings = fieldsOf(decoded(given['model.parameters']))
  const metadata = { ...fieldsOf(decoded(given.metadata)), ...under(given, 'metadata.') }
  const model = nameOf(given['model.name'] ?? given.model)
  const error = textOf(given.status_message) ?? 'Error'
  // Only a response that is not streamed replaces the requested model with the served one.
  const isRequested = settings.stream === true || given.level === 'ERROR'
  const kind = type && type !== 'span' ? (KINDS.get(type) ?? 'other') : undefined
  return {
    kind,
    isAside: type === 'guardrail' || type === 'evaluator' || undefined,
    input: argumentsOf(given.input ?? attributes['langfuse.trace.input'], kind),
    output: given.output ?? attributes['langfuse.trace.output'],
    system: readInstructions(settings.instructions),
    requestedModel: isRequested ? model : undefined,
    servedModel: isRequested ? undefined : model,
    parameters: readParameters(settings),
    promptVersion: nameOf(given['prompt.version']),
    tokens: readUsage(fieldsOf(decoded(given.usage_details)), model),
    finishReason: nameOf(decoded(metadata.finish_reason ?? metadata.finishReason)),
    error: given.level === 'ERROR' ? error : undefined,
  }
}

/** Langfuse's counts do not overlap: `input` leaves out every other kind of input. */
function readUsage(usage: Fields, model: string | undefined): Reading['tokens'] {
  const tokens = statedTokens(usage, TOKENS)
  if (!tokens || (tokens.input ?? tokens.output) === undefined)
    return readProviderUsage(usage, model)
  const total = countOf(usage, ['total', 'totalTokens'])
  for (const side of ['output', 'input'] as const) {
    const shares = Object.keys(usage).filter((key) => key !== side && key.includes(side))
    const extra = shares.reduce((sum, key) => sum + Math.round(numberOf(usage[key]) ?? 0), 0)
    // LangChain lists some tokens under two kinds, so the total bounds what is added.
    const room = (total ?? Infinity) - (tokens.input ?? 0) - (tokens.output ?? 0)
    if (typeof tokens[side] === 'number') tokens[side] += Math.max(0, Math.min(extra, room))
  }
  return wholeTokens(tokens, total, { model })
}
