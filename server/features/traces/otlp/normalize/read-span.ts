import type { LogRecord, Span } from '../span.js'
import { DIALECTS } from './dialects/index.js'
import type { Reading } from './reading.js'
import { readRequest, readResponse } from './shapes/bodies.js'
import { isControlFlow } from '../../messages/control-flow.js'
import { readDocuments } from '../../messages/documents.js'
import { isBrokenJson, plainMessage } from '../../messages/messages.js'
import { readTranscript } from './shapes/printed.js'
import { mergeTokens } from './shapes/usage.js'
import { decoded, fill, flagOf, nameOf, textOf } from '../../messages/values.js'
import { isOutputToolSpan } from './structured-answer.js'
import { readToolOutput } from './shapes/wrappers.js'

export function readSpan(span: Span, logs: LogRecord[]): Reading {
  const keys = Object.keys(span.attributes)
  const reading: Reading = {}
  for (const { prefixes, read } of DIALECTS) {
    const applies = prefixes?.some((prefix) => keys.some((key) => key.startsWith(prefix))) ?? true
    if (applies) mergeReadings(reading, read(span, logs))
  }
  reading.kind ??= looksLikeModelCall(reading) ? 'model' : 'other'
  reading.error ??= errorOf(span)
  if (reading.error && threwControlFlow(span, reading.error)) reading.error = undefined
  reading.compacted ??= flagOf(span.attributes['tellback.compacted'])
  reading.fallback ??= flagOf(span.attributes['tellback.fallback'])
  if (reading.kind === 'tool') {
    const { output, error } = readToolOutput(reading.output)
    reading.name ??= nameOf(span.name.replace(/^execute_tool /, ''))
    reading.output = output
    reading.error ??= error
  }
  if (isOutputToolSpan(reading)) reading.kind = 'other'
  if (reading.kind === 'retrieval') reading.documents ??= readDocuments(reading.output)
  if (reading.kind === 'model') {
    addRequest(reading, Boolean(span.droppedAttributes))
    addResponse(reading)
  }
  return reading
}

/** Gives `reading` what only `other` knows. */
export function mergeReadings(reading: Reading, other: Reading): void {
  if (reading.tokens && other.tokens) reading.tokens = mergeTokens(reading.tokens, other.tokens)
  if (reading.parameters) reading.parameters = { ...other.parameters, ...reading.parameters }
  fill(reading, other)
}

function looksLikeModelCall(reading: Reading): boolean {
  const { messages, indexedMessages, reply, requestedModel, servedModel } = reading
  return Boolean(messages ?? indexedMessages ?? reply ?? requestedModel ?? servedModel)
}

function errorOf({ error, events, attributes }: Span): string | undefined {
  if (error === undefined) return textOf(attributes['error.type'])
  const thrown = events.findLast(({ name }) => name === 'exception')?.attributes
  return textOf(error || thrown?.['exception.message'] || attributes['error.type'] || 'Error')
}

function threwControlFlow({ events, attributes }: Span, error: string): boolean {
  const thrown = events.findLast(({ name }) => name === 'exception')?.attributes
  return [error, thrown?.['exception.type'], attributes['error.type']].some(isControlFlow)
}

function addRequest(reading: Reading, hasDropped: boolean): void {
  const { messages: whole, ...request } = readRequest(reading.input)
  const spread = reading.indexedMessages
  mergeReadings(reading, request)
  if (reading.messages) return
  const wholeLength = (whole?.length ?? 0) + (request.system ? 1 : 0)
  if (whole && (hasDropped || wholeLength >= (spread?.length ?? 0))) {
    reading.messages = whole
    reading.lost = undefined
  } else if (spread) {
    reading.messages = spread
    if (!hasDropped) reading.lost = undefined
    else if (!isWholeFirstTurn(reading)) reading.lost ??= 'newest'
  } else if (isBrokenJson(reading.input) || (hasDropped && !reading.input)) reading.lost = 'newest'
  else {
    const prompt = decoded(reading.input)
    reading.messages = readTranscript(prompt) ?? plainMessage('user', prompt)
  }
}

/** Tools and the reply are written after the messages, so here the limit fell on something else. */
function isWholeFirstTurn({ messages = [], reply, tools }: Reading): boolean {
  const chat = messages.filter(({ role }) => role !== 'system')
  return chat.length === 1 && Boolean(reply ?? tools)
}

function addResponse(reading: Reading): void {
  const response = readResponse(reading.output)
  // A provider's own response has the ids of tool calls, and no limit cut it.
  const isEmpty = !reading.reply?.some(({ content, toolCalls }) => content || toolCalls)
  if (response.reply && (isEmpty || response.responseId)) reading.reply = response.reply
  mergeReadings(reading, response)
  const isBody = Boolean(response.responseId ?? response.tokens) || isBrokenJson(reading.output)
  if (!isBody) reading.reply ??= plainMessage('assistant', textOf(decoded(reading.output)))
}
