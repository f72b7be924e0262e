import type { ToolCall } from '../../../../server/contract/labels.js'
import type { TraceView } from '../../../../server/contract/traces.js'
import { indentJson, isJson } from '../../traces/indent-json.js'
import { formStrings } from './strings.js'

/** The flagged step as a call to start from, if it is a tool's. */
export function flaggedCall(trace: TraceView | null, index: number | null): ToolCall | undefined {
  const step = index === null ? undefined : trace?.steps[index]
  if (step?.kind !== 'tool') return undefined
  const { name, input = '' } = step
  return { name, arguments: isJson(input) ? indentJson(input) : input }
}

const layoutOf = ({ arguments: given }: ToolCall) => indentJson(given ?? '')

export function isUnchanged(call: ToolCall, flagged: ToolCall | undefined): boolean {
  return call.name === flagged?.name && layoutOf(call) === layoutOf(flagged)
}

/** What is wrong with the call, if anything. Blank arguments stand for any. */
export function faultIn({ name, arguments: given }: ToolCall): string | undefined {
  if (!name) return formStrings.noTool
  if (!given?.trim()) return undefined
  try {
    JSON.parse(given)
  } catch (error) {
    return formStrings.notJson((error as SyntaxError).message)
  }
  return given.trim().startsWith('{') ? undefined : formStrings.notObject
}

/** On one line, token by token, because parsing would round long ids. */
export function callToSave({ name, arguments: given }: ToolCall): ToolCall {
  const compact = given?.replaceAll(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, '$1')
  return { name, arguments: compact || null }
}

/** The tools that the model was offered, in any provider's shape, and those that it called. */
export function toolNames({ details, steps }: TraceView): string[] {
  const { tools = '' } = details
  const definitions: unknown = isJson(tools) ? JSON.parse(tools) : []
  const offered = Array.isArray(definitions)
    ? namesIn(definitions)
    : Object.keys(Object(definitions))
  const called = steps.filter(({ kind }) => kind === 'tool').map(({ name }) => name)
  return [...offered, ...called].filter(Boolean)
}

function namesIn(definitions: unknown[]): string[] {
  return definitions.flatMap((definition) => {
    const tool = Object(definition) as Record<string, unknown>
    const declared = tool.functionDeclarations ?? tool.function_declarations
    if (Array.isArray(declared)) return namesIn(declared)
    const { name } = Object(tool.function ?? tool) as { name?: unknown }
    return typeof name === 'string' ? name : []
  })
}
