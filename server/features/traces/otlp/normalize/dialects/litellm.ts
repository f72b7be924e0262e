import type { Message } from '../../../../../contract/messages.js'
import { readMessages } from '../../../messages/messages.js'
import { readToolCall } from '../../../messages/parts.js'
import { type Fields, nameOf } from '../../../messages/values.js'
import type { Span } from '../../span.js'
import { indexed, under } from '../flattened.js'
import type { Dialect, Reading } from '../reading.js'

/** The request's type is the name of the function that was called, with an `a` if it is async. */
const MODEL_CALL = /^a?(?:(?:text_)?completion|responses|anthropic_messages|generate_content\w*)$/

/** Only what LiteLLM writes differently from OpenLLMetry and OpenTelemetry GenAI. */
export const liteLlm: Dialect = {
  prefixes: ['llm.request.type'],
  userKeys: ['litellm.end_user.id', 'metadata.user_api_key_end_user_id'],
  metadataPrefixes: ['metadata.requester_metadata.'],
  metadataKeys: ['metadata.requester_metadata'],
  read,
}

function read({ attributes }: Span): Reading {
  if (!MODEL_CALL.test(nameOf(attributes['llm.request.type']) ?? '')) return {}
  return { kind: 'model', reply: readReply(attributes) }
}

/** Where the message lacks its tool calls, each stands at an index of `gen_ai.completion`. */
function readReply(attributes: Fields): Message[] | undefined {
  const reply = readMessages(attributes['gen_ai.output.messages'], 'assistant')
  if (!reply?.[0] || reply.some(({ toolCalls }) => toolCalls)) return reply
  const toolCalls = indexed(attributes, 'gen_ai.completion.')
    .map((completion) => readToolCall(under(completion, 'function_call.')))
    .filter(({ name }) => name)
  return toolCalls.length > 0 ? [{ ...reply[0], toolCalls }] : reply
}
