import { stringify } from 'lossless-json'
import type { ImportRow } from '../../../../../contract/import.js'
import { toolMessages, treeRows, type ChatNode } from './chat-tree.js'
import { cellOf, fieldsOf, jsonOf, listOf, type Fields, type Product } from './product.js'

type Cells = ImportRow['cells']

const jsonCellOf = (value: unknown) => (typeof value === 'string' ? value : stringify(value))

/** An agent's reply is a list of parts, and its `text` is then empty. */
function partMessages(part: Fields, role: string): Cells[] {
  if (part.type === 'tool_call') {
    const call = fieldsOf(part.tool_call)
    const {
      name,
      args,
      arguments: input,
      output,
    } = { ...call, ...fieldsOf(call.function) } as Fields
    return toolMessages(cellOf(name) ?? 'tool', jsonCellOf(args ?? input), cellOf(output))
  }
  if (part.type === 'think') {
    const reasoning = cellOf(part.think) ?? cellOf(fieldsOf(part.think).value)
    return reasoning ? [{ role, reasoning }] : []
  }
  const text = cellOf(part.text) ?? cellOf(fieldsOf(part.text).value) ?? cellOf(part.error)
  return text ? [{ role, content: text }] : []
}

function nodeOf(message: Fields): ChatNode {
  const role = message.isCreatedByUser === true ? 'user' : 'assistant'
  const parts = listOf(message.content).flatMap((part) => partMessages(fieldsOf(part), role))
  const { rating, tag, text } = fieldsOf(message.feedback)
  const feedback = {
    thumbs: cellOf(rating),
    comment: cellOf(text),
    reason: cellOf(tag) ?? cellOf(fieldsOf(tag).key),
  }
  const said = parts.length > 0 ? parts : [{ role, content: cellOf(message.text) }]
  const facts = { time: cellOf(message.createdAt), model: cellOf(message.model) }
  return {
    id: cellOf(message.messageId) ?? '',
    parentId: cellOf(message.parentMessageId),
    messages: said.map((cells, index) => ({ ...cells, ...facts, ...(index === 0 && feedback) })),
  }
}

/** The JSON export of a conversation, as a list or, with "recursive" ticked, as a tree. */
export const libreChat: Product = {
  name: 'LibreChat',
  layout: 'messages',
  marks: ['conversationId', 'branches', 'messages'],
  fields: { conversationId: 'conversation', messages: 'messages', messagesTree: 'messages' },
  rowsOf(row) {
    const messages = listOf(jsonOf(row.cells.messages)).map(fieldsOf)
    for (const { children } of messages) messages.push(...listOf(children).map(fieldsOf))
    // The export does not say which branch was on screen, so the latest message's stands.
    const timeOf = ({ createdAt }: Fields) => Date.parse(cellOf(createdAt) ?? '') || 0
    messages.sort((one, other) => timeOf(one) - timeOf(other))
    return treeRows(row, messages.map(nodeOf))
  },
}

export const libreChatTree: Product = { ...libreChat, marks: ['conversationId', 'messagesTree'] }
