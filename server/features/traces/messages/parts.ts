import type { Message } from '../../../contract/messages.js'
import { mediaText } from './media.js'
import { passageText } from './passages.js'
import { isReasoningBlock, reasoningText } from './reasoning.js'
import {
  decoded,
  type Fields,
  fieldsOf,
  isFields,
  nameOf,
  textOf,
  withoutUnknowns,
} from './values.js'

export type ToolCall = NonNullable<Message['toolCalls']>[number]
export type Part =
  { text: string } | { reasoning: string } | { call: ToolCall } | { result: Message }

const TEXT = new Set(['text', 'input_text', 'output_text', 'refusal'])
const UNSPOKEN = /^(?:step-start|item_reference|source(?:-\w+)?)$/
const CALL = /^(?:function|(?:\w+_)?(?:tool|function|mcp)[_-](?:call|use)|\w+_call)$/
const HOSTED_CALL = /^(?!function|tool)(\w+)_call$/
const RESULT = /(?:tool|function|call)[_-](?:result|response|output)$/
const CODE_TOOL = 'code_execution'
const WRAPPED_RESULT = new Set(['json', 'text', 'error-json', 'error-text', 'content'])

/** One content block of any provider. What is not text or a tool shows as `[its type]`. */
export function readPart(block: unknown): Part | undefined {
  if (!isFields(block)) return { text: textOf(block) ?? '' }
  const type = nameOf(block.type) ?? ''
  if (isReasoningBlock(block)) return { reasoning: textOf(reasoningText(block)) ?? '' }
  if (UNSPOKEN.test(type) || block.cachePoint || isOnlySignature(block)) return undefined
  if (TEXT.has(type)) return { text: textOf(block.text ?? block.content ?? block.refusal) ?? '' }
  if (CALL.test(type)) return { call: readToolCall(block) }
  if (RESULT.test(type)) return { result: readToolResult(block) }
  const media = passageText(block) ?? mediaText(block)
  if (media) return { text: media }
  return type ? { text: `[${type}]` } : readUntypedPart(block)
}

function isOnlySignature(block: Fields): boolean {
  const keys = Object.keys(withoutUnknowns(block))
  return keys.length === 1 && /^thought_?signature$/i.test(keys[0] ?? '')
}

/** Gemini and Bedrock name a block by its only key. */
function readUntypedPart(block: Fields): Part {
  const call = block.functionCall ?? block.function_call ?? block.toolUse
  if (call) return { call: readToolCall(call) }
  const result = block.functionResponse ?? block.function_response ?? block.toolResult
  if (result) return { result: readToolResult(fieldsOf(result)) }
  if (block.toolName) return { call: readToolCall(block) }
  const code = block.executableCode ?? block.executable_code
  if (code) return { call: readToolCall({ name: CODE_TOOL, args: code }) }
  const ran = fieldsOf(block.codeExecutionResult ?? block.code_execution_result)
  if (ran.outcome) {
    const isError = ran.outcome !== 'OUTCOME_OK'
    return { result: readToolResult({ name: CODE_TOOL, output: ran.output, isError }) }
  }
  const guarded = fieldsOf(block.guardContent)
  if (guarded.text) return readUntypedPart(fieldsOf(guarded.text))
  if (block.inlineData ?? block.inline_data ?? block.fileData ?? block.file_data ?? block.image) {
    return { text: '[file]' }
  }
  return { text: textOf(block.text ?? block) ?? '' }
}

export function isToolPart(block: Fields): boolean {
  const type = nameOf(block.type) ?? ''
  const untyped =
    block.toolName ?? block.functionResponse ?? block.function_response ?? block.toolResult
  return CALL.test(type) || RESULT.test(type) || untyped !== undefined
}

/** A block that holds both a call and its result, as two blocks. */
export function splitToolBlock(block: unknown): unknown[] {
  return splitUiTool(block).flatMap(splitHostedTool)
}

/** A tool that the Responses API ran itself, such as `mcp_call` or `file_search_call`. */
function splitHostedTool(block: unknown): unknown[] {
  const item = fieldsOf(block)
  if (!HOSTED_CALL.test(nameOf(item.type) ?? '')) return [block]
  const image = item.type === 'image_generation_call' ? mediaText(item) : undefined
  const output = item.error ?? image ?? item.output ?? item.outputs ?? item.results
  if (output === undefined || output === null) return [block]
  const { id, name } = readToolCall(item)
  return [block, { type: 'tool_result', id, name, output, isError: Boolean(item.error) }]
}

/** The AI SDK's UI messages. */
function splitUiTool(block: unknown): unknown[] {
  const { type, toolInvocation } = fieldsOf(block)
  const tool = fieldsOf(toolInvocation ?? block)
  if (!tool.toolCallId || !tool.state) return [block]
  const named = {
    toolCallId: tool.toolCallId,
    toolName: tool.toolName ?? nameOf(type)?.replace(/^tool-/, ''),
  }
  const call = { ...named, type: 'tool-call', input: tool.input ?? tool.args }
  const output = tool.output ?? tool.result ?? tool.errorText
  if (output === undefined) return [call]
  return [call, { ...named, type: 'tool-result', output, isError: tool.errorText !== undefined }]
}

export function readToolCall(value: unknown): ToolCall {
  const call = fieldsOf(value)
  const target = isFields(call.function) ? call.function : call
  // A provider's own tool, such as `web_search_call`, is named by its type.
  const builtIn = HOSTED_CALL.exec(nameOf(call.type) ?? '')?.[1]
  const { args, input, action, queries, code } = target
  return {
    id: callIdOf(call),
    name: nameOf(target.name ?? target.toolName ?? builtIn) ?? '',
    arguments: textOf(target.arguments ?? args ?? input ?? action ?? queries ?? code) ?? '',
  }
}

function readToolResult(block: Fields): Message {
  const result = block.response ?? block.output ?? block.result ?? block.content
  const name = nameOf(block.name ?? block.toolName)
  const content = resultText(result) ?? ''
  return { role: 'tool', content, toolCallId: callIdOf(block), name, ...failureOf(block) }
}

export function failureOf(result: Fields): Pick<Message, 'isError'> {
  const isFlagged = result.is_error === true || result.isError === true || result.status === 'error'
  const isTyped = /^error-(?:text|json)$/.test(nameOf(fieldsOf(result.output).type) ?? '')
  const held = result.response ?? result.output ?? result.content
  return isFlagged || isTyped || isMcpError(held) ? { isError: true } : {}
}

/** An MCP server's result, which apps pass on whole. */
function isMcpError(result: unknown): boolean {
  if (typeof result === 'string' && !result.includes('"isError"')) return false
  const { isError, content } = fieldsOf(decoded(result))
  return isError === true && Array.isArray(content)
}

function callIdOf(block: Fields): string | undefined {
  const { call_id, toolCallId, tool_call_id, tool_use_id, toolUseId, id } = block
  return nameOf(call_id ?? toolCallId ?? tool_call_id ?? tool_use_id ?? toolUseId ?? id)
}

/** A tool's result without the wrapping that a framework gave it. */
export function resultText(result: unknown): string | undefined {
  const value = decoded(result)
  if (typeof value === 'string') return textOf(value)
  if (Array.isArray(value) && value.length > 0 && value.every(isTextBlock)) {
    return value.map((block) => textOf(block.text ?? block.content ?? block.json)).join('\n')
  }
  const fields = fieldsOf(value)
  if (WRAPPED_RESULT.has(nameOf(fields.type) ?? '') && 'value' in fields) {
    if (Object.keys(fields).length === 2) return textOf(fields.value)
  }
  const message = withoutLangChainWrapper(isFields(fields.output) ? fields.output : fields)
  return textOf(message.tool_call_id && 'content' in message ? message.content : result)
}

function isTextBlock(block: unknown): block is Fields {
  if (!isFields(block)) return false
  // Bedrock names a block by its only key.
  if (Object.keys(block).length === 1) return 'json' in block || typeof block.text === 'string'
  // OpenTelemetry's block has `content`, as may a tool's own data beside other fields.
  const text = block.text ?? (Object.keys(block).length === 2 ? block.content : undefined)
  return TEXT.has(nameOf(block.type) ?? '') && typeof text === 'string'
}

/** LangChain serializes as `{lc, id, kwargs}` or `{type, data}`. */
export function withoutLangChainWrapper(value: Fields): Fields {
  if (value.lc && isFields(value.kwargs)) {
    const className = Array.isArray(value.id) ? nameOf(value.id.at(-1)) : undefined
    return { ...value.kwargs, type: className?.replace(/Message(Chunk)?$/, '') }
  }
  const isStored = value.type && isFields(value.data) && 'content' in value.data
  return isStored ? { ...fieldsOf(value.data), type: value.type } : value
}
