import { isDeepStrictEqual } from 'node:util'
import type { Message } from '../../../../contract/messages.js'
import { decoded, fieldsOf, isFields, textOf } from '../../messages/values.js'
import type { Reading } from './reading.js'
import type { SpanNode } from './span-tree.js'

type ToolCall = NonNullable<Message['toolCalls']>[number]

const OUTPUT_TOOL = /^final_(?:result(?:_\w+)?|answer)$/
const MOST_COMPARED = 20

/**
 * Frameworks get a structured answer by offering a tool that nothing runs. This rewrites such a
 * call as the reply that it is. `output` is what the application returned.
 */
export function readStructuredAnswers(calls: SpanNode[], output: string | undefined): void {
  const recent = calls.slice(-MOST_COMPARED)
  for (const [at, { reading }] of recent.entries()) {
    const message = reading.reply?.at(-1)
    const final = message?.toolCalls?.find((call) => isOutput(call, output))
    if (!message || !final?.arguments) continue
    // A call that the model is shown again was refused, or was one stage of several.
    if (recent.slice(at + 1).some((later) => wasShown(final, later))) continue
    const others = message.toolCalls?.filter((call) => call !== final)
    const toolCalls = others?.length ? others : undefined
    reading.reply = reading.reply?.with(-1, { ...message, content: answerOf(final), toolCalls })
  }
}

/** Some frameworks give that tool a span, though it does nothing. */
export function isOutputToolSpan({ kind, name = '', output, error }: Reading): boolean {
  return kind === 'tool' && OUTPUT_TOOL.test(name) && output === undefined && !error
}

function isOutput(call: ToolCall, output: string | undefined): boolean {
  if (OUTPUT_TOOL.test(call.name)) return true
  const given = decoded(call.arguments)
  if (!isFields(given) || Object.keys(given).length === 0) return false
  const returned = decoded(output)
  const { structured_response, structuredResponse, parsed } = fieldsOf(returned)
  return isDeepStrictEqual(given, structured_response ?? structuredResponse ?? parsed ?? returned)
}

function wasShown({ id }: ToolCall, { reading }: SpanNode): boolean {
  return id !== undefined && Boolean(reading.messages?.some(({ toolCallId }) => toolCallId === id))
}

/** A tool takes an object, so an answer of another type is wrapped in one. */
function answerOf(call: ToolCall): string {
  const given = decoded(call.arguments)
  const fields = fieldsOf(given)
  const lone = Object.keys(fields).length === 1 ? (fields.response ?? fields.answer) : undefined
  return textOf(lone ?? given) ?? ''
}
