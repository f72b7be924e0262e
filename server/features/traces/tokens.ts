import type { Message } from '../../contract/messages.js'
import type { Tokens } from '../../contract/traces.js'

export const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite', 'reasoning'] as const
export type TokenKind = (typeof TOKEN_KINDS)[number]

/** Bytes of UTF-8, so that Chinese, which takes more tokens a character, counts for more. */
const BYTES_A_TOKEN = 4
/** A message's role and separators. */
const TOKENS_A_MESSAGE = 4

export function cachedTokens(tokens: Tokens): number {
  return (tokens.cacheRead ?? 0) + (tokens.cacheWrite ?? 0)
}

/** A count below its own share can only have left that share out. */
export function withShares(tokens: Tokens): Tokens {
  const { input, output, reasoning } = tokens
  const whole = { ...tokens }
  const cached = cachedTokens(tokens)
  if (typeof input === 'number' && input < cached) whole.input = input + cached
  if (typeof output === 'number' && reasoning && output < reasoning) {
    whole.output = output + reasoning
  }
  return whole
}

export function hasCount(tokens: Tokens | null | undefined): boolean {
  return typeof (tokens?.input ?? tokens?.output) === 'number'
}

export function sumTokens(calls: { tokens?: Tokens | null }[]): Tokens {
  const total: Tokens = {}
  for (const { tokens } of calls) {
    for (const kind of TOKEN_KINDS) {
      const count = tokens?.[kind]
      if (typeof count === 'number') total[kind] = (total[kind] ?? 0) + count
    }
    if (tokens?.estimated) total.estimated = true
  }
  return total
}

export function estimateText(...texts: (string | null | undefined)[]): number {
  const bytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text ?? ''), 0)
  return Math.ceil(bytes / BYTES_A_TOKEN)
}

export function estimateMessage({ content, toolCalls = [] }: Message): number {
  const calls = toolCalls.map((call) => call.name + call.arguments)
  return TOKENS_A_MESSAGE + estimateText(content, calls.join(''))
}

/** Fills the counts that a call lacks. Without text on both sides, unknown stays unknown. */
export function withEstimate<Given extends Tokens | undefined>(
  given: Given,
  estimate: () => { input: number; output: number },
): Given | Tokens {
  // Some libraries report a stream that gave no usage as 0 and 0.
  const counted: Tokens = given?.input === 0 && given.output === 0 ? {} : (given ?? {})
  if (typeof counted.input === 'number' && typeof counted.output === 'number') return given
  const { input, output } = estimate()
  if (input === 0 || output === 0) return given
  return {
    ...counted,
    input: counted.input ?? Math.max(input, cachedTokens(counted)),
    output: counted.output ?? output + (counted.reasoning ?? 0),
    estimated: true,
  }
}
