import type { ScoreInput } from '../../../../contract/traces.js'
import type { ChatDraft, TurnDraft } from '../../draft.js'
import type { StoredPart } from '../span.js'
import { answeringCall, type Hints } from './answering-call.js'
import { appExchange } from './app-exchange.js'
import { readConversation } from './conversation.js'
import { countOnce } from './count-once.js'
import { countTokens } from './count-tokens.js'
import { requestDetails } from './details.js'
import { logsBySpan } from './join-logs.js'
import { findQuestion } from './question.js'
import { readScores } from './scores.js'
import { replyText } from './shapes/app-text.js'
import { byTime, type SpanNode, spanTree } from './span-tree.js'
import { buildSteps } from './steps.js'
import { readStructuredAnswers } from './structured-answer.js'
import { turnReasoning } from './turn-reasoning.js'
import { withoutUnknowns } from '../../messages/values.js'

const LONGEST_LATENCY_MS = 2e9

export interface Normalized {
  /** Has no turn while the parts hold neither a span nor a message. */
  draft: ChatDraft
  scores: ScoreInput[]
  answeringSpanId?: string
}

/** Makes one turn of all that arrived for a trace, in any order and with repeats. */
export function normalize(traceId: string, parts: StoredPart[], hints: Hints = {}): Normalized {
  const nodes = countOnce(spanTree(parts, logsBySpan(parts)))
  const calls = nodes.filter(({ reading }) => reading.kind === 'model')
  calls.sort((one, other) => byTime(one.span, other.span))
  const app = appExchange(nodes, calls)
  readStructuredAnswers(calls, app.output)
  const { call: answering, leadingUp, from, shape } = answeringCall(nodes, calls, app, hints)
  const { systemPrompt, history, question, questionFrom, prompt, sinceQuestion, truncated } =
    readConversation(
      leadingUp.map(({ reading }) => reading),
      app,
      (sent) => findQuestion(sent, nodes, app, hints.reported?.question),
    )
  const answer = app.answer ?? (answering && replyText(answering)) ?? null
  const { startMs, latencyMs } = timeSpanOf(nodes)
  const { conversationId, userHash, segments } = identityOf(parts)
  // Read first, so that the context length is never an estimate.
  const request = requestDetails(nodes, answering)
  const tokens = countTokens(nodes, calls, hints.abridged)
  const { steps, isCut } = buildSteps(nodes, { startMs, answering, answer, sinceQuestion })
  const turn: TurnDraft = {
    id: traceId,
    historyLength: history.length,
    question,
    answer,
    steps,
    startedAt: startMs > 0 ? new Date(startMs) : null,
    latencyMs,
    userHash,
    segments,
    hasModelStep: calls.length > 0,
    model: answering?.reading.servedModel ?? null,
    finishReason: answering?.reading.finishReason ?? null,
    tokens,
    details: withoutUnknowns({
      ...request,
      reasoning: turnReasoning(leadingUp, sinceQuestion, app.output),
      rootInput: app.input,
      rootOutput: app.output,
      truncated: truncated || undefined,
      overLimit: hints.overLimit || isCut || undefined,
      prompt,
      // The message of a call that may be the wrong one is no surer than its reply.
      questionFrom: questionFrom === 'call' && from === 'guess' ? from : questionFrom,
      answerFrom: answer === null && !shape ? undefined : from,
      shape,
      resumed: app.resumed || undefined,
    }),
  }
  const turns = nodes.length > 0 ? [turn] : []
  const draft: ChatDraft = { source: 'backend', conversationId, systemPrompt, chat: history, turns }
  return { draft, scores: readScores(traceId, parts), answeringSpanId: answering?.span.spanId }
}

/** How long the user waited. Work that began after the root had ended does not count. */
function timeSpanOf(nodes: SpanNode[]) {
  const spans = nodes.map(({ span }) => span).filter(({ startMs }) => startMs > 0)
  if (spans.length === 0) return { startMs: 0, latencyMs: null }
  const startMs = spans.reduce((first, span) => Math.min(first, span.startMs), Infinity)
  const root = spans.find(({ parentSpanId, name }) => !parentSpanId && name)
  const awaited = nodes.filter(({ reading }) => reading.kind === 'model').map(({ span }) => span)
  // A streaming handler can return before its first model call has ended.
  const counted = root ? [root, ...awaited.filter((call) => call.startMs <= root.endMs)] : spans
  const latencyMs = counted.reduce((last, span) => Math.max(last, span.endMs), 0) - startMs
  const isPlausible = latencyMs >= 0 && latencyMs <= LONGEST_LATENCY_MS
  return { startMs, latencyMs: isPlausible ? latencyMs : null }
}

/** Where parts disagree, the one whose spans began first wins. */
function identityOf(parts: StoredPart[]) {
  const ranked = parts
    .map((part) => ({
      part,
      startMs: part.spans.reduce((first, span) => Math.min(first, span.startMs), Number.MAX_VALUE),
      endMs: part.spans.reduce((last, span) => Math.max(last, span.endMs), 0),
    }))
    .sort((one, other) => one.startMs - other.startMs || other.endMs - one.endMs)
    .map(({ part }) => part)
  const segments = ranked.toReversed().flatMap((part) => Object.entries(part.segments))
  return {
    conversationId: ranked.find((part) => part.conversationId)?.conversationId,
    userHash: ranked.find((part) => part.userHash)?.userHash,
    segments: Object.fromEntries(segments),
  }
}
