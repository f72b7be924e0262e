import type { Message } from '../../contract/messages.js'
import type { ScoreInput, Step, TraceDetails } from '../../contract/traces.js'
import { liftFiles, type Attachments } from './attachments/lift.js'
import type { ChatDraft, TurnDraft } from './draft.js'

/** A project's rules for text, applied before the first write. */
export interface Screen {
  mask(text: string): string
  /** False for a tenant whose text is never stored. */
  keepsText(segments: Record<string, string>): boolean
  keepsAttachments: boolean
}

/** Cached. Never call it inside a transaction. */
export type ScreenFor = (projectId: number) => Promise<Screen>

/** V8 hashes a longer string by its length alone, so a map of them could be slow. */
const LONGEST_HASHED = 16_383

type Rewrite = (text: string) => string

/** Files come out first, so that their base64 is never masked or stored as text. */
export function screenText(
  screen: Screen,
  kept?: Attachments,
  seen?: Map<string, string>,
): Rewrite {
  return (text) => {
    const known = seen?.get(text)
    if (known !== undefined) return known
    const lifted = liftFiles(text, kept)
    const masked = screen.mask(lifted)
    // A file must be lifted for each trace that holds it.
    if (lifted === text && text.length <= LONGEST_HASHED) seen?.set(text, masked)
    return masked
  }
}

export function screenDraft(draft: ChatDraft, screen: Screen): ChatDraft {
  // Anyone can be a browser, so its files are not kept.
  const keeps = screen.keepsAttachments && draft.source !== 'browser'
  const turns = draft.turns.map((turn) => {
    const attachments: Attachments | undefined = keeps ? new Map() : undefined
    return { ...maskTurn(turn, screenText(screen, attachments)), attachments }
  })
  // The last turn holds all of the history.
  const mask = screenText(screen, turns.at(-1)?.attachments)
  const masked = {
    ...draft,
    systemPrompt: draft.systemPrompt && mask(draft.systemPrompt),
    chat: draft.chat
      .slice(0, draft.turns.at(-1)?.historyLength)
      .map((one) => maskMessage(one, mask)),
    turns,
  }
  return draft.turns.every(({ segments }) => screen.keepsText(segments ?? {}))
    ? masked
    : withoutText(masked)
}

export function screenScore(score: ScoreInput, screen: Screen): ScoreInput {
  const { value, label, comment } = score
  return { ...score, ...maskStrings({ value, label, comment }, (text) => screen.mask(text)) }
}

/** The draft's numbers and names alone. */
export function withoutText(draft: ChatDraft): ChatDraft {
  const turns = draft.turns.map((turn): TurnDraft => ({
    ...turn,
    withheld: true,
    attachments: undefined,
    question: null,
    answer: null,
    steps: turn.steps.map(stepWithoutText),
    details: detailsWithoutText(turn.details ?? {}),
  }))
  return { ...draft, systemPrompt: null, chat: [], turns }
}

/** That a step failed outlives the words in which it failed. */
export function stepWithoutText({ input: _input, output: _output, ...step }: Step): Step {
  const documents = step.documents?.map(({ id, score }) => ({ id, score }))
  return { ...step, documents, error: step.error && 'error' }
}

export function detailsWithoutText(details: TraceDetails): TraceDetails {
  const {
    rootInput: _input,
    rootOutput: _output,
    prompt: _prompt,
    reasoning: _reasoning,
    tools: _tools,
    ...kept
  } = details
  return { ...kept, error: kept.error && 'error' }
}

function maskMessage(message: Message, mask: Rewrite): Message {
  const masked = { ...message, content: mask(message.content) }
  if (message.reasoning) masked.reasoning = mask(message.reasoning)
  if (message.name) masked.name = mask(message.name)
  masked.toolCalls &&= masked.toolCalls.map((call) => ({
    ...call,
    arguments: mask(call.arguments),
  }))
  return masked
}

function maskTurn(turn: TurnDraft, mask: Rewrite): TurnDraft {
  return {
    ...turn,
    question: turn.question && mask(turn.question),
    answer: turn.answer && mask(turn.answer),
    steps: maskStrings(turn.steps, mask),
    promptVersion: maskStrings(turn.promptVersion, mask),
    details: maskStrings(turn.details, mask),
    segments: maskStrings(turn.segments, mask),
  }
}

/** A copy of a JSON value with every string in it masked. */
export function maskStrings<Value>(value: Value, mask: Rewrite): Value {
  if (typeof value === 'string') return mask(value) as Value
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map((inner: unknown) => maskStrings(inner, mask)) as Value
  const masked = { ...value } as Record<string, unknown>
  for (const key of Object.keys(masked)) masked[key] = maskStrings(masked[key], mask)
  return masked as Value
}
