import type { ImportRow } from '../../../../../contract/import.js'
import { toolMessages, treeRows, type ChatNode } from './chat-tree.js'
import { cellOf, fieldsOf, jsonOf, listOf, type Fields, type Product } from './product.js'

const UNSEEN = new Set<unknown>([
  'reasoning_recap',
  'user_editable_context',
  'model_editable_context',
])
// ChatGPT's page draws what lies between these private characters as a link.
const CITATION = /\uE200(?:file)?cite\uE202[^\uE201]*\uE201/g

function textOf(content: Fields): string {
  const parts = listOf(content.parts).map((part) => {
    if (typeof part === 'string') return part
    const { text, content_type: type } = fieldsOf(part)
    return cellOf(text) ?? `[${cellOf(type) ?? 'file'}]`
  })
  const text = parts.join('\n') || (cellOf(content.text) ?? cellOf(content.result) ?? '')
  return text.replace(CITATION, '').trim()
}

function messagesOf(message: Fields): ImportRow['cells'][] {
  const content = fieldsOf(message.content)
  const metadata = fieldsOf(message.metadata)
  const role = cellOf(fieldsOf(message.author).role)
  if (content.content_type === 'thoughts') {
    const thoughts = listOf(content.thoughts).flatMap((one) => cellOf(fieldsOf(one).content) ?? [])
    return thoughts.map((reasoning) => ({ role: 'assistant', reasoning }))
  }
  const text = textOf(content)
  const isHidden = metadata.is_visually_hidden_from_conversation === true && role !== 'tool'
  if (!role || !text || isHidden || UNSEEN.has(content.content_type)) return []
  const recipient = cellOf(message.recipient) ?? 'all'
  const isCall = role === 'assistant' && recipient !== 'all'
  const messages = isCall ? toolMessages(recipient, text) : [{ role, content: text }]
  const facts = { time: cellOf(message.create_time), model: cellOf(metadata.model_slug) }
  return messages.map((cells) => ({ ...cells, ...facts }))
}

/** The `conversations.json` of a data export. */
export const chatGpt: Product = {
  name: 'ChatGPT',
  layout: 'messages',
  marks: ['mapping', 'current_node'],
  fields: {
    conversation_id: 'conversation',
    id: 'conversation',
    mapping: 'messages',
    current_node: 'position',
    create_time: 'time',
    default_model_slug: 'model',
  },
  rowsOf(row) {
    const nodes = Object.entries(fieldsOf(jsonOf(row.cells.messages))).map(([id, node]) => {
      const { parent, message } = fieldsOf(node)
      const messages = messagesOf(fieldsOf(message)).map((cells) => ({
        ...cells,
        model: cells.role === 'assistant' ? (cells.model ?? row.cells.model) : undefined,
      }))
      return { id, parentId: cellOf(parent), messages } satisfies ChatNode
    })
    return treeRows(row, nodes, row.cells.position)
  },
}
