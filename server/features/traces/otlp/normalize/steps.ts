import type { Message } from '../../../../contract/messages.js'
import type { Step } from '../../../../contract/traces.js'
import { readReply } from '../../turns.js'
import { replyText } from './shapes/app-text.js'
import { agentsOf } from './agents.js'
import { pairTools } from './pair-tools.js'
import { resultText } from '../../messages/parts.js'
import type { SpanNode } from './span-tree.js'
import { nameOf, textOf, withoutUnknowns } from '../../messages/values.js'

const MOST_STEPS = 2000

interface Turn {
  startMs: number
  answering?: SpanNode
  answer: string | null
  sinceQuestion: Message[]
}

/** One step a span, and one for each tool call that only the messages tell of. */
export function buildSteps(nodes: SpanNode[], turn: Turn): { steps: Step[]; isCut: boolean } {
  const steps = new Map<SpanNode | undefined, Step>()
  const agents = agentsOf(nodes)
  for (const node of nodes) {
    const depth = (steps.get(node.parent)?.depth ?? -1) + 1
    steps.set(node, {
      ...contentOf(node, turn),
      ...timingOf(node, turn),
      depth,
      agent: agents.get(node),
    })
  }
  const answering = steps.get(turn.answering)
  const asked = new Map(nodes.map((node) => [node, toolsAskedBy(node)]))
  const allAsked = [...asked.values()].flat()
  const told = pairTools(allAsked, toolsIn(turn.sinceQuestion))
  const spanned = [...steps.values()].filter(({ kind }) => kind === 'tool')
  const rebuilt = new Set(pairTools(spanned, [...told, ...allAsked]))
  const nextStarts = startsOfNextCalls(nodes, steps)

  const placed = (tools: Step[], startMs?: number, depth?: number) =>
    tools.filter((tool) => rebuilt.has(tool)).map((tool) => ({ ...tool, startMs, depth }))
  const all = nodes.flatMap((node) => {
    const step = steps.get(node)
    if (!step) return []
    const { startMs = 0, durationMs = 0, depth } = step
    const endMs = Math.min(rounded(startMs + durationMs), nextStarts.get(node) ?? Infinity)
    const before = step === answering ? placed(told, startMs, depth) : []
    return [...before, step, ...placed(asked.get(node) ?? [], Math.max(startMs, endMs), depth)]
  })
  const kept = all.length > MOST_STEPS ? all.filter(({ kind }) => kind !== 'other') : all
  kept.sort((one, other) => (one.startMs ?? 0) - (other.startMs ?? 0))
  // The middle goes, as the end leads to the answer.
  const cut = kept.splice(MOST_STEPS / 2, Math.max(0, kept.length - MOST_STEPS))
  return { steps: kept.map(withoutUnknowns), isCut: cut.length > 0 }
}

function contentOf(node: SpanNode, turn: Turn): Step {
  const { kind = 'other', error, ...reading } = node.reading
  const step: Step = { kind, name: reading.name ?? nameOf(node.span.name) ?? '', error }
  if (kind === 'other') return step
  if (kind === 'model') {
    const said = replyText(node)
    const output = node === turn.answering && said === turn.answer ? undefined : said
    const { servedModel, requestedModel, tokens, finishReason } = reading
    return { ...step, output, model: servedModel ?? requestedModel, tokens, finishReason }
  }
  const { documents, callId } = reading
  const output = documents ? undefined : resultText(reading.output)
  return { ...step, input: textOf(reading.input), output, callId, documents }
}

function timingOf({ span }: SpanNode, turn: Turn) {
  return {
    spanId: span.spanId || undefined,
    startMs: rounded(span.startMs - turn.startMs),
    durationMs: rounded(span.endMs - span.startMs),
  }
}

function rounded(milliseconds: number): number {
  return Math.max(0, Math.round(milliseconds * 100) / 100)
}

/** Starts are often cut to a millisecond, so a call can seem to end after the next began. */
function startsOfNextCalls(nodes: SpanNode[], steps: Map<SpanNode | undefined, Step>) {
  const calls = nodes.filter(({ reading }) => reading.kind === 'model')
  return new Map(calls.map((call, index) => [call, steps.get(calls[index + 1])?.startMs]))
}

function toolsAskedBy({ reading }: SpanNode): Step[] {
  return reading.kind === 'model' ? toolsIn(reading.reply ?? []) : []
}

/** Empty text here means that content capture was off. */
function toolsIn(messages: Message[]): Step[] {
  return readReply(messages)
    .steps.filter(({ kind }) => kind === 'tool')
    .map((step) => ({ ...step, input: step.input || undefined, output: step.output || undefined }))
}
