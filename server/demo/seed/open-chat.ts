import type { EventInput } from '../../contract/events.js'
import type { LabelInput } from '../../contract/labels.js'
import type { ScoreInput, TraceInput } from '../../contract/traces.js'
import type { Random } from '../../platform/random.js'
import { fill, replyOn, SCRIPTS, type Language, type Reply, type Turn } from '../assistant.js'
import { TOPICS, type CategoryName } from '../script/topics.js'

const TENANTS = ['fernhollow', 'fernhollow', 'fernhollow', 'fernhollow-outlet', 'fernhollow-kids']
const ROUTES = ['/help', '/help', '/orders', '/product']
const JUDGED_SHARE = 0.4
const SYSTEM_TOKENS = 1400

export type InventedLabel = LabelInput & { category?: CategoryName; reviewed?: boolean }
type Unaddressed<Event> = Event extends unknown ? Omit<Event, 'id' | 'traceId'> : never

export interface Visit {
  id: string
  startedAt: number
  promptVersion: string
  /** Decides what happens. */
  plot: Random
  /** Decides how it is worded, and all else that moves no rate. */
  words: Random
}

export type Chat = ReturnType<typeof openChat>

function inventLabel(traceId: string, turn: Turn, random: Random): InventedLabel {
  const { script, topic, details, faulty } = turn
  const { fault, answers } = script.topics[topic]
  if (!faulty || !fault) return { traceId, verdict: 'pass' }
  const { category, toolError, wrongPage } = TOPICS[topic].fault ?? {}
  return {
    traceId,
    verdict: 'fail',
    note: random.pick(fault.notes),
    // The usual answer would be as invented as the faulty one when its tool has failed.
    correction: toolError ? undefined : fill(random.pick(answers), details),
    failingStep: toolError || wrongPage ? 0 : undefined,
    category: random.chance(0.75) ? category : undefined,
  }
}

function operationOf({ steps: [step] }: Reply): string {
  if (!step) return 'small-talk'
  return step.kind === 'tool' ? 'use-tool' : 'answer-from-help'
}

function inventUsage(model: string, messageCount: number, reply: Reply, random: Random) {
  const output = 20 + Math.ceil(reply.output.length / 3)
  const input = SYSTEM_TOKENS + 90 * messageCount + 600 * reply.steps.length
  const cacheRead = random.chance(messageCount > 2 ? 0.9 : 0.5) ? SYSTEM_TOKENS : 0
  const waitMs = random.chance(0.08) ? random.between(1500, 4500) : random.between(300, 900)
  const latencyMs = waitMs + output * (model === 'scripted-large' ? 24 : 9)
  return { tokens: { input, output, cacheRead }, latencyMs }
}

/** Records what a host would send of one conversation, as it unfolds. */
export function openChat(visit: Visit, channel: string, language: Language) {
  const { id, startedAt, promptVersion, plot, words } = visit
  const script = SCRIPTS[language]
  const userId = `customer-${words.between(1, 900)}`
  const model = plot.pick(['scripted-small', 'scripted-small', 'scripted-large'])
  const place = { channel, tenant: plot.pick(TENANTS), route: plot.pick(ROUTES) }
  const history: object[] = [{ role: 'system', content: script.system }]
  const traces: TraceInput[] = []
  const events: EventInput[] = []
  const scores: ScoreInput[] = []
  const labels: InventedLabel[] = []
  let time = startedAt
  let traceId = ''

  function report(event: Unaddressed<EventInput>) {
    time += 1000
    events.push({ ...event, id: `e${events.length}`, traceId, conversationId: id, at: time })
  }

  function send(question: string, reply: Reply) {
    const afterMs = plot.between(6000, 50_000)
    time += afterMs
    if (traceId) report({ type: 'message', text: question, afterMs })
    traceId = words.hex(32)
    history.push({ role: 'user', content: question })
    traces.push({
      ...reply,
      ...inventUsage(model, history.length, reply, words),
      id: traceId,
      input: [...history],
      conversationId: id,
      userId,
      model,
      startedAt: time,
      segments: { ...place, language, promptVersion, operation: operationOf(reply) },
    })
    history.push({ role: 'assistant', content: reply.output })
    report({ type: 'shown', answerLength: reply.output.length })
  }

  function say(question: string, reply: Reply) {
    send(question, reply)
    labels.push({ traceId, verdict: 'pass' })
  }

  function answer(question: string, turn: Turn, reviewed: boolean) {
    send(question, replyOn(turn, words))
    labels.push({ ...inventLabel(traceId, turn, words), reviewed })
    if (!plot.chance(JUDGED_SHARE)) return
    const twentieths = turn.faulty ? plot.between(3, 13) : plot.pick([14, 16, 17, 18, 18, 19, 20])
    score('groundedness', twentieths / 20, JUDGED_SHARE)
  }

  function vote(value: 'up' | 'down', comment?: string) {
    report({ type: 'vote', voter: words.hex(12), revision: 1, value, comment })
  }

  function score(name: string, value: number | boolean, samplingRate?: number) {
    scores.push({ id: name, traceId, name, value, samplingRate })
  }

  return { script, record: { traces, events, scores, labels }, say, answer, vote, score, report }
}
