import type { Signal } from '../../../contract/signals.js'
import { CODE_SPAN } from '../../../platform/text/code-span.js'
import { nextMessage, type SignalledTrace } from '../../signals/index.js'

/** Meaning is near the start of a message, and this bounds the work for each trace. */
const READ_LENGTH = 400

/** All that ranking knows about one answer. */
export interface Observation {
  signals: Pick<Signal, 'kind' | 'verified'>[]
  hasTrace: boolean
  segments: Record<string, string>
  answer: string
  next: string
}

export function opening(text: string | null | undefined): string {
  const start = (text ?? '').slice(0, READ_LENGTH)
  return start.replace(CODE_SPAN, ' ').normalize('NFKC').toLowerCase().replaceAll('’', "'").trim()
}

export function observe(
  turn: SignalledTrace['turn'],
  signals: Observation['signals'],
  mutedKinds: string[],
): Observation {
  const { trace } = turn
  // A request that called no model is queued only by feedback.
  const answered = trace?.hasModelStep && trace.answer
  return {
    signals: signals.filter(({ kind }) => !mutedKinds.includes(kind)),
    hasTrace: trace !== null,
    segments: trace?.segments ?? {},
    answer: answered ? opening(trace.answer) : '',
    next: answered ? opening(nextMessage(turn)?.text) : '',
  }
}
