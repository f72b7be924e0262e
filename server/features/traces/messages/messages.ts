import type { Message } from '../../../contract/messages.js'
import { mediaBeside } from './media.js'
import { decoded, type Fields, fieldsOf, isFields, listOf, nameOf, textOf } from './values.js'
import {
  failureOf,
  isToolPart,
  readPart,
  readToolCall,
  resultText,
  splitToolBlock,
  withoutLangChainWrapper,
} from './parts.js'
import { joinCited } from './passages.js'
import { isReasoningBlock, reasoningBeside, splitReasoning } from './reasoning.js'
import { type Role, roleOf } from './roles.js'
import { fromShareGpt } from './sharegpt.js'

/** Items of OpenAI's Responses API that say nothing. */
const BOOKKEEPING = /^(?:item_reference|compaction|mcp_list_tools|mcp_approval_\w+)$/

/** Reads a message or a list of them in any known shape. Undefined if it holds none. */
export function readMessages(value: unknown, usualRole: Role): Message[] | undefined {
  const items = withToolRoles(listOf(decoded(value)).flat())
  const messages = joinPieces(items.flatMap((item) => readItem(item, usualRole)))
  return messages.length > 0 ? messages : undefined
}

/** LangChain's Langfuse handler gives a tool's result the name of the tool as its role. */
export function withToolRoles(items: unknown[]): unknown[] {
  const called = new Set<unknown>()
  return items.map((item) => {
    if (!isFields(item)) return item
    for (const call of toolCallsOf(item)) called.add(readToolCall(call).name)
    const isResult = called.has(item.role) || (item.role && item.tool_call_id)
    return isResult && !roleOf(item.role) ? { ...item, role: 'tool', name: item.role } : item
  })
}

/** The Responses API sends the reasoning, the text and each call of one reply as separate items. */
function joinPieces(pieces: Message[]): Message[] {
  const messages: Message[] = []
  for (const piece of pieces) {
    const last = messages.at(-1)
    if (!last || !continues(last, piece)) {
      messages.push(piece)
      continue
    }
    const { reasoning, toolCalls, content, ...rest } = piece
    Object.assign(last, rest, { content: last.content || content })
    for (const call of toolCalls ?? []) (last.toolCalls ??= []).push(call)
    addReasoning(last, reasoning)
  }
  return messages
}

function continues(last: Message, next: Message): boolean {
  if (last.role !== 'assistant' || next.role !== 'assistant' || last.name !== next.name)
    return false
  const onlyReasoned = !last.content && !last.toolCalls
  return onlyReasoned || !next.content
}

/** A message's own fields, out of whatever wraps them. */
export function messageFields(item: Fields): Fields {
  return fromShareGpt(withoutLangChainWrapper(isFields(item.message) ? item.message : item))
}

/** An item that stands in a list of messages without a speaker. */
export function isLooseItem(fields: Fields): boolean {
  if (isReasoningBlock(fields)) return true
  if (fields.role !== undefined || roleOf(fields.type)) return false
  return isToolPart(fields) || BOOKKEEPING.test(nameOf(fields.type) ?? '')
}

function readItem(item: unknown, usualRole: Role): Message[] {
  if (!isFields(item)) return []
  const fields = messageFields(item)
  if (fields.role === undefined && isToolPart(fields)) return fromParts('assistant', [fields])
  if (isReasoningBlock(fields))
    return fromParts('assistant', [fields]).filter((one) => one.reasoning)
  // An app's own input can have a `type` such as "customer" too.
  const speaks = fields.content ?? fields.parts ?? fields.text ?? fields.tool_calls
  const role = roleOf(fields.role ?? (speaks === undefined ? undefined : fields.type))
  if (role) return readMessage(fields, role)
  const isMessage = fields.role !== undefined || fields.tool_calls || fields.parts
  return isMessage ? readMessage(fields, usualRole) : []
}

export function readMessage(fields: Fields, role: Role): Message[] {
  const content = fields.parts ?? (fields.refusal || fields.content) ?? fields.text
  const held = role === 'tool' || fields.finish_reason === 'tool_calls' ? decoded(content) : content
  // LangChain's Langfuse handler lists the tools on offer as messages.
  const isOffer = !fields.tool_call_id && fieldsOf(fieldsOf(held).function).parameters
  if (role === 'tool' && isOffer) return []
  // Koog sends the calls themselves as content, and repeats them in the tool's role.
  const holdsCalls = Array.isArray(held) && isFields(fieldsOf(held[0]).function)
  if (holdsCalls && (role === 'tool' || held !== content)) return fromParts('assistant', held)
  if (role === 'tool' && !listOf(content).some((part) => isToolPart(fieldsOf(part)))) {
    const toolCallId = nameOf(fields.tool_call_id ?? fields.toolCallId ?? fields.id)
    const name = nameOf(fields.name)
    return [{ role, content: resultText(content) ?? '', toolCallId, name, ...failureOf(fields) }]
  }
  const messages = fromParts(role, [...listOf(content), ...mediaBeside(fields)])
  const last = messages.at(-1)
  const calls = toolCallsOf(fields)
  if (last && calls.length > 0) last.toolCalls = calls.map(readToolCall)
  const name = nameOf(fields.name)
  const spoken = messages.filter((message) => message.role === role)
  if (name) for (const message of spoken) message.name ??= name
  if (role === 'assistant' && spoken[0]) addReasoning(spoken[0], textOf(reasoningBeside(fields)))
  return messages
}

function addReasoning(message: Message, more: string | undefined): void {
  const thought = more?.trim()
  // Gateways give the same reasoning both as a block and beside the content.
  if (!thought || thought === message.reasoning) return
  message.reasoning = message.reasoning ? `${message.reasoning}\n\n${thought}` : thought
}

function addText(message: Message, text: string): void {
  const { content, reasoning } =
    message.role === 'assistant' ? splitReasoning(text) : { content: text }
  addReasoning(message, reasoning)
  if (content) message.content += message.content ? `\n${content}` : content
}

export function toolCallsOf(fields: Fields): unknown[] {
  const calls = listOf(decoded(fields.tool_calls ?? fields.toolCalls ?? fields.function_call))
  return calls.length > 0 ? calls : listOf(fieldsOf(fields.additional_kwargs).tool_calls)
}

/** A tool's result inside another message becomes a message of its own, in its place. */
function fromParts(role: Role, blocks: unknown[]): Message[] {
  const messages: Message[] = []
  let open: Message | undefined
  for (const part of joinCited(blocks).flatMap(splitToolBlock).map(readPart)) {
    if (!part) continue
    if ('result' in part) {
      messages.push(part.result)
      open = undefined
      continue
    }
    if (!open) {
      open = { role: role === 'tool' ? 'assistant' : role, content: '' }
      messages.push(open)
    }
    if ('call' in part) (open.toolCalls ??= []).push(part.call)
    else if ('reasoning' in part) addReasoning(open, part.reasoning)
    else addText(open, part.text)
  }
  return messages.length > 0 ? messages : [{ role, content: '' }]
}

/** A system prompt given as text, as content blocks or as messages. */
export function readInstructions(value: unknown): string | undefined {
  const given = decoded(value)
  if (typeof given === 'string') return textOf(given) || undefined
  const texts = listOf(given).map((item) => {
    const { parts, content, type } = fieldsOf(item)
    const blocks = type === undefined ? (parts ?? content ?? item) : item
    return fromParts('system', listOf(blocks))[0]?.content
  })
  return texts.filter(Boolean).join('\n\n') || undefined
}

export function plainMessage(role: Role, text: unknown): Message[] | undefined {
  return typeof text === 'string' && text ? fromParts(role, [text]) : undefined
}

/** Messages whose JSON was cut short, as by a limit on the length of attributes. */
export function isBrokenJson(value: unknown): boolean {
  return typeof value === 'string' && /^\s*(?:\[\s*)*\{\s*"/.test(value) && decoded(value) === value
}
