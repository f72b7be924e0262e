import type { Message } from '../../../../../contract/messages.js'
import { decoded, fieldsOf, textOf } from '../../../messages/values.js'
import { readRequest, readResponse } from './bodies.js'
import { isBrokenJson } from '../../../messages/messages.js'
import { printedReply } from './printed.js'

const QUESTION_KEYS = ['question', 'query', 'input', 'message', 'user_input', 'userInput', 'text']
const ANSWER_KEYS = ['answer', 'output', 'response', 'reply', 'text', 'content', 'final_output']
const PRINTED_OBJECT = /^(?:\[?\{'|\[?[A-Z]\w+\(\w+=|<[\w. ]+ at 0x|\[object |(?:null|None)$)/

export function lastQuestion(messages: Message[] | undefined): string | undefined {
  return messages?.findLast(({ role }) => role === 'user')?.content || undefined
}

/** The question in what an application was called with. */
export function questionIn(input: unknown): string | undefined {
  return lastQuestion(readRequest(input).messages) ?? textIn(input, QUESTION_KEYS)
}

/** The answer in what an application returned. */
export function answerIn(output: unknown): string | undefined {
  const { reply } = readResponse(output)
  return reply ? closingText(reply) : (printedReply(output) ?? textIn(output, ANSWER_KEYS))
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
