import type { Message } from '../../../../../contract/messages.js'
import type { LogRecord, Span } from '../../span.js'
import { under } from '../flattened.js'
import type { Dialect, Reading } from '../reading.js'
import { readMessage } from '../../../messages/messages.js'
import {
  decoded,
  type Fields,
  fieldsOf,
  fill,
  isFields,
  nameOf,
  numberOf,
} from '../../../messages/values.js'
import { readGenAi } from './gen-ai.js'

type Event = Pick<LogRecord, 'name' | 'attributes'> & { body?: unknown }

const CHOICE = 'gen_ai.choice'
const ROLES = new Map<unknown, Message['role']>([
  ['gen_ai.system.message', 'system'],
  ['gen_ai.user.message', 'user'],
  ['gen_ai.assistant.message', 'assistant'],
  ['gen_ai.tool.message', 'tool'],
])
const WITH_ATTRIBUTES = new Set<unknown>([
  'gen_ai.content.prompt',
  'gen_ai.content.completion',
  'gen_ai.client.inference.operation.details',
])

/** Content in span events or in log records, which share their names. */
export const genAiEvents: Dialect = { read }

export function holdsContent({ name }: Event): boolean {
  return name === CHOICE || ROLES.has(name) || WITH_ATTRIBUTES.has(name)
}

function read(span: Span, logs: LogRecord[]): Reading {
  const onSpan = span.events.filter(holdsContent)
  const logged = logs.filter(holdsContent)
  const fromLogs = readEvents(logged)
  // The choice is logged last. Without it, the later messages may be in a request still to come.
  const isUnfinished = logged.some(({ name }) => ROLES.has(name)) && !fromLogs.reply
  const wasAnswered = 'gen_ai.response.finish_reasons' in span.attributes || span.name === ''
  if (isUnfinished && wasAnswered) fromLogs.lost = 'newest'
  return fill(readEvents(onSpan), fromLogs)
}

function readEvents(events: Event[]): Reading {
  const reading: Reading = {}
  for (const event of events) {
    const role = ROLES.get(event.name)
    if (role) {
      reading.messages ??= []
      for (const message of readMessage(payloadOf(event), role)) reading.messages.push(message)
    } else if (event.name === CHOICE) fill(reading, readChoice(payloadOf(event)))
    else fill(reading, readGenAi({ ...fieldsOf(event.body), ...event.attributes }))
  }
  return reading
}

function payloadOf({ body, attributes }: Event): Fields {
  const payload = decoded(body ?? attributes['gen_ai.event.content'])
  if (isFields(payload)) return payload
  return { ...attributes, content: payload ?? attributes.content }
}

function readChoice(choice: Fields): Reading {
  if (numberOf(choice.index)) return {}
  const given = decoded(choice.message ?? choice.content)
  const message = isFields(given) ? given : { content: given, ...under(choice, 'message.') }
  return {
    reply: readMessage({ tool_calls: choice.tool_calls, ...message }, 'assistant'),
    finishReason: nameOf(choice.finish_reason),
  }
}
