import { hash } from 'node:crypto'
import { parse, stringify } from 'lossless-json'
import * as z from 'zod'
import { optionalId } from '../../../contract/common.js'
import type { ImportBatch, ImportGroup, ImportRow } from '../../../contract/import.js'
import { openAiMessage, type Message } from '../../../contract/messages.js'
import { conversationInput, type ScoreInput } from '../../../contract/traces.js'
import { draftFromConversation, type ChatDraft, type TurnDraft } from '../draft.js'
import { retrievalOf } from './contexts.js'
import { plainName } from './file/columns.js'
import { checked, RowFault } from './row-fault.js'
import { dropFromHistory } from './replaced-turns.js'
import { readFeedback, splitVoters, type ImportedVote } from './thumbs.js'
import type { TimeReader } from './times.js'

export interface Imported {
  draft?: ChatDraft
  votes: ImportedVote[]
  scores: ScoreInput[]
}

export interface Reading {
  times: TimeReader
  thumbsScale: ImportBatch['thumbsScale']
}

const ROLE_NAMES: [RegExp, Message['role']][] = [
  [/^(?:customer|visitor|client|用户|客户|访客|顾客)$/i, 'user'],
  [/^(?:bot|chatbot|agent|gpt|助手|机器人|客服|模型)$/i, 'assistant'],
  [/^系统$/, 'system'],
  [/^工具$/, 'tool'],
]

const rowFields = conversationInput.pick({ userId: true, model: true, segments: true })
const looseMessage = z.record(z.string(), z.unknown(), 'must be a message')
const messageList = z.object({
  messages: z.array(looseMessage.transform(withUsualNames).pipe(openAiMessage), 'must be a list'),
})

/** ShareGPT says `from` and `value`, and people have their own words for roles. */
function withUsualNames(message: Record<string, unknown>): z.input<typeof openAiMessage> {
  const role = message.role ?? message.from
  const given = typeof role === 'string' ? plainName(role) : role
  const usual = ROLE_NAMES.find(([names]) => typeof given === 'string' && names.test(given))
  const content = message.content ?? message.value ?? message.text
  return { ...message, role: usual?.[1] ?? given, content } as z.input<typeof openAiMessage>
}

/** Tool arguments become text before any number in them could be rounded. */
function jsonCell(
  row: ImportRow,
  field: 'messages' | 'toolCalls' | 'segments' | 'history',
): unknown {
  const argumentsAsText = (key: string, value: unknown) =>
    key === 'arguments' && typeof value === 'object' ? stringify(value) : value
  const cell = row.cells[field]
  try {
    if (!cell) return undefined
    return cell.includes('"arguments"') ? parse(cell, argumentsAsText) : JSON.parse(cell)
  } catch {
    throw new RowFault(row, `${field} is not JSON`)
  }
}

export function fieldsOf(row: ImportRow, times: TimeReader) {
  const { user, model, environment, tenant } = row.cells
  const given = checked(row, rowFields, { segments: jsonCell(row, 'segments') }).segments
  const segments = {
    ...given,
    ...row.segments,
    ...(environment && { environment }),
    ...(tenant && { tenant }),
  }
  return {
    ...checked(row, rowFields, { userId: user, model, segments }),
    startedAt: times.read(row),
  }
}

function messagesOf(row: ImportRow, layout: ImportGroup['layout']): Message[] {
  const { question, answer, role, content, toolCallId } = row.cells
  const read = (messages: unknown) => checked(row, messageList, { messages }).messages
  if (layout === 'conversations') return read(jsonCell(row, 'messages') ?? [])
  if (layout === 'messages') {
    if (!row.cells.conversation) throw new RowFault(row, 'has no conversation id')
    if (!role) throw new RowFault(row, 'has no role')
    const calls = jsonCell(row, 'toolCalls')
    return read([{ role, content, tool_calls: calls, tool_call_id: toolCallId }])
  }
  if (!question) throw new RowFault(row, 'has no question')
  const asked: Message = { role: 'user', content: question }
  return answer ? [asked, { role: 'assistant', content: answer }] : [asked]
}

/** By position where the rows have one, else by time, else as in the file. */
function inOrder(rows: ImportRow[], times: TimeReader): ImportRow[] {
  const ranked = rows.map((row) => ({
    row,
    position: Number(row.cells.position),
    time: Number(times.read(row)),
  }))
  // In a file that lists the newest first, rows of one time are reversed too.
  const hasPositions = ranked.every(({ position }) => Number.isFinite(position))
  const hasTimes = ranked.every(({ time }) => Number.isFinite(time))
  if (hasTimes && Number(ranked[0]?.time) > Number(ranked.at(-1)?.time)) ranked.reverse()
  if (hasTimes) ranked.sort((one, other) => one.time - other.time)
  if (hasPositions) ranked.sort((one, other) => one.position - other.position)
  return ranked.map(({ row }) => row)
}

function idOf(row: ImportRow, cell: string | undefined): string | undefined {
  if (cell && /^\d(?:\.\d+)?E\+\d+$/.test(cell)) {
    throw new RowFault(row, `a spreadsheet rounded the id ${cell}. Save its column as text`)
  }
  const id = checked(row, z.object({ id: optionalId }), { id: cell }).id
  return id && checked(row, conversationInput.pick({ id: true }), { id }).id
}

/** The row's feedback is left out, so that adding a vote to a file does not add a trace. */
function nameByContent(...content: unknown[]): string {
  return hash('sha256', JSON.stringify(content)).slice(0, 16)
}

export function readChat({ layout, rows }: ImportGroup, { times, thumbsScale }: Reading): Imported {
  const [first] = rows
  const { turnRows, furtherVotes } = splitVoters(rows)
  const parts = inOrder(turnRows, times).map((row) => {
    return { row, messages: messagesOf(row, layout), fields: fieldsOf(row, times) }
  })
  const conversationId = idOf(first, first.cells.conversation)
  const ids = parts.map(({ row, messages, fields }, index) => {
    const given = layout === 'messages' ? undefined : idOf(row, row.cells.id)
    const shared = layout === 'questions' ? undefined : conversationId
    const { startedAt, userId } = fields
    return given ?? shared ?? nameByContent(conversationId, index, messages, startedAt, userId)
  })
  const { system } = first.cells
  const prompt: Message[] = system ? [{ role: 'system', content: system }] : []
  const history = checked(first, messageList, {
    messages: jsonCell(first, 'history') ?? [],
  }).messages
  const messages = [...prompt, ...history, ...parts.flatMap((part) => part.messages)]
  const draft = draftFromConversation({ id: ids[0] ?? '', messages, userId: undefined })
  draft.turns.splice(0, history.filter(({ role }) => role === 'user').length)
  if (draft.turns.length === 0) throw new RowFault(first, 'has no user message')
  draft.conversationId = conversationId ?? draft.conversationId

  // Each row describes the turns that it opens, or else the turn that it continues.
  const imported: Imported = { draft, votes: [], scores: [] }
  const userId = parts.find(({ fields }) => fields.userId)?.fields.userId
  const tenant = parts.find(({ fields }) => fields.segments?.tenant)?.fields.segments?.tenant
  const replaced = new Set<TurnDraft>()
  let opened = 0
  for (const [index, { row, messages, fields }] of parts.entries()) {
    const count = messages.filter(({ role }) => role === 'user').length
    for (const turn of draft.turns.slice(opened, opened + count)) {
      Object.assign(turn, fields, { userId: fields.userId ?? userId })
      if (tenant) turn.segments = { tenant, ...turn.segments }
      if (row.cells.replaced) replaced.add(turn)
      if (layout === 'questions') turn.id = `${ids[index]}:1`
    }
    opened += count
    const turn = draft.turns[opened - 1]
    if (!turn) continue
    turn.model ??= fields.model
    turn.segments = { ...fields.segments, ...turn.segments }
    turn.steps.unshift(...retrievalOf(row))
    for (const one of [row, ...(furtherVotes.get(row) ?? [])]) {
      const { votes, scores } = readFeedback(one, turn.id, thumbsScale)
      imported.votes.push(...votes)
      imported.scores.push(...scores)
    }
  }
  dropFromHistory(draft, replaced)
  return imported
}
