import type { Message } from '../../../contract/messages.js'
import { decoded, type Fields, fieldsOf, isFields, listOf, nameOf, textOf } from './values.js'
import { isToolPart, readPart, readToolCall, resultText, withoutLangChainWrapper } from './parts.js'

type Role = Message['role']

const ROLES = new Map<string | undefined, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
])

/** Reads a message or a list of them in any known shape. Undefined if it holds none. */
export function readMessages(value: unknown, usualRole: Role): Message[] | undefined {
  const items = listOf(decoded(value)).flat()
  const messages = items.flatMap((item) => readItem(item, usualRole))
  return messages.length > 0 ? messages : undefined
}

function readItem(item: unknown, usualRole: Role): Message[] {
  if (!isFields(item)) return []
  const fields = withoutLangChainWrapper(isFields(item.message) ? item.message : item)
  if (fields.role === undefined && isToolPart(fields)) return fromParts('assistant', [fields])
  const named = nameOf(fields.role ?? fields.type)?.toLowerCase()
  if (named === 'thinking' || named === 'reasoning') return []
  const role = ROLES.get(named)
  if (role) return readMessage(fields, role)
  const isMessage = fields.role !== undefined || fields.tool_calls || fields.parts
  return isMessage ? readMessage(fields, usualRole) : []
}

export function readMessage(fields: Fields, role: Role): Message[] {
  const content = fields.parts ?? fields.content ?? fields.refusal ?? fields.text
  const held = role === 'tool' ? decoded(content) : content
  // LangChain's Langfuse handler lists the tools on offer as messages.
  if (role === 'tool' && fieldsOf(fieldsOf(held).function).parameters) return []
  // Koog sends the calls themselves in the tool's role.
  const holdsCalls = Array.isArray(held) && isFields(fieldsOf(held[0]).function)
  if (role === 'tool' && holdsCalls) return fromParts('assistant', held)
  if (role === 'tool' && !listOf(content).some((part) => isToolPart(fieldsOf(part)))) {
    const toolCallId = nameOf(fields.tool_call_id ?? fields.toolCallId ?? fields.id)
    return [{ role, content: resultText(content) ?? '', toolCallId, name: nameOf(fields.name) }]
  }
  const messages = fromParts(role, listOf(content))
  const last = messages.at(-1)
  const calls = toolCallsOf(fields)
  if (last && calls.length > 0) last.toolCalls = calls.map(readToolCall)
  return messages
}

function toolCallsOf(fields: Fields): unknown[] {
  const calls = listOf(decoded(fields.tool_calls ?? fields.toolCalls ?? fields.function_call))
  return calls.length > 0 ? calls : listOf(fieldsOf(fields.additional_kwargs).tool_calls)
}

/** A tool's result inside another message becomes a message of its own, in its place. */
function fromParts(role: Role, blocks: unknown[]): Message[] {
  const messages: Message[] = []
  let open: Message | undefined
  for (const part of blocks.map(readPart)) {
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
    else if (part.text) open.content += open.content ? `\n${part.text}` : part.text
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
  return typeof text === 'string' && text ? [{ role, content: textOf(text) ?? '' }] : undefined
}

/** Messages whose JSON was cut short, as by a limit on the length of attributes. */
export function isBrokenJson(value: unknown): boolean {
  return typeof value === 'string' && /^\s*(?:\[\s*)*\{\s*"/.test(value) && decoded(value) === value
}
