import { hash } from 'node:crypto'
import * as z from 'zod'
import { optionalId } from '../../../contract/common.js'
import type { ImportBatch, ImportGroup, ImportRow } from '../../../contract/import.js'
import type { Message } from '../../../contract/messages.js'
import { conversationInput, type ScoreInput } from '../../../contract/traces.js'
import { draftFromConversation, type ChatDraft, type TurnDraft } from '../draft.js'
import { retrievalOf } from './contexts.js'
import { readInstructions } from '../messages/messages.js'
import { MessageFault, readSentMessages } from '../messages/sent.js'
import { decoded } from '../messages/values.js'
import { readOutput } from '../sent-exchange.js'
import { plainName } from './file/columns.js'
import { pythonAsJson } from './python-list.js'
import { checked, RowFault } from './row-fault.js'
import { dropFromHistory, markRegenerated } from './replaced-turns.js'
import { readFeedback, splitVoters, type ImportedVote } from './thumbs.js'
import type { TimeReader } from './times.js'

export interface Imported {
  draft?: ChatDraft
  votes: ImportedVote[]
  scores: ScoreInput[]
  /** The line on which each turn starts. */
  lines?: number[]
}

export interface Reading {
  times: TimeReader
  thumbsScale: ImportBatch['thumbsScale']
}

const CONTENT_BLOCKS =
  /^\[\s*\{[^[]*?"type"\s*:\s*"(?:(?:input_|output_)?text|thinking|tool[_-]\w+|image\w*)"/

const rowFields = conversationInput.pick({ userId: true, model: true, segments: true })

function jsonCell(
  row: ImportRow,
  field: 'messages' | 'toolCalls' | 'segments' | 'history',
): unknown {
  const cell = row.cells[field]
  if (!cell || cell === 'null') return undefined
  const json = pythonAsJson(cell)
  const value = decoded(json)
  if (value === json) throw new RowFault(row, `${field} is not JSON, or is nested too deeply`)
  return value
}

function readRowMessages(row: ImportRow, messages: unknown): Message[] {
  try {
    return readSentMessages(messages, 'user', 'messages')
  } catch (error) {
    throw error instanceof MessageFault ? new RowFault(row, error.message) : error
  }
}

/** A cell of content blocks, which a user's own JSON is not. */
function contentIn(cell: string | undefined): unknown {
  return cell && CONTENT_BLOCKS.test(cell) ? decoded(cell) : cell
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
  const { question, answer, role, content, reasoning, toolCallId } = row.cells
  const read = (messages: unknown) => readRowMessages(row, messages)
  if (layout === 'conversations') return read(jsonCell(row, 'messages') ?? [])
  if (layout === 'messages') {
    if (!row.cells.conversation) throw new RowFault(row, 'has no conversation id')
    if (!role) throw new RowFault(row, 'has no role')
    const calls = jsonCell(row, 'toolCalls')
    return read([
      {
        role: plainName(role),
        content: contentIn(content),
        reasoning,
        tool_calls: calls,
        tool_call_id: toolCallId,
      },
    ])
  }
  if (!question) throw new RowFault(row, 'has no question')
  const asked: Message = { role: 'user', content: question }
  return answer ? [asked, ...(readOutput(answer, 'answer').reply ?? [])] : [asked]
}

/** Anthropic, Gemini and Bedrock give a system prompt as blocks. */
function readPrompt(cell: string | undefined): string | undefined {
  return cell && /^(?:\[\s*\{\s*"(?:type|text)"|\{\s*"(?:parts|role)")/.test(cell)
    ? readInstructions(cell)
    : cell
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
  const used = new Set<string>()
  const ids = parts.map(({ row, messages, fields }, index) => {
    const given = layout === 'messages' ? undefined : idOf(row, row.cells.id)
    const shared = layout === 'questions' ? undefined : conversationId
    const { startedAt, userId } = fields
    const own = given && !used.has(given) ? given : undefined
    if (given) used.add(given)
    return own ?? shared ?? nameByContent(conversationId, index, messages, startedAt, userId)
  })
  const system = readPrompt(first.cells.system)
  const prompt: Message[] = system ? [{ role: 'system', content: system }] : []
  const history = readRowMessages(first, jsonCell(first, 'history') ?? [])
  const messages = [...prompt, ...history, ...parts.flatMap((part) => part.messages)]
  const draft = draftFromConversation({
    id: ids[0] ?? '',
    messages,
    tools: first.cells.tools,
    userId: undefined,
  })
  draft.turns.splice(0, history.filter(({ role }) => role === 'user').length)
  if (draft.turns.length === 0) throw new RowFault(first, 'has no user message')
  draft.conversationId = conversationId ?? draft.conversationId

  // Each row describes the turns that it opens, or else the turn that it continues.
  const lines: number[] = []
  const imported: Imported = { draft, votes: [], scores: [], lines }
  const userId = parts.find(({ fields }) => fields.userId)?.fields.userId
  const tenant = parts.find(({ fields }) => fields.segments?.tenant)?.fields.segments?.tenant
  const replaced = new Set<TurnDraft>()
  let opened = 0
  for (const [index, { row, messages, fields }] of parts.entries()) {
    const count = messages.filter(({ role }) => role === 'user').length
    for (const turn of draft.turns.slice(opened, opened + count)) {
      Object.assign(turn, fields, { userId: fields.userId ?? userId })
      if (tenant) turn.segments = { tenant, ...turn.segments }
      lines.push(row.line)
      if (row.cells.replaced) replaced.add(turn)
      if (layout === 'questions') turn.id = `${ids[index]}:1`
    }
    opened += count
    const turn = draft.turns[Math.max(opened - 1, 0)]
    // A thumb on what was said before the first question is no vote on its answer.
    const own = opened > 0 ? row : { ...row, cells: { ...row.cells, voter: 'greeting' } }
    if (!turn) continue
    turn.model ??= fields.model
    turn.segments = { ...fields.segments, ...turn.segments }
    turn.steps.unshift(...retrievalOf(row))
    for (const one of [own, ...(furtherVotes.get(row) ?? [])]) {
      const { votes, scores } = readFeedback(one, turn.id, thumbsScale)
      imported.votes.push(...votes)
      imported.scores.push(...scores)
    }
  }
  dropFromHistory(draft, replaced)
  if (replaced.size > 0) markRegenerated(draft)
  return imported
}
