import type { DetectionSettings, Evidence, SignalKind } from '../../contract/signals.js'
import type { Score, Step, TraceDetails } from '../../contract/traces.js'
import { eventsOfType, type StoredEvent } from '../events/index.js'

export interface TurnTrace {
  key: string
  projectId: number
  id: string
  environment: string
  verified: boolean
  /** Epoch milliseconds, or 0 when the sender gave no start. */
  startedAt: number
  occurredAt: number
  latencyMs: number | null
  model: string | null
  question: string | null
  answer: string | null
  steps: Step[]
  expired: boolean
  segments: Record<string, string>
  conversationKey: string | null
  finishReason: string | null
  /** Without the bulky fields, which no detector reads. */
  details: Omit<TraceDetails, 'tools' | 'rootInput' | 'rootOutput' | 'prompt' | 'reasoning'>
  hasModelStep: boolean
  /** Stands for all that came before the question. Null when nothing did. */
  historyKey: string | null
  historyLength: number
}

export type TurnScore = Omit<Score, 'comment'>

/** One answer with all that is known around it. Its trace may not have arrived. */
export interface Turn {
  key: string
  trace: TurnTrace | null
  events: StoredEvent[]
  scores: TurnScore[]
  previous: TurnTrace | null
  next: TurnTrace | null
}

export interface Circumstances {
  now: number
  abandonGraceMs: number
  settings: DetectionSettings
}

export interface Finding {
  verified: boolean
  evidence: Evidence
  /** It holds only if nothing else has happened by this time. */
  notBefore?: number
}

export type Detector = (turn: Turn, circumstances: Circumstances) => Finding | null
export type Detectors = Record<SignalKind, Detector>

export interface NextMessage {
  text: string
  verified: boolean
  eventId?: string
  afterMs?: number
}

/** Whether the second trace goes on with a turn that paused, as for a person's approval. */
function resumes(first: TurnTrace | null, second: TurnTrace): boolean {
  if (!first || first.question !== second.question) return false
  if (second.details.resumed) return true
  const last = first.steps.findLast(({ kind }) => kind === 'tool')
  const waits = first.answer === null && last?.callId && last.output === undefined && !last.error
  return Boolean(waits) && second.steps.some(({ callId }) => callId === last?.callId)
}

/** An empty history proves nothing: many hosts never send one. */
export function isSameRequest(first: TurnTrace, second: TurnTrace): boolean {
  if (!first.question || !first.historyKey || resumes(first, second)) return false
  return first.historyKey === second.historyKey && first.question === second.question
}

/** Whether the next trace is another answer to this trace's question. */
export function isRegenerated({ trace, next, events }: Turn): boolean {
  if (!trace || !next || trace.question !== next.question) return false
  if (trace.details.regenerated) return true
  return isSameRequest(trace, next) || events.some(({ type }) => type === 'regenerate')
}

/** What the user wrote next. The following trace and the widget may both report it; it is one. */
export function nextMessage(turn: Turn): NextMessage | null {
  const { trace, next, events } = turn
  const [sent] = eventsOfType(events, 'message')
  // A regenerated or resumed answer repeats the question, which the user did not write again.
  if (next?.question && !isRegenerated(turn) && !resumes(trace, next)) {
    const timed = trace?.startedAt && next.startedAt > trace.startedAt
    const gap = timed ? next.startedAt - trace.startedAt - (trace.latencyMs ?? 0) : undefined
    const afterMs = sent?.afterMs ?? (gap && Math.max(gap, 0))
    return { text: next.question, verified: next.verified || Boolean(sent?.verified), afterMs }
  }
  if (!sent?.text) return null
  return { text: sent.text, verified: sent.verified, eventId: sent.id, afterMs: sent.afterMs }
}

/** A finding from the words of the user's next message. */
export function aboutNextMessage(
  turn: Turn,
  read: (text: string) => Evidence | null,
): Finding | null {
  const next = nextMessage(turn)
  const evidence = next && read(next.text)
  if (!evidence) return null
  const { verified, eventId, afterMs } = next
  return { verified, evidence: { ...evidence, eventId, afterMs } }
}
