import * as z from 'zod'
import type { Reply } from '../../../contract/cases.js'
import type { ReplyPaths } from '../../../contract/targets.js'
import { jsonObjectIn, readToolCalls } from '../../datasets/index.js'
import {
  chatChunks,
  dataStreamChunks,
  DONE,
  eventOf,
  isDataStream,
  isReasoningEvent,
  responseEvents,
  serverSentEvents,
  type StreamEvent,
  uiMessages,
} from '../../traces/index.js'
import { TargetError } from './call-target.js'
import { valueAt } from './read-reply.js'

const FORMATS = [chatChunks, responseEvents, uiMessages]

const UNKNOWN =
  'The reply is an event stream of an unknown kind. Set answerPath to where the text is in each event, such as delta.text, or to . if each event is plain text.'

const brokeOff = () => new TargetError('The stream broke off before its end.', {})

function reportedError(said: unknown): TargetError {
  const text = typeof said === 'string' ? said : JSON.stringify(said)
  return new TargetError(`The stream reported an error: ${text}`, {})
}

function wholeEvents(body: string): StreamEvent[] {
  const events = serverSentEvents(body)
  const last = events.at(-1)?.data
  if (typeof last === 'string' && last !== DONE && !/[\r\n]$/.test(body)) throw brokeOff()
  return events
}

/** Undefined if the reply is no stream. Apps often send one under another content type. */
export function eventsIn(body: string, contentType: string): StreamEvent[] | undefined {
  if (isDataStream(body)) {
    const chunks = dataStreamChunks(body)
    if (!chunks) throw brokeOff()
    return chunks.map((data) => ({ data }))
  }
  if (contentType.includes('event-stream') || /^(?:event:.*\r?\n)?data: ?\{/.test(body)) {
    return wholeEvents(body)
  }
  // JSON lines, as `toReadableStream` of the openai package writes.
  const lines = body.split('\n').filter((line) => line.trim() !== '')
  if (lines.length < 2 || !jsonObjectIn(lines[0] ?? '')) return undefined
  if (!jsonObjectIn(lines.at(-1) ?? '')) throw brokeOff()
  return lines.map((line) => eventOf(line))
}

const anyEvent = z.looseObject({}).catch({})

function refuseError({ name, data }: StreamEvent): void {
  const { type, event, error, errorText, message } = anyEvent.parse(data)
  if (!error && ![name, type, event].includes('error')) return
  throw reportedError(errorText ?? valueAt(error, 'message') ?? message ?? (error || data))
}

function readByPaths(events: StreamEvent[], { answerPath, toolCallsPath }: ReplyPaths) {
  const spoken = events.filter((event) => event.data !== DONE && !isReasoningEvent(event))
  const valuesAt = (path?: string) =>
    path ? spoken.map(({ data }) => valueAt(data, path)).filter((value) => value != null) : []
  const toolCalls = valuesAt(toolCallsPath).flatMap((value) => {
    const calls = readToolCalls([value].flat())
    if (!calls) throw new TargetError(`${toolCallsPath} is not a list of tool calls.`)
    return calls
  })
  return { pieces: valuesAt(answerPath).filter((value) => typeof value === 'string'), toolCalls }
}

export function readStream(events: StreamEvent[], paths: ReplyPaths): Reply {
  if (events.length === 0) throw brokeOff()
  events.forEach(refuseError)
  const sent = events.map(({ data }) => data)
  const known = FORMATS.find(({ knows }) => sent.some(knows))?.read(sent)
  if (known?.isAborted) throw brokeOff()
  if (known?.error) throw reportedError(known.error)
  if (known && !known.isFinished && sent.at(-1) !== DONE) throw brokeOff()
  if (!known && !paths.answerPath) throw new TargetError(UNKNOWN)

  const knownCalls = known?.calls.flatMap((call) => readToolCalls([call]) ?? []) ?? []
  // A known stream may carry its answer or its calls in events of the app's own.
  const { pieces, toolCalls } = readByPaths(events, {
    answerPath: known?.text ? undefined : paths.answerPath,
    toolCallsPath: knownCalls.length > 0 ? undefined : paths.toolCallsPath,
  })
  if (!known && pieces.length === 0 && toolCalls.length === 0) {
    throw new TargetError(`No event of the stream has text at ${paths.answerPath}.`)
  }
  return {
    text: known?.text || pieces.join(''),
    toolCalls: [...knownCalls, ...toolCalls],
  }
}
