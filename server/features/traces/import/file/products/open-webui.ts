import type { ImportRow } from '../../../../../contract/import.js'
import { toolMessages, treeRows, turnRows, type ChatNode } from './chat-tree.js'
import { cellOf, fieldsOf, jsonOf, listOf, type Fields, type Product } from './product.js'

type Cells = ImportRow['cells']

// Open WebUI folds reasoning and tool calls into the answer's text.
const FOLDED = /<details type="(\w+)"([^>]*)>(.*?)(?:<\/details>|$)/gs
const ENTITIES: Record<string, string> = { quot: '"', '#x27': "'", lt: '<', gt: '>', amp: '&' }
const VOTES: Record<number, string> = { 1: 'up', 0: 'none', [-1]: 'down' }

function unescaped(html: string): string {
  return html.replace(/&(#?\w+);/g, (whole, key: string) => ENTITIES[key] ?? whole)
}

/** Reasoning is written as a quotation, below a summary of how long it took. */
function reasoningOf(body: string): string {
  const quotation = unescaped(body.replace(/<summary>.*?<\/summary>/s, ''))
  return quotation.replace(/^> ?/gm, '').trim()
}

/** A call's arguments and result are JSON texts, written as JSON and then escaped for HTML. */
function attributeOf(attributes: string, name: string): string | undefined {
  const escaped = new RegExp(` ${name}="([^"]*)"`).exec(attributes)?.[1]
  const text = escaped && unescaped(escaped)
  try {
    return cellOf(jsonOf(text)) ?? text
  } catch {
    return text
  }
}

function replyOf(content: string): Cells[] {
  const folded = [...content.matchAll(FOLDED)].flatMap(
    ([, type, attributes = '', body = '']): Cells[] => {
      if (type === 'reasoning') return [{ role: 'assistant', reasoning: reasoningOf(body) }]
      if (type !== 'tool_calls') return []
      const [name, input, output] = ['name', 'arguments', 'result'].map((key) =>
        attributeOf(attributes, key),
      )
      return toolMessages(name ?? 'tool', input, output)
    },
  )
  return [...folded, { role: 'assistant', content: content.replace(FOLDED, '').trim() }]
}

function nodeOf(message: Fields, annotation = message.annotation): ChatNode {
  const role = cellOf(message.role)
  const content = cellOf(message.content) ?? ''
  const { rating, comment, reason } = fieldsOf(annotation)
  const sources = listOf(message.sources ?? message.citations)
  const passages = sources.flatMap((source) => listOf(fieldsOf(source).document))
  const once = {
    // As words, so that a file of only ones or zeros needs no guess at its scale.
    thumbs: VOTES[Number(cellOf(rating))] ?? cellOf(rating),
    comment: cellOf(comment),
    reason: cellOf(reason),
    contexts: passages.length > 0 ? JSON.stringify(passages) : undefined,
  }
  const said = role === 'assistant' ? replyOf(content) : [{ role, content }]
  const facts = { time: cellOf(message.timestamp), model: cellOf(message.model) }
  return {
    id: cellOf(message.id) ?? '',
    parentId: cellOf(message.parentId),
    messages: said.map((cells, index) => ({ ...cells, ...facts, ...(index === 0 && once) })),
  }
}

/** `history` holds every branch. Some chats have only the list of the one on screen. */
function messagesOf(chat: Fields): Fields[] {
  const tree = Object.entries(fieldsOf(fieldsOf(chat.history).messages))
  if (tree.length > 0) return tree.map(([id, message]) => ({ ...fieldsOf(message), id }))
  return listOf(chat.messages).map((message, index) => ({
    ...fieldsOf(message),
    id: String(index),
    parentId: String(index - 1),
  }))
}

function withSystem(row: ImportRow, chat: Fields): ImportRow {
  const system = cellOf(fieldsOf(chat.params).system) ?? cellOf(chat.system)
  return { ...row, cells: { system, ...row.cells } }
}

export const openWebUi: Product = {
  name: 'Open WebUI',
  layout: 'messages',
  marks: ['chat', 'title', 'id'],
  fields: { id: 'conversation', user_id: 'user', chat: 'messages', created_at: 'time' },
  rowsOf(row) {
    const chat = fieldsOf(jsonOf(row.cells.messages))
    const nodes = messagesOf(chat).map((message) => nodeOf(message))
    return treeRows(withSystem(row, chat), nodes, cellOf(fieldsOf(chat.history).currentId))
  },
}

/** The admin's export of evaluations: a row is one vote, with a copy of its chat. */
export const openWebUiFeedback: Product = {
  name: 'Open WebUI',
  layout: 'messages',
  marks: ['snapshot', 'data', 'meta'],
  fields: { user_id: 'user', snapshot: 'messages', data: 'metadata', meta: 'metadata' },
  rowsOf(row, cell) {
    const saved = fieldsOf(fieldsOf(jsonOf(row.cells.messages)).chat)
    const chat = fieldsOf(saved.chat)
    const meta = fieldsOf(jsonOf(cell('meta')))
    const id = cellOf(meta.message_id) ?? ''
    const vote = jsonOf(cell('data'))
    const nodes = messagesOf(chat).map((one) => nodeOf(one, one.id === id ? vote : null))
    const cells = { ...row.cells, conversation: cellOf(meta.chat_id) ?? cellOf(saved.id) }
    return turnRows(withSystem({ ...row, cells }, chat), nodes, id)
  },
}
