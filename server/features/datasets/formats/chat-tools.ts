import type { CaseContent } from '../../../contract/cases.js'
import { parsedOrText } from '../grading/tool-calls.js'
import { RawJson } from './json-line.js'

type Fields = Record<string, unknown>

/** Where OpenAI, Bedrock and Gemini keep one definition, or a list of them. */
const WRAPPERS = ['function', 'toolSpec', 'functionDeclarations', 'function_declarations', 'tools']
const SCHEMA_KEYS = [
  'parameters',
  'inputSchema',
  'input_schema',
  'parametersJsonSchema',
  'parameters_json_schema',
]
const GEMINI_TYPE = /^(?:OBJECT|ARRAY|STRING|NUMBER|INTEGER|BOOLEAN|NULL)$/

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

const decoded = (value: unknown) => (typeof value === 'string' ? parsedOrText(value) : value)

/** Chat APIs take only these characters in a function's name. */
export function chatToolName(name: string): string {
  return name.replaceAll(/[^\w-]/g, '_').slice(0, 64) || 'tool'
}

function schemaIn(definition: Fields): unknown {
  const given = SCHEMA_KEYS.map((key) => decoded(definition[key])).find(isFields)
  if (!given) return undefined
  // Bedrock and the AI SDK wrap the schema once more.
  const schema = [given.json, given.jsonSchema].map(decoded).find(isFields) ?? given
  return plainSchema(schema)
}

/** With Gemini's types in lower case, and long integers in a form that can be written. */
function plainSchema(value: unknown, key?: string): unknown {
  if (typeof value === 'bigint') return new RawJson(String(value))
  if (Array.isArray(value)) return value.map((one) => plainSchema(one))
  if (isFields(value)) {
    const entries = Object.entries(value).map(([name, one]) => [name, plainSchema(one, name)])
    return Object.fromEntries(entries)
  }
  const isGeminiType = key === 'type' && typeof value === 'string' && GEMINI_TYPE.test(value)
  return isGeminiType ? value.toLowerCase() : value
}

interface ToolDefinition {
  name: string
  description?: string
  parameters?: unknown
  strict?: boolean
}

function definitionsIn(recorded: unknown): ToolDefinition[] {
  const value = decoded(recorded)
  if (Array.isArray(value)) return value.flatMap(definitionsIn)
  if (!isFields(value)) return []
  const { name, description, strict } = value
  if (typeof name === 'string') {
    return [
      {
        name,
        description: typeof description === 'string' ? description : undefined,
        parameters: schemaIn(value),
        strict: strict === true || undefined,
      },
    ]
  }
  const wrapper = WRAPPERS.find((key) => value[key] != null)
  if (wrapper) return definitionsIn(value[wrapper])
  // The AI SDK keeps its tools by name. A provider's built-in tool has no schema, and is left out.
  return Object.entries(value).flatMap(([key, tool]) =>
    isFields(tool) && schemaIn(tool) ? definitionsIn({ name: key, ...tool }) : [],
  )
}

/** The tools that the model was offered, whichever provider's shape the trace recorded. */
export function offeredTools({ tools }: Pick<CaseContent, 'tools'>): ToolDefinition[] {
  return [...new Map(definitionsIn(tools).map((tool) => [tool.name, tool])).values()]
}

/** As OpenAI's chat API takes them, which refuses an empty list. */
export function chatTools(content: Pick<CaseContent, 'tools'>) {
  const tools = offeredTools(content).map((tool) => ({
    type: 'function',
    function: { ...tool, name: chatToolName(tool.name) },
  }))
  return tools.length > 0 ? tools : undefined
}
