import type { Tokens } from '../../../../../contract/traces.js'
import { type Fields, fieldsOf, numberOf, withoutUnknowns } from '../../../messages/values.js'
import { cachedTokens, TOKEN_KINDS, type TokenKind, withShares } from '../../../tokens.js'

export type TokenKeys = Record<TokenKind, string[]> & { total?: string[] }

/** How a library counts. Tellback's input includes cached tokens, and its output reasoning. */
interface Counting {
  /** The input leaves out cached tokens, as in Anthropic's and Bedrock's own replies. */
  cacheApart?: boolean
  model?: string
}

/** Their output leaves out thinking, which many libraries report only inside the total. */
const THINKS_APART = /gemini|gemma|grok/i

/** The count under the first of these keys that has one. */
export function countOf(fields: Fields, keys: string[] = []): number | undefined {
  const counts = keys.map((key) => numberOf(fields[key]))
  return counts.find((count) => Number.isSafeInteger(count) && Number(count) >= 0)
}

/** The counts as the library stated them. */
export function statedTokens(fields: Fields, keys: TokenKeys): Tokens | undefined {
  const tokens: Tokens = {}
  for (const kind of TOKEN_KINDS) tokens[kind] = countOf(fields, keys[kind])
  const known = withoutUnknowns(tokens)
  return Object.keys(known).length > 0 ? known : undefined
}

export function readTokens(fields: Fields, keys: TokenKeys, counting: Counting = {}) {
  const stated = statedTokens(fields, keys)
  return stated && wholeTokens(stated, countOf(fields, keys.total), counting)
}

/** Adds the shares that were counted apart. A total above input plus output gives them away. */
export function wholeTokens(stated: Tokens, total: number | undefined, counting: Counting): Tokens {
  const tokens = { ...stated }
  if (typeof tokens.input !== 'number') return withShares(tokens)
  const cached = cachedTokens(tokens)
  const beyond = (input: number) => (total ?? 0) - input - (tokens.output ?? 0)
  const isCacheInTotal = beyond(tokens.input) === cached && cached !== tokens.reasoning
  if (counting.cacheApart || isCacheInTotal) tokens.input += cached

  const unexplained = beyond(tokens.input)
  if (unexplained > 0 && typeof tokens.output === 'number') {
    if (THINKS_APART.test(counting.model ?? '')) tokens.reasoning ??= unexplained
    if (tokens.reasoning && tokens.reasoning <= unexplained) tokens.output += tokens.reasoning
  }
  return withShares(tokens)
}

/** Of two accounts of one call, the second wins only where it shows what the first left out. */
export function mergeTokens(first: Tokens, second: Tokens): Tokens {
  const tokens = { ...second, ...first }
  const shares = { input: cachedTokens(second), output: second.reasoning ?? 0 }
  for (const side of ['input', 'output'] as const) {
    if ((first[side] ?? 0) + shares[side] === second[side]) tokens[side] = second[side]
  }
  return tokens
}

const PROVIDER_KEYS: TokenKeys = {
  input: ['prompt_tokens', 'input_tokens', 'inputTokens', 'prompt_eval_count'],
  output: ['completion_tokens', 'output_tokens', 'outputTokens', 'eval_count'],
  cacheRead: [
    'cached_tokens',
    'cache_read_input_tokens',
    'cacheReadInputTokens',
    'prompt_cache_hit_tokens',
    'cache_read',
  ],
  cacheWrite: ['cache_creation_input_tokens', 'cacheWriteInputTokens', 'cache_creation'],
  reasoning: ['reasoning_tokens', 'reasoning'],
  total: ['total_tokens', 'totalTokens'],
}

const GEMINI_KEYS: TokenKeys = {
  input: ['promptTokenCount', 'prompt_token_count'],
  output: ['candidatesTokenCount', 'candidates_token_count'],
  cacheRead: ['cachedContentTokenCount', 'cached_content_token_count'],
  cacheWrite: [],
  reasoning: ['thoughtsTokenCount', 'thoughts_token_count'],
}

/** The usage object of an OpenAI, Anthropic, Bedrock, Gemini, Cohere, Ollama or LangChain response. */
export function readProviderUsage(usage: Fields, model?: string): Tokens | undefined {
  const details = (side: string, openAiSide: string) =>
    fieldsOf(
      usage[`${openAiSide}_tokens_details`] ??
        usage[`${side}_tokens_details`] ??
        usage[`${side}_token_details`],
    )
  const counts = {
    ...details('input', 'prompt'),
    ...details('output', 'completion'),
    ...fieldsOf(usage.tokens),
    ...usage,
  }
  // LiteLLM repeats Anthropic's names beside a `prompt_tokens` that is already whole.
  const cacheApart =
    !('prompt_tokens' in usage) &&
    Object.keys(usage).some((key) => /^cache_?(read|creation|write)_?input/i.test(key))
  return readGeminiUsage(usage) ?? readTokens(counts, PROVIDER_KEYS, { cacheApart, model })
}

function readGeminiUsage(usage: Fields): Tokens | undefined {
  const tokens = statedTokens(usage, GEMINI_KEYS)
  if (typeof tokens?.input !== 'number') return undefined
  tokens.input += countOf(usage, ['toolUsePromptTokenCount', 'tool_use_prompt_token_count']) ?? 0
  if (!tokens.reasoning) return tokens
  const total = countOf(usage, ['totalTokenCount', 'total_token_count'])
  // Some versions of the API count thoughts among the candidates.
  const isWhole = total === tokens.input + (tokens.output ?? 0)
  return isWhole ? tokens : { ...tokens, output: (tokens.output ?? 0) + tokens.reasoning }
}
