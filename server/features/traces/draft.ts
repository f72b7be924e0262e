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
import type { Attachments } from './attachments/lift.js'
import { isControlFlow } from './messages/control-flow.js'
import { readDocuments } from './messages/documents.js'
import { readInstructions } from './messages/messages.js'
import { joinReasoning, splitReasoning } from './messages/reasoning.js'
import { readSentMessages } from './messages/sent.js'
import { fieldsOf, withoutUnknowns } from './messages/values.js'
import { readToolDefinitions } from './otlp/normalize/shapes/parameters.js'
import { usersInBody } from './otlp/normalize/shapes/request-users.js'
import { readInput, readOutput } from './sent-exchange.js'
import { readReply, reasoningIn, splitSystemPrompt, withPrompt } from './turns.js'
import { withoutUserIds } from './user-fields.js'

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
  /** The files that screening took out of the text. */
  attachments?: Attachments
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

type SentTrace = z.output<typeof traceInput>
type SentConversation = z.output<typeof conversationInput>

/** `index` is its place in the request, which a fault names. */
export function draftFromTrace(trace: SentTrace, index: number): ChatDraft {
  const { input, output, conversationId, ...fields } = trace
  const request = readInput(input, `traces[${index}].input`)
  const response = readOutput(output, `traces[${index}].output`)
  const { systemPrompt, chat } = splitSystemPrompt(withPrompt(request.system, request.messages))
  const questionAt = chat.findLastIndex(isUser)
  // An agent may return its whole state, which repeats the question and what followed it.
  const reply = response.reply ?? []
  const repeatedAt = reply.findLastIndex(isUser)
  const leadingUp = questionAt === -1 || repeatedAt !== -1 ? [] : chat.slice(questionAt + 1)
  const replied = reply.slice(repeatedAt + 1)
  const told = [...leadingUp, ...replied]
  const { answer } = readReply(replied)
  const userId = fields.userId ?? usersInBody(fieldsOf(input))[0]
  const given = (trace.steps ?? []).map(readStep).map((step) => withoutUser(step, userId))
  const describesTools = given.some(({ kind }) => kind === 'tool')
  const modelSteps = trace.steps?.filter(({ kind }) => kind === 'model') ?? []
  const thoughts = modelSteps.map((step) => splitReasoning(step.output ?? '').reasoning)
  const reasoning = joinReasoning([...thoughts, reasoningIn(told)])
  const { requestedModel, parameters, tools } = request
  const turn: TurnDraft = {
    ...fields,
    userId,
    segments: segmentsOf(fields),
    historyLength: questionAt === -1 ? chat.length : questionAt,
    question: chat[questionAt]?.content ?? null,
    answer: answer ?? (typeof output === 'string' ? '' : null),
    steps: describesTools ? given : [...given, ...readReply(told).steps],
    model: fields.model ?? response.servedModel,
    finishReason: fields.finishReason ?? response.finishReason,
    tokens: fields.tokens ?? response.tokens,
    details: {
      ...withoutUnknowns({ requestedModel, parameters, tools, reasoning }),
      ...fields.details,
    },
  }
  return { source: 'backend', conversationId, systemPrompt, chat, turns: [turn] }
}

function isUser({ role }: Message): boolean {
  return role === 'user'
}

function readStep({ documents, error, ...step }: NonNullable<SentTrace['steps']>[number]): Step {
  return withoutUnknowns({
    ...step,
    output:
      step.kind === 'model' && step.output ? splitReasoning(step.output).content : step.output,
    error: isControlFlow(error) ? undefined : error,
    documents: readDocuments(documents),
  })
}

/** A model's request may name the user. A tool's arguments stay whole, since cases check them. */
function withoutUser(step: Step, userId: string | undefined): Step {
  if (step.kind !== 'model' || !step.input || !userId) return step
  return { ...step, input: withoutUserIds(step.input, [userId]) }
}

export function draftFromSentConversation(sent: SentConversation, index: number): ChatDraft {
  const { system, ...fields } = sent
  const messages = readSentMessages(sent.messages, 'user', `conversations[${index}].messages`)
  return draftFromConversation({
    ...fields,
    messages: withPrompt(readInstructions(system), messages),
  })
}

export function draftFromConversation(
  conversation: Omit<SentConversation, 'messages' | 'system'> & { messages: Message[] },
): ChatDraft {
  const { id, messages, tools: offered, ...fields } = conversation
  const tools = readToolDefinitions(offered)
  const { systemPrompt, chat } = splitSystemPrompt(messages)
  const questions = chat.flatMap(({ role, content }, at) =>
    role === 'user' ? { content, at } : [],
  )
  const turns = questions.map(({ content, at }, index): TurnDraft => {
    const told = chat.slice(at + 1, questions[index + 1]?.at)
    return {
      ...fields,
      segments: segmentsOf(fields),
      ...readReply(told),
      details: withoutUnknowns({ tools, reasoning: reasoningIn(told) }),
      id: `${id}:${index + 1}`,
      historyLength: at,
      question: content,
    }
  })
  return { source: 'import', conversationId: id, systemPrompt, chat, turns }
}
