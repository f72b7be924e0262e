import type { Message } from '../../../../../contract/messages.js'
import { decoded, fieldsOf, listOf, textOf } from '../../../messages/values.js'
import type { SpanNode } from '../span-tree.js'
import { readRequest, readResponse } from './bodies.js'
import { isBrokenJson } from '../../../messages/messages.js'
import { shownText } from '../../../messages/streams/join-stream.js'
import { printedReply } from './printed.js'

const QUESTION_KEYS = [
  'question',
  'query',
  'input',
  'message',
  'user_input',
  'userInput',
  'user_message',
  'userMessage',
  'user_query',
  'query_str',
  'text',
]
const ANSWER_KEYS = [
  'answer',
  'output',
  'response',
  'reply',
  'text',
  'content',
  'final_output',
  'raw',
]
const PRINTED_OBJECT = /^(?:\[?\{'|\[?[A-Z]\w+\(\w+=|<[\w. ]+ at 0x|\[object |(?:null|None)$)/

export function lastQuestion(messages: Message[] | undefined): string | undefined {
  return messages?.findLast(({ role }) => role === 'user')?.content || undefined
}

/** The question in what an application was called with. */
export function questionIn(input: unknown): string | undefined {
  const { args, kwargs, inputs } = fieldsOf(decoded(input))
  const given = [input, kwargs, inputs, ...listOf(args)]
  const [own, named, nested, ...positional] = given.map(
    (value) => lastQuestion(readRequest(value).messages) ?? textIn(value, QUESTION_KEYS),
  )
  // Beside a question, a function's other arguments are ids and options.
  const words = (text: string) => text.split(/\s+|(?=\p{Script=Han})/u).length
  const wordiest = positional.flatMap((text) => text ?? []).sort((a, b) => words(b) - words(a))
  return own ?? named ?? nested ?? wordiest[0]
}

/** Whether a LangGraph graph was called to go on after `interrupt()`. */
export function isResume(input: unknown): boolean {
  const value = decoded(input)
  const { input: inner = value } = fieldsOf(value)
  if (typeof inner === 'string') return /^Command\((?:[^]{0,500}, )?resume=/.test(inner)
  const command = fieldsOf(inner)
  const isCommand = 'goto' in command || command.lg_name === 'Command'
  return isCommand && command.resume !== undefined && command.resume !== null
}

export function replyText({ reading }: SpanNode): string | undefined {
  return reading.reply?.find(({ role, content }) => role === 'assistant' && content)?.content
}

/** The answer in what an application returned. */
export function answerIn(output: unknown): string | undefined {
  const { reply } = readResponse(output)
  const text = reply ? closingText(reply) : (printedReply(output) ?? textIn(output, ANSWER_KEYS))
  return (text && shownText(text)) || undefined
}

export function closingText(messages: Message[] | undefined): string | undefined {
  const last = messages?.at(-1)
  return (last?.role === 'assistant' && last.content) || undefined
}

function textIn(given: unknown, keys: string[]): string | undefined {
  if (isBrokenJson(given)) return undefined
  const value = decoded(given)
  const fields = fieldsOf(value)
  const text = [value, ...keys.map((key) => fields[key])].find((held) => typeof held === 'string')
  return text && !PRINTED_OBJECT.test(text) ? textOf(text) : undefined
}
