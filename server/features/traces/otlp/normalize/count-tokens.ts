import type { Message } from '../../../../contract/messages.js'
import type { Tokens } from '../../../../contract/traces.js'
import { estimateMessage, estimateText, sumTokens, withEstimate } from '../../tokens.js'
import type { Reading } from './reading.js'
import type { SpanNode } from './span-tree.js'

const JSON_CHARACTERS_A_TOKEN = 5

const isCounted = ({ tokens }: Reading) => Boolean(tokens?.input && tokens.output)

/**
 * The sum over the model calls, as the spans around them repeat it. Where a call has no count, the
 * root's own total stands in, and failing that the call is given an estimate.
 */
export function countTokens(
  nodes: SpanNode[],
  calls: SpanNode[],
  abridged?: Map<string, number>,
): Tokens {
  const readings = calls.map(({ reading }) => reading)
  const counted = sumTokens(readings)
  if (readings.every(isCounted)) return counted
  const root = nodes.find(({ parent, reading }) => !parent && reading.kind === 'other')?.reading
  const own = root && isCounted(root) ? root.tokens : undefined
  if (own && (own.input ?? 0) > (counted.input ?? 0)) return own
  for (const { reading, span } of calls) {
    reading.tokens = withEstimate(reading.tokens, () =>
      estimate(reading, abridged?.get(span.spanId)),
    )
  }
  return sumTokens(readings)
}

function estimate({ system, tools, messages, reply }: Reading, unreadLength = 0) {
  const asked = sizeOf(messages) || Math.round(unreadLength / JSON_CHARACTERS_A_TOKEN)
  return { input: asked && asked + estimateText(system, tools), output: sizeOf(reply) }
}

/** Messages are empty where content capture was off. */
function sizeOf(messages: Message[] = []): number {
  return messages
    .filter(({ content, toolCalls }) => content || toolCalls?.some((call) => call.arguments))
    .reduce((sum, message) => sum + estimateMessage(message), 0)
}
