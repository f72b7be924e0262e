import * as z from 'zod'
import type { ToolCall } from '../../../../contract/cases.js'
import { parsedOrText, readToolCalls } from '../../../datasets/index.js'
import { brokeOff, joinSteps, reportedError, type StreamFormat } from './stream-format.js'

const uiChunk = z.looseObject({ type: z.string() })

const CALL_TYPES = ['tool-input-available', 'tool-input-error']
const OWN_TYPES = [...CALL_TYPES, 'text-start', 'start-step', 'reasoning-start']

function textIn({ type, delta }: z.infer<typeof uiChunk>): string | undefined {
  return type === 'text-delta' && typeof delta === 'string' ? delta : undefined
}

/** The AI SDK's UI message stream. */
export const uiMessages: StreamFormat = {
  knows(event) {
    const chunk = uiChunk.safeParse(event).data
    return chunk !== undefined && (OWN_TYPES.includes(chunk.type) || textIn(chunk) !== undefined)
  },
  read(events) {
    const texts = ['']
    const calls = new Map<unknown, ToolCall>()
    let isFinished = false
    for (const chunk of events.flatMap((event) => uiChunk.safeParse(event).data ?? [])) {
      const { type, toolCallId, finishReason } = chunk
      if (type === 'abort') throw brokeOff()
      if (finishReason === 'error') throw reportedError('its finish reason is "error".')
      texts[texts.length - 1] += textIn(chunk) ?? ''
      if (type === 'start-step') texts.push('')
      const [call] = (CALL_TYPES.includes(type) && readToolCalls([chunk])) || []
      if (call) calls.set(toolCallId ?? calls.size, call)
      if (type === 'finish' || type === 'start-step') isFinished = type === 'finish'
    }
    return { text: joinSteps(texts), toolCalls: [...calls.values()], isFinished }
  },
}

const DATA_LINE = /^([\da-k]):(["[{].*)$/s

function readDataLine(line: string) {
  const [, code, json] = DATA_LINE.exec(line.trimEnd()) ?? []
  const value = json && parsedOrText(json)
  return value === json ? undefined : { code, value }
}

export const isDataStream = (body: string) =>
  readDataLine(body.split('\n', 1)[0] ?? '') !== undefined

/** The data stream of AI SDK 3 and 4, a code and JSON on each line, as UI message chunks. */
export function dataStreamChunks(body: string): unknown[] {
  const lines = body.split('\n').filter((line) => line.trim() !== '')
  const parts = lines.map((line) => {
    const part = readDataLine(line)
    if (!part) throw brokeOff()
    return part
  })
  const chunks = parts.flatMap(({ code, value }): unknown[] => {
    const fields = Object(value) as object
    if (code === '0') return [{ type: 'text-delta', delta: value }]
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
