import { createHmac } from 'node:crypto'
import type { Message } from '../../contract/messages.js'
import type { Step, TraceDetails } from '../../contract/traces.js'
import { rowKey } from '../../platform/database/row-key.js'
import type { Secrets } from '../../platform/secrets.js'
import type { ChatDraft, TurnDraft } from './draft.js'
import { conversationKeyOf, traceKeyOf, userHashOf } from './keys.js'
import { finishReasonOf, modelNameOf } from './provider-names.js'
import { tokenCounter } from './turn-tokens.js'

export const PRODUCTION = 'production'
export const SAMPLE_PERIOD_MS = 7 * 86_400_000
export const NO_START = new Date(0)
/** Shorter tool definitions cost less in each trace than in a row of their own. */
const LONG_TOOLS = 512

/** Rows as JSON text by key: a later copy replaces an earlier one, and the size is known. */
export interface Rows {
  traces: Map<string, string>
  messages: Map<string, string>
}

export function rowBuilder(secrets: Secrets) {
  const sampleKey = secrets.keyFor('sample-rank')

  return (projectId: number, drafts: ChatDraft[], now: Date): Rows => {
    const rows: Rows = { traces: new Map(), messages: new Map() }
    for (const draft of drafts) {
      const { source, conversationId, systemPrompt, chat, turns } = draft
      const [first, last] = [turns[0], turns.at(-1)]
      if (!first || !last) continue
      const conversationKey = conversationId && conversationKeyOf(projectId, source, conversationId)
      const scopeKey = conversationKey ?? traceKeyOf(projectId, first.id)
      const system: Message[] = systemPrompt ? [{ role: 'system', content: systemPrompt }] : []
      const [systemKey] = addChain(rows, scopeKey, system)
      const historyKeys = addChain(
        rows,
        scopeKey,
        chat.slice(0, last.historyLength),
        new Set(turns.map((turn) => turn.historyLength)),
      )
      const tokensOf = tokenCounter(draft)

      for (const [index, turn] of turns.entries()) {
        // Lists sort by time, so undated turns that arrive together lie a millisecond apart.
        const arrivedAt = new Date(+now - (turns.length - 1 - index))
        const key = traceKeyOf(projectId, turn.id)
        const segments = turn.segments ?? {}
        const details = detailsOf(turn)
        const toolsKey = moveTools(rows, scopeKey, details)
        const row = {
          key,
          projectId,
          id: turn.id,
          source,
          fetchedForFeedback: draft.fetchedForFeedback ?? source === 'browser',
          samplingRate: turn.samplingRate ?? 1,
          sampleRank: createHmac('sha256', sampleKey).update(key).digest().readInt32BE(),
          environment: environmentOf(segments.environment),
          conversationId,
          conversationKey,
          startedAt: turn.startedAt ?? NO_START,
          historyLength: turn.historyLength,
          // A clock that runs ahead must not pin a trace to the top of the queue.
          occurredAt: turn.startedAt && turn.startedAt < now ? turn.startedAt : arrivedAt,
          receivedAt: now,
          userHash: turn.userId ? userHashOf(secrets, projectId, turn.userId) : turn.userHash,
          systemKey,
          toolsKey,
          historyKey: historyKeys[turn.historyLength - 1],
          question: turn.question,
          answer: turn.answer,
          steps: turn.steps.map(withPlainNames),
          model: turn.model ? modelNameOf(turn.model) : details.requestedModel,
          finishReason: finishReasonOf(turn.finishReason),
          tokens: tokensOf(turn),
          latencyMs: typeof turn.latencyMs === 'number' ? Math.round(turn.latencyMs) : null,
          segments,
          details,
          text: turn.withheld ? 'withheld' : 'kept',
          hasModelStep: turn.hasModelStep ?? true,
        }
        const isAnswer = row.answer !== null || row.steps.length > 0 || 'error' in row.details
        const isUnselected = !row.fetchedForFeedback && row.environment === PRODUCTION
        const canBeSampled = isAnswer && isUnselected && row.hasModelStep && !turn.withheld
        const samplePeriod = canBeSampled ? Math.floor(+row.occurredAt / SAMPLE_PERIOD_MS) : null
        rows.traces.set(key, JSON.stringify(Object.assign(row, { samplePeriod })))
      }
    }
    return rows
  }
}

/**
 * Each key covers all that came before it, so a repeated history gives the same rows again. A row
 * holds one turn's messages. One also ends at each of `lengths`, so that a trace can point there.
 */
function addChain(rows: Rows, scopeKey: string, messages: Message[], lengths?: Set<number>) {
  let key: string | undefined
  let parentKey: string | undefined
  let bodies: string[] = []
  return messages.map((message, index) => {
    const body = JSON.stringify(message)
    key = rowKey(`${key ?? scopeKey}${body}`)
    bodies.push(body)
    const next = messages[index + 1]
    if (next && next.role !== 'user' && !lengths?.has(index + 1)) return key
    const links = JSON.stringify({ key, parentKey, scopeKey })
    rows.messages.set(key, `${links.slice(0, -1)},"body":[${bodies.join(',')}]}`)
    parentKey = key
    bodies = []
    return key
  })
}

/** Every turn is offered the same tools, so they are stored as the system prompt is. */
function moveTools(rows: Rows, scopeKey: string, details: TraceDetails): string | undefined {
  const { tools } = details
  if (!tools || tools.length < LONG_TOOLS) return undefined
  delete details.tools
  return addChain(rows, scopeKey, [{ role: 'system', content: tools }])[0]
}

function detailsOf({ details, promptVersion }: TurnDraft): TraceDetails {
  const stored = { ...details }
  if (promptVersion) stored.promptVersion = promptVersion
  stored.requestedModel &&= modelNameOf(stored.requestedModel)
  return stored
}

/** A step keeps its provider's word for how it ended, but a number says nothing to a reader. */
function withPlainNames(step: Step): Step {
  if (step.kind !== 'model') return step
  const plain = { ...step }
  plain.model &&= modelNameOf(plain.model)
  if (/^\d$/.test(step.finishReason ?? '')) {
    plain.finishReason = finishReasonOf(step.finishReason) ?? undefined
  }
  return plain
}

function environmentOf(name: string | undefined): string {
  const environment = name?.trim().toLowerCase()
  return !environment || ['prod', 'default'].includes(environment) ? PRODUCTION : environment
}
