import { splitReasoning, type ChatDraft } from '../traces/index.js'
import type { IncomingEvent } from './parse-events.js'

/** The widget's queue holds an event this long. An earlier time means a wrong clock. */
const OLDEST_MS = 7 * 86_400_000

/** Traces from the text that pages reported, for hosts with no tracing of their own. */
export function reportedTraces(events: IncomingEvent[], now: Date): ChatDraft[] {
  return events.flatMap(({ event }) => {
    if (event.type !== 'shown' && event.type !== 'leave') return []
    if (!event.answer && !event.question) return []
    const { traceId: id, conversationId, question = null, answer, at = 0 } = event
    const startedAt = at > now.getTime() - OLDEST_MS && at < now.getTime() ? new Date(at) : now
    const turn = {
      id,
      question,
      answer: splitReasoning(answer ?? '').content || null,
      startedAt,
      historyLength: 0,
      steps: [],
    }
    return { source: 'browser', conversationId, systemPrompt: null, chat: [], turns: [turn] }
  })
}
