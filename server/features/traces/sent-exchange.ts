import type { Message } from '../../contract/messages.js'
import { plainMessage, readMessage } from './messages/messages.js'
import { MessageFault, readSentMessages } from './messages/sent.js'
import { joinStream } from './messages/streams/join-stream.js'
import { fieldsOf, isFields } from './messages/values.js'
import type { Reading } from './otlp/normalize/reading.js'
import { readRequest, readResponse } from './otlp/normalize/shapes/bodies.js'

/** A trace's `input`: the question, messages, or the request that was sent to a model. */
export function readInput(input: string | object, place: string): Reading {
  if (typeof input === 'string') return { messages: [{ role: 'user', content: input }] }
  if (Array.isArray(input)) return { messages: readSentMessages(input, 'user', place) }
  const body = fieldsOf(input)
  const key = ['messages', 'contents', 'input', 'prompt'].find((name) => body[name] !== undefined)
  if (key && typeof body[key] !== 'string') readSentMessages(body[key], 'user', `${place}.${key}`)
  const request = readRequest(body)
  if (request.messages) return request
  throw new MessageFault(`${place}: must be text, a list of messages or a request that holds them`)
}

/** A trace's `output`: the answer, messages, content blocks, a model's response or its stream. */
export function readOutput(output: string | object | null, place: string): Reading {
  if (output === null) return {}
  if (joinStream(output)) return readResponse(output)
  if (typeof output === 'string') return { reply: plainMessage('assistant', output) }
  if (Array.isArray(output)) return { reply: readList(output, place) }
  const response = readResponse(output)
  // A response that a safety filter blocked says only why it ended.
  if (response.reply || (response.finishReason && response.tokens)) return response
  throw new MessageFault(
    `${place}: is not a message or a model's response. Send a structured answer as JSON text`,
  )
}

function readList(items: unknown[], place: string): Message[] {
  if (items.every((item) => typeof item === 'string')) {
    return readMessage({ content: items.join('') }, 'assistant')
  }
  const areBlocks = items.some((item) => isFields(item) && 'text' in item && !item.role)
  return areBlocks
    ? readMessage({ content: items }, 'assistant')
    : readSentMessages(items, 'assistant', place)
}
