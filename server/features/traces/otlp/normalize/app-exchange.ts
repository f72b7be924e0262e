import type { Message } from '../../../../contract/messages.js'
import { answerIn, closingText, lastQuestion, questionIn } from './shapes/app-text.js'
import { readRequest } from './shapes/bodies.js'
import type { SpanNode } from './span-tree.js'
import { decoded, textOf } from '../../messages/values.js'

/** What the application itself was called with and returned. */
export interface AppExchange {
  input?: string
  output?: string
  question?: string
  answer?: string
  system?: string
  messages?: Message[]
}

export function appExchange(nodes: SpanNode[], calls: SpanNode[]): AppExchange {
  const readings = spansAroundAll(nodes, calls).map(({ reading }) => reading)
  const asked = readings.find(({ input, messages }) => input ?? messages)
  const answered = readings.find(({ output, reply }) => output ?? reply)
  const request = readRequest(asked?.input)
  return {
    input: asText(asked?.input ?? asked?.messages),
    output: asText(answered?.output ?? closingText(answered?.reply)),
    question: lastQuestion(asked?.messages) ?? questionIn(asked?.input),
    answer: closingText(answered?.reply) ?? answerIn(answered?.output),
    system: asked?.system ?? request.system,
    messages: asked?.messages ?? request.messages,
  }
}

/** Outermost first. A span around only some of the calls speaks for a step, not for the turn. */
function spansAroundAll(nodes: SpanNode[], calls: SpanNode[]): SpanNode[] {
  const work = calls.length > 0 ? calls : nodes.filter(({ reading }) => reading.kind !== 'other')
  const enclosed = new Map(work.map((node) => [node, 1]))
  for (const node of nodes.toReversed()) {
    if (!node.parent) continue
    enclosed.set(node.parent, (enclosed.get(node.parent) ?? 0) + (enclosed.get(node) ?? 0))
  }
  return nodes.filter((node) => {
    const { kind, isAside } = node.reading
    if (kind !== 'other' || isAside) return false
    if (calls.length === 0) return !node.parent && (!node.span.parentSpanId || nodes.length === 1)
    return enclosed.get(node) === work.length
  })
}

function asText(value: unknown): string | undefined {
  const held = decoded(value)
  return textOf(typeof held === 'string' ? held : value) || undefined
}
