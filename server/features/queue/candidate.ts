import type { SignalledTrace } from '../signals/index.js'
import { fingerprintOf, type Fingerprint } from './fingerprint.js'
import { observe, type Observation } from './learning/observation.js'
import { filterTest } from './queue-filter.js'
import type { QueueRule } from './saved-queues.js'

/** All that ranking needs of a trace. It holds no text, and no model or ranking setting changes it. */
export interface Candidate {
  traceKey: string
  projectId: number
  traceId: string
  environment: string
  occurredAt: number
  conversationKey: string | null
  sourceKey: string | null
  observation: Observation
  fingerprint: Fingerprint | null
  /** The saved queues whose filters it meets, leaving their signals aside. */
  fittingQueues: number[]
}

export function candidateOf(signalled: SignalledTrace, queues: QueueRule[]): Candidate {
  const { traceKey, projectId, traceId, environment, occurredAt, turn, signals } = signalled
  const question = turn.trace?.question ?? ''
  const answer = turn.trace?.answer ?? ''
  const meets = filterTest({ question, answer, segments: turn.trace?.segments ?? {} })
  return {
    traceKey,
    projectId,
    traceId,
    environment,
    occurredAt,
    conversationKey: turn.trace?.conversationKey ?? null,
    sourceKey: unverifiedSource(signalled),
    observation: observe(turn, signals),
    fingerprint: fingerprintOf(question, answer, environment),
    fittingQueues: queues.filter(({ filter }) => meets(filter)).map(({ id }) => id),
  }
}

/** The address that an item rests on, if no backend vouches for any of its evidence. */
function unverifiedSource({ signals, turn }: SignalledTrace): string | null {
  const vouched =
    signals.length > 0 ? signals.some(({ verified }) => verified) : turn.trace?.verified
  const hash = turn.events.find(({ addressHash }) => addressHash)?.addressHash
  return hash && !vouched ? `00000000-0000-0000-${hash.slice(0, 4)}-${hash.slice(4)}` : null
}
