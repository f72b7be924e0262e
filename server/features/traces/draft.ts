import type * as z from 'zod'
import type { Message } from '../../contract/messages.js'
import type {
  conversationInput,
  Step,
  Tokens,
  TraceDetails,
  traceInput,
} from '../../contract/traces.js'
import type { TraceSource } from '../../generated/prisma/enums.js'
import { readReply, splitSystemPrompt } from './turns.js'

/** One turn, whatever it came from, before it is given keys and stored. */
export interface TurnDraft {
  id: string
  /** How many messages of the chat came before the question. */
  historyLength: number
  question: string | null
  answer: string | null
  steps: Step[]
  startedAt?: Date | null
  userId?: string
  model?: string | null
  /** Stored among the details. */
  promptVersion?: string | null
  finishReason?: string | null
  tokens?: Tokens | null
  details?: TraceDetails | null
  /** In place of `userId`, where that was hashed on receipt. */
  userHash?: string
  hasModelStep?: boolean
  withheld?: boolean
  latencyMs?: number | null
  samplingRate?: number | null
  segments?: Record<string, string> | null
}

/** Turns that share one list of messages, so that a long chat is walked once. */
export interface ChatDraft {
  source: TraceSource
  fetchedForFeedback?: boolean
  conversationId?: string
  systemPrompt: string | null
  chat: Message[]
  turns: TurnDraft[]
}

function segmentsOf(sent: Pick<z.output<typeof traceInput>, 'segments' | 'environment'>) {
  const { segments, environment } = sent
  return environment ? { environment, ...segments } : segments
}

export function draftFromTrace(trace: z.output<typeof traceInput>): ChatDraft {
  const { input, output, conversationId, ...fields } = trace
  const messages: Message[] = typeof input === 'string' ? [{ role: 'user', content: input }] : input
  const { systemPrompt, chat } = splitSystemPrompt(messages)
  const questionAt = chat.findLastIndex(({ role }) => role === 'user')
  const given = trace.steps ?? []
  const describesTools = given.some(({ kind }) => kind === 'tool')
  const closing: Message = { role: 'assistant', content: output ?? '' }
  const turn: TurnDraft = {
    ...fields,
    segments: segmentsOf(fields),
    historyLength: questionAt === -1 ? chat.length : questionAt,
    question: chat[questionAt]?.content ?? null,
    answer: output,
    steps:
      describesTools || questionAt === -1
        ? given
        : [...given, ...readReply([...chat.slice(questionAt + 1), closing]).steps],
  }
  return { source: 'backend', conversationId, systemPrompt, chat, turns: [turn] }
}

export function draftFromConversation(conversation: z.output<typeof conversationInput>): ChatDraft {
  const { id, messages, ...fields } = conversation
  const { systemPrompt, chat } = splitSystemPrompt(messages)
  const questions = chat.flatMap(({ role, content }, at) =>
    role === 'user' ? { content, at } : [],
  )
  const turns = questions.map(({ content, at }, index) => ({
    ...fields,
    segments: segmentsOf(fields),
    ...readReply(chat.slice(at + 1, questions[index + 1]?.at)),
    id: `${id}:${index + 1}`,
    historyLength: at,
    question: content,
  }))
  return { source: 'import', conversationId: id, systemPrompt, chat, turns }
}
