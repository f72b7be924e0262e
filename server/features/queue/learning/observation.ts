import type { Signal } from '../../../contract/signals.js'
import { CODE_SPAN } from '../../../platform/text/code-span.js'
import { nextMessage, type SignalledTrace } from '../../signals/index.js'
import { findCues } from './cues.js'
import { wordsOf } from './features.js'

/** Meaning is near the start of a message, and this bounds the work for each trace. */
const READ_LENGTH = 400

/** A message as hashed words: its count of tokens, and a bucket for each distinct term. */
export interface Words {
  tokens: number
  buckets: number[]
}

/** All that ranking knows about one answer. */
export interface Observation {
  signals: Pick<Signal, 'kind' | 'verified'>[]
  hasTrace: boolean
  segments: Record<string, string>
  hasAnswer: boolean
  cues: string[]
  answer: Words
  next: Words
}

export function opening(text: string | null | undefined): string {
  const start = (text ?? '').slice(0, READ_LENGTH)
  return start.replace(CODE_SPAN, ' ').normalize('NFKC').toLowerCase().replaceAll('’', "'").trim()
}

export function observe(
  turn: SignalledTrace['turn'],
  signals: Observation['signals'],
): Observation {
  const { trace } = turn
  // A request that called no model is queued only by feedback.
  const answered = trace?.hasModelStep && trace.answer
  const answer = answered ? opening(trace.answer) : ''
  const next = answered ? opening(nextMessage(turn)?.text) : ''
  return {
    signals: signals.map(({ kind, verified }) => ({ kind, verified })),
    hasTrace: trace !== null,
    segments: trace?.segments ?? {},
    hasAnswer: answer !== '',
    cues: findCues({ answer, next }),
    answer: wordsOf('answer', answer),
    next: wordsOf('next', next),
  }
}

export function withoutKinds(observation: Observation, kinds: string[]): Observation {
  return {
    ...observation,
    signals: observation.signals.filter(({ kind }) => !kinds.includes(kind)),
  }
}
