import type { Message } from '../../../../contract/messages.js'
import { answerIn, closingText, isResume, lastQuestion, questionIn } from './shapes/app-text.js'
import { readRequest } from './shapes/bodies.js'
import type { SpanNode } from './span-tree.js'
import { shownText } from '../../messages/streams/join-stream.js'
import { decoded, textOf } from '../../messages/values.js'

/** What the application itself was called with and returned. */
export interface AppExchange {
  input?: string
  output?: string
  question?: string
  answer?: string
  /** By `tellback.question` and `tellback.answer`, which nothing overrules. */
  questionIsSet: boolean
  answerIsSet: boolean
  resumed: boolean
  system?: string
  messages?: Message[]
}

export function appExchange(nodes: SpanNode[], calls: SpanNode[]): AppExchange {
  const readings = spansAroundAll(nodes, calls).map(({ reading }) => reading)
  const asked = readings.find(({ input, messages }) => input ?? messages)
  const answered = readings.find(({ output, reply }) => output ?? reply)
  const request = readRequest(asked?.input)
  const question = stated(nodes, 'tellback.question')
  const answer = shownText(stated(nodes, 'tellback.answer') ?? '') || undefined
  const resumed = isResume(asked?.input)
  const calledWith = lastQuestion(asked?.messages) ?? questionIn(asked?.input)
  return {
    input: asText(asked?.input ?? asked?.messages),
    output: asText(answered?.output ?? closingText(answered?.reply)),
    question: question ?? (resumed ? undefined : calledWith),
    answer: answer ?? closingText(answered?.reply) ?? answerIn(answered?.output),
    questionIsSet: question !== undefined,
    answerIsSet: answer !== undefined,
    resumed,
    system: asked?.system ?? request.system,
    messages: asked?.messages ?? request.messages,
  }
}

function stated(nodes: SpanNode[], attribute: string): string | undefined {
  return nodes.map(({ span }) => textOf(span.attributes[attribute])).find((text) => text?.trim())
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
