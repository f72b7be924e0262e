import type { Tokens } from '../../../../../contract/traces.js'
import { decoded, type Fields, fieldsOf, nameOf } from '../../../messages/values.js'
import { cachedTokens } from '../../../tokens.js'
import {
  countOf,
  mergeTokens,
  readProviderUsage,
  statedTokens,
  type TokenKeys,
  wholeTokens,
} from '../shapes/usage.js'

/** The names without `usage.` are those in a provider's metadata. */
const TOKENS: TokenKeys = {
  input: ['usage.inputTokens', 'usage.promptTokens'],
  output: ['usage.outputTokens', 'usage.completionTokens'],
  cacheRead: [
    'usage.inputTokenDetails.cacheReadTokens',
    'usage.cachedInputTokens',
    'cache_read_input_tokens',
    'cacheReadInputTokens',
    'cachedPromptTokens',
  ],
  cacheWrite: [
    'usage.inputTokenDetails.cacheWriteTokens',
    'cacheCreationInputTokens',
    'cache_creation_input_tokens',
    'cacheWriteInputTokens',
  ],
  reasoning: [
    'usage.outputTokenDetails.reasoningTokens',
    'usage.reasoningTokens',
    'reasoningTokens',
  ],
}

/**
 * Before version 6 the AI SDK passes on each provider's own counts, and `generateText` states
 * cached and thinking tokens only in the provider's metadata.
 */
export function readVercelUsage(given: Fields): Tokens | undefined {
  const metadata = fieldsOf(decoded(given['response.providerMetadata']))
  const { anthropic, bedrock, google, vertex, openai } = metadata
  const provided = fieldsOf(anthropic ?? bedrock ?? google ?? vertex ?? openai)
  const raw = fieldsOf(provided.usage ?? provided.usageMetadata)
  const stated = statedTokens({ ...raw, ...provided, ...given }, TOKENS)
  if (!stated) return undefined

  const own = readProviderUsage(raw)
  const countsApart =
    Boolean(anthropic ?? bedrock) || /anthropic|bedrock/.test(nameOf(given['model.provider']) ?? '')
  const isWhole = isVersion6(given) || (cachedTokens(stated) > 0 && own?.input === stated.input)
  const tokens = wholeTokens(stated, countOf(given, ['usage.totalTokens']), {
    cacheApart: countsApart && !isWhole,
    model: nameOf(given['model.id']),
  })
  return own ? mergeTokens(tokens, own) : tokens
}

/** Or a later one. */
function isVersion6(given: Fields): boolean {
  const version = /\bai\/(\d+)/.exec(nameOf(given['request.headers.user-agent']) ?? '')?.[1]
  const hasDetails = Object.keys(given).some((key) => key.startsWith('usage.inputTokenDetails.'))
  return hasDetails || Number(version) >= 6
}
