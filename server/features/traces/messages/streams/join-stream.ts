import type { Message } from '../../../../contract/messages.js'
import { readMessage } from '../messages.js'
import { readToolCall } from '../parts.js'
import { splitReasoning } from '../reasoning.js'
import { decoded, fieldsOf } from '../values.js'
import { dataStreamChunks, isDataStream, uiMessages } from './ai-sdk.js'
import { blockEvents } from './block-events.js'
import { chatChunks } from './chat-chunks.js'
import { eventOf, serverSentEvents, type StreamEvent } from './events.js'
import { messageChunks } from './message-chunks.js'
import { joinOwnEvents } from './own-events.js'
import { responseEvents } from './response-events.js'
import type { Joined } from './stream-format.js'

const FORMATS = [chatChunks, responseEvents, uiMessages, blockEvents, messageChunks]
const JSON_LINES = /^\{.*\}\r?\n\{/
const FIRST_FRAME = /^\s*(?:(?:event|id|retry)?:.*\r?\n+){0,8}data:/
const FRAME_LINE = /^(?:(?:data|event|id|retry)?:|\s*$)/
/** A token often starts or ends with a space, which the items of a real list do not. */
const TOKEN = /^\s|\s$|^$|^[，。！？、]$/

/** The message that a stream's chunks or raw frames add up to. Undefined if it is no stream. */
export function joinStream(value: unknown): Message | undefined {
  // One JSON object is never a stream, so it need not be parsed.
  const isOneObject = typeof value === 'string' && value.startsWith('{') && !JSON_LINES.test(value)
  const joined = isOneObject ? undefined : join(decoded(value))
  if (!joined) return undefined
  const { text: content, reasoning, calls } = joined
  const toolCalls = calls.filter((call) => readToolCall(call).name)
  if (!content && !reasoning && toolCalls.length === 0) return undefined
  return readMessage({ content, reasoning, toolCalls }, 'assistant')[0]
}

/** What the user saw of a text that may be raw frames, or open with reasoning. */
export function shownText(text: string): string {
  return (joinStream(text) ?? splitReasoning(text)).content
}

function join(value: unknown): Joined | undefined {
  if (typeof value === 'string') return joinText(value)
  if (!Array.isArray(value)) return undefined
  if (value.every((piece) => typeof piece === 'string')) {
    const text = value.join('')
    const areTokens = value.length > 1 && value.some((piece) => TOKEN.test(piece))
    const whole = { text, reasoning: '', calls: [], isFinished: true }
    return joinText(text) ?? (areTokens ? whole : undefined)
  }
  const events = value.map((data: unknown) => ({ data }))
  // One whole response in a list is no stream.
  if (value.length === 1 && messageChunks.knows(value[0])) return undefined
  return joinKnown(events) ?? (value.some(isOwnChunk) ? joinOwnEvents(events) : undefined)
}

function joinText(text: string): Joined | undefined {
  if (isDataStream(text)) {
    const chunks = dataStreamChunks(text)
    return chunks && uiMessages.read(chunks)
  }
  if (JSON_LINES.test(text)) return joinKnown(text.split('\n').map((line) => eventOf(line)))
  if (!FIRST_FRAME.test(text) || !text.split('\n').every((line) => FRAME_LINE.test(line))) {
    return undefined
  }
  const events = serverSentEvents(text.trimStart())
  // One line that starts with "data:" can be an ordinary answer.
  const isStream = events.length > 1 || text.endsWith('\n\n')
  return joinKnown(events) ?? (isStream ? joinOwnEvents(events) : undefined)
}

function joinKnown(events: StreamEvent[]): Joined | undefined {
  const sent = events.map(({ data }) => data)
  return FORMATS.find(({ knows }) => sent.some(knows))?.read(sent)
}

function isOwnChunk(chunk: unknown): boolean {
  const { delta, token } = fieldsOf(chunk)
  return typeof (delta ?? token) === 'string'
}
