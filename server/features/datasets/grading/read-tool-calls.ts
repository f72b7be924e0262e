import type { ToolCall } from '../../../contract/cases.js'
import { stringifyLongIntegers } from '../../../contract/long-integers.js'

/** Where OpenAI, Anthropic, the AI SDK, LangChain and Gemini put a call's arguments. */
const ARGUMENT_KEYS = ['arguments', 'input', 'args']

function readToolCall(given: unknown): ToolCall | undefined {
  if (typeof given === 'string') return given ? { name: given, arguments: null } : undefined
  const outer = Object(given) as Record<string, unknown>
  const call = Object(outer.function ?? outer.functionCall ?? outer) as Record<string, unknown>
  const name = call.name ?? call.toolName
  if (typeof name !== 'string' || name === '') return undefined
  const found = ARGUMENT_KEYS.map((key) => call[key]).find((value) => value != null)
  if (found === undefined) return { name, arguments: null }
  return { name, arguments: typeof found === 'string' ? found : stringifyLongIntegers(found) }
}

/** A list of tools' names, or of calls in any provider's shape. Undefined for anything else. */
export function readToolCalls(given: unknown): ToolCall[] | undefined {
  if (!Array.isArray(given)) return undefined
  const calls = given.flatMap((one) => readToolCall(one) ?? [])
  return calls.length === given.length ? calls : undefined
}
