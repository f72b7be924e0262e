import { decoded, type Fields, fieldsOf } from '../values.js'
import { FINISHED_IN_ERROR, joinSteps, pieceOf, type StreamFormat } from './stream-format.js'

const CALL_TYPES = ['tool-input-available', 'tool-input-error']
const OWN_TYPES = [...CALL_TYPES, 'text-start', 'start-step', 'reasoning-start']

/** `fullStream` has the same chunks, with the text under another name. */
function textIn({ type, delta, textDelta, text }: Fields, kind: string): string | undefined {
  const piece = delta ?? textDelta ?? text
  return type === `${kind}-delta` && typeof piece === 'string' ? piece : undefined
}

/** The AI SDK's UI message stream. */
export const uiMessages: StreamFormat = {
  knows(event) {
    const chunk = fieldsOf(event)
    return OWN_TYPES.includes(pieceOf(chunk.type)) || textIn(chunk, 'text') !== undefined
  },
  read(events) {
    const chunks = events.map(fieldsOf)
    const texts = ['']
    const calls = new Map<unknown, unknown>()
    let isFinished = false
    for (const chunk of chunks) {
      const { type, toolCallId } = chunk
      texts[texts.length - 1] += textIn(chunk, 'text') ?? ''
      if (type === 'start-step') texts.push('')
      if (CALL_TYPES.includes(pieceOf(type))) calls.set(toolCallId ?? calls.size, chunk)
      if (type === 'finish' || type === 'start-step') isFinished = type === 'finish'
    }
    const hasFailed = chunks.some(({ finishReason }) => finishReason === 'error')
    return {
      text: joinSteps(texts),
      reasoning: chunks.map((chunk) => textIn(chunk, 'reasoning') ?? '').join(''),
      calls: [...calls.values()],
      isFinished,
      isAborted: chunks.some(({ type }) => type === 'abort'),
      error: hasFailed ? FINISHED_IN_ERROR : undefined,
    }
  },
}

const DATA_LINE = /^([\da-k]):(["[{].*)$/s

function readDataLine(line: string) {
  const [, code, json] = DATA_LINE.exec(line.trimEnd()) ?? []
  const value = json && decoded(json)
  return value === json ? undefined : { code, value }
}

export const isDataStream = (body: string) =>
  readDataLine(body.split('\n', 1)[0] ?? '') !== undefined

/**
 * The data stream of AI SDK 3 and 4, a code and JSON on each line, as UI message chunks.
 * Undefined if a line is broken.
 */
export function dataStreamChunks(body: string): unknown[] | undefined {
  const lines = body.split('\n').filter((line) => line.trim() !== '')
  const parts = lines.flatMap((line) => readDataLine(line) ?? [])
  if (parts.length < lines.length) return undefined
  const chunks = parts.flatMap(({ code, value }): unknown[] => {
    const fields = Object(value) as object
    if (code === '0') return [{ type: 'text-delta', delta: value }]
    if (code === 'g') return [{ type: 'reasoning-delta', delta: value }]
    if (code === '3') return [{ type: 'error', errorText: value }]
    if (code === '9') return [{ ...fields, type: 'tool-input-available' }]
    if (code === 'f') return [{ type: 'start-step' }]
    if (code === 'e') return [{ ...fields, type: 'finish-step' }]
    if (code === 'd') return [{ ...fields, type: 'finish' }]
    return Array.isArray(value) ? value.map((data: unknown) => ({ type: 'data', data })) : []
  })
  // The oldest versions mark neither their steps nor their end.
  const marksSteps = parts.some(({ code }) => code === 'f' || code === 'e')
  return [{ type: 'start-step' }, ...chunks, ...(marksSteps ? [] : [{ type: 'finish' }])]
}
