import type { Tokens } from '../../../../../contract/traces.js'
import { type Fields, fieldsOf, numberOf, withoutUnknowns } from '../../../messages/values.js'

export const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite', 'reasoning'] as const
export type TokenKeys = Record<keyof Tokens, string[]>

/** Takes each count from the first of its keys that has one. */
export function readTokens(fields: Fields, keys: TokenKeys): Tokens | undefined {
  const tokens: Tokens = {}
  for (const kind of TOKEN_KINDS) {
    const counts = keys[kind].map((key) => numberOf(fields[key]))
    tokens[kind] = counts.find((count) => Number.isSafeInteger(count) && Number(count) >= 0)
  }
  const known = withoutUnknowns(tokens)
  return Object.keys(known).length > 0 ? known : undefined
}

export function cachedTokens(tokens: Tokens): number {
  return (tokens.cacheRead ?? 0) + (tokens.cacheWrite ?? 0)
}

const PROVIDER_KEYS: TokenKeys = {
  input: ['prompt_tokens', 'input_tokens', 'promptTokenCount', 'prompt_token_count'],
  output: ['completion_tokens', 'output_tokens', 'candidatesTokenCount', 'candidates_token_count'],
  cacheRead: ['cached_tokens', 'cache_read_input_tokens', 'cachedContentTokenCount'],
  cacheWrite: ['cache_creation_input_tokens'],
  reasoning: ['reasoning_tokens', 'thoughtsTokenCount'],
}

/** The usage object of an OpenAI, Anthropic or Gemini response. */
export function readProviderUsage(usage: Fields): Tokens | undefined {
  const inputDetails = fieldsOf(usage.prompt_tokens_details ?? usage.input_tokens_details)
  const outputDetails = fieldsOf(usage.completion_tokens_details ?? usage.output_tokens_details)
  const tokens = readTokens({ ...inputDetails, ...outputDetails, ...usage }, PROVIDER_KEYS)
  // Anthropic leaves cached tokens out of the input.
  const isAnthropic = 'cache_read_input_tokens' in usage && 'input_tokens' in usage
  if (isAnthropic && typeof tokens?.input === 'number') tokens.input += cachedTokens(tokens)
  return tokens
}
