import * as z from 'zod'
import { LONGEST_COMMENT, optionalId, traceId } from './common.js'
import { jsonText, message, sentMessage } from './messages.js'
import { signal } from './signals.js'
import { plausibleTime, sentTime } from './times.js'

const MOST_MESSAGES = 20_000

const count = z.int().nonnegative()
const name = z.string().max(256)
const nameOrNumber = z.union([name, z.number().transform(String)])

export const retrievedDocument = z.object({
  id: z.union([z.string(), z.number().transform(String)]).optional(),
  score: z.number().optional(),
  title: z.string().optional(),
  url: z.string().optional(),
  content: z.string().optional(),
})

export const tokens = z.object({
  /** Cached tokens included. */
  input: count.nullish(),
  /** Reasoning included. */
  output: count.nullish(),
  cacheRead: count.nullish(),
  cacheWrite: count.nullish(),
  reasoning: count.nullish(),
  /** Some of it was worked out from the length of the text. */
  estimated: z.boolean().optional(),
})
export type Tokens = z.infer<typeof tokens>

export const step = z.object({
  kind: z.enum(['model', 'tool', 'retrieval', 'other']),
  name: name.default(''),
  /** The agent that took this step, where a trace has several. */
  agent: name.optional(),
  /** A tool's arguments, or a retrieval's query. */
  input: jsonText.optional(),
  /** A tool's result, or what a model said on the way to its answer. */
  output: jsonText.optional(),
  error: z.string().optional(),
  callId: z.string().optional(),
  documents: z.array(retrievedDocument).max(1000).optional(),
  /** From the start of the trace. */
  startMs: z.number().nonnegative().optional(),
  durationMs: z.number().nonnegative().optional(),
  /** How many steps enclose it. */
  depth: count.optional(),
  spanId: z.string().optional(),
  model: name.optional(),
  tokens: tokens.optional(),
  finishReason: nameOrNumber.optional(),
})
export type Step = z.output<typeof step>

/** A document is text, or an object of ours, LangChain's or LlamaIndex's. */
const sentStep = step.extend({
  documents: z
    .array(z.union([z.string(), z.record(z.string(), z.unknown())], 'must be text or a document'))
    .max(1000)
    .optional(),
})

/** An object's own type, which has no index signature, must fit too. */
const sentObject: z.ZodType<object, object> = sentMessage
const sentMessages = z.array(sentObject).max(MOST_MESSAGES)

const instant = z
  .union([sentTime, z.number().min(1e11).check(plausibleTime)], {
    error: 'must be an ISO 8601 time with a zone, or epoch milliseconds',
  })
  .transform((time) => new Date(time))

const segments = z
  .record(z.string().min(1).max(64), z.union([name, z.number(), z.boolean()]).transform(String))
  .refine((values) => Object.keys(values).length <= 32, 'has more than 32 entries')

/** The model calls that may have answered. Traces made by the same code share the ids. */
export const callShape = z.object({
  id: name,
  calls: z.array(z.object({ id: name, spanId: name })).max(20),
})
export type CallShape = z.infer<typeof callShape>

/** How the request was made. What is not known is left out. */
const traceDetails = z
  .object({
    requestedModel: name,
    provider: name,
    /** Such as temperature, max_tokens and reasoning_effort. */
    parameters: z.record(z.string(), z.json()),
    /** The tools that the model was offered, as JSON. */
    tools: jsonText,
    promptVersion: name,
    /** Input tokens of the last model call. */
    contextLength: count,
    compacted: z.boolean(),
    fallback: z.boolean(),
    /** The user had this answer written again. */
    regenerated: z.boolean(),
    /** It opens its chat, so earlier traces of the conversation are not its history. */
    opensChat: z.boolean(),
    error: z.string(),
    /** What the app itself was called with and returned. */
    rootInput: jsonText,
    rootOutput: jsonText,
    /** The filled template that the model got in place of the question. */
    prompt: z.string(),
    /** How each is known. `call` is the only model call that fits, and `choice` a lead's pick. */
    questionFrom: z.enum(['attribute', 'root', 'retrieval', 'widget', 'call', 'guess']),
    answerFrom: z.enum(['attribute', 'root', 'widget', 'choice', 'call', 'guess']),
    shape: callShape,
    /** It goes on with the turn before it, which had paused. */
    resumed: z.boolean(),
    /** What the model reasoned on its way to the answer. */
    reasoning: z.string(),
    /** The instrumentation dropped some of the messages. */
    truncated: z.boolean(),
    /** It passed a limit on a trace's size, so some of its steps are missing. */
    overLimit: z.boolean(),
  })
  .partial()
export type TraceDetails = z.output<typeof traceDetails>

const sharedFields = {
  startedAt: instant.nullish(),
  userId: optionalId,
  model: name.nullish(),
  promptVersion: nameOrNumber.nullish(),
  segments: segments.nullish(),
  /** The same as the segment of this name. */
  environment: name.nullish(),
}

export const traceInput = z.object({
  id: traceId,
  input: z.union([z.string(), sentMessages, sentObject], {
    error: 'must be text, a list of messages or a request that holds them',
  }),
  output: z.union([z.string(), z.array(z.unknown()), sentObject, z.null()], {
    error: "must be text, a message or a model's response, or null if there was no answer",
  }),
  conversationId: optionalId,
  ...sharedFields,
  finishReason: nameOrNumber.nullish(),
  tokens: tokens.nullish(),
  details: traceDetails.nullish(),
  steps: z.array(sentStep).max(2000).nullish(),
  latencyMs: z.number().nonnegative().max(2e9).nullish(),
  /** The share of such traces that the host sends, if it samples. */
  samplingRate: z.number().positive().max(1).nullish(),
})
export type TraceInput = z.input<typeof traceInput>
export const traceBatch = z.object({ traces: z.array(traceInput).min(1).max(500) })

/** A whole chat. Its turns become the traces `{id}:1`, `{id}:2` and so on. */
export const conversationInput = z.object({
  id: z.union([z.string().trim().min(1).max(240), z.int().transform(String)]),
  messages: sentMessages.min(1, 'is empty'),
  /** For providers that keep the system prompt out of the messages. */
  system: z.union([z.string(), z.array(z.unknown()), sentObject]).nullish(),
  /** The tools that the model was offered. */
  tools: z.union([z.string(), z.array(z.unknown())]).nullish(),
  ...sharedFields,
})
export const conversationBatch = z.object({
  conversations: z.array(conversationInput).min(1).max(500),
})

export const tracesReply = z.object({ accepted: z.int() })

/** Scores with these names say how a conversation ended. */
export const OUTCOMES = ['resolved', 'converted', 'refunded'] as const

/** Starts the id and the name of a judge's score, and of no host's. */
export const JUDGE_SCORE_PREFIX = 'tellback.judge.'
export const JUDGE_FAILS_BELOW = 0.5
export const isJudgeScore = (name: string) => name.toLowerCase().startsWith(JUDGE_SCORE_PREFIX)

export const scoreInput = z.object({
  id: z.string().min(1).max(256),
  traceId,
  name: z.string().trim().min(1).max(120),
  /** True and false are 1 and 0. Text is a label. */
  value: z.union([z.number(), z.boolean(), name]).nullable(),
  label: name.nullish(),
  comment: z.string().max(LONGEST_COMMENT).nullish(),
  /** The share of such traces that get this score, if only a sample does. */
  samplingRate: z.number().positive().max(1).nullish(),
})
export type ScoreInput = z.infer<typeof scoreInput>
const hostScore = scoreInput.refine(
  ({ id, name }) => !isJudgeScore(id) && !isJudgeScore(name),
  `its id and name must not start with ${JUDGE_SCORE_PREFIX}, which is kept for judges`,
)
export const scoreBatch = z.object({ scores: z.array(hostScore).min(1).max(1000) })

export const score = z.object({
  id: z.string(),
  name: z.string(),
  value: z.number().nullable(),
  label: z.string().nullable(),
  comment: z.string().nullable(),
  /** The version and model of the judge that gave it, as in `v2 gpt-4o`. Null for a host's. */
  judge: z.string().nullish(),
})
export type Score = z.infer<typeof score>

export const vote = z.object({
  eventId: z.string(),
  value: z.enum(['up', 'down']),
  comment: z.string().nullable(),
  reasons: z.array(z.string()),
  verified: z.boolean(),
})
export type Vote = z.infer<typeof vote>

/** Oldest first. The next page holds what came before. */
export const historyPage = z.object({ items: z.array(message), nextCursor: z.string().nullable() })
export type HistoryPage = z.infer<typeof historyPage>

export const traceView = z.object({
  id: z.string(),
  conversationId: z.string().nullable(),
  source: z.enum(['backend', 'import', 'langfuse', 'browser']),
  environment: z.string(),
  occurredAt: z.iso.datetime(),
  systemPrompt: z.string().nullable(),
  /** What came before the question, oldest first. */
  history: z.array(message),
  /** Set when `history` is cut: the `cursor` for what came before it. */
  historyCursor: z.string().nullable(),
  question: z.string().nullable(),
  answer: z.string().nullable(),
  model: z.string().nullable(),
  finishReason: z.string().nullable(),
  tokens: tokens.extend({ input: count.nullable(), output: count.nullable() }),
  details: traceDetails,
  text: z.enum(['kept', 'withheld', 'expired']),
  hasModelStep: z.boolean(),
  /** What a replay of the request would need, and the trace does not hold. */
  lacks: z.array(
    z.enum([
      'question',
      'history',
      'system_prompt',
      'model',
      'parameters',
      'tool_definitions',
      'tool_results',
      'documents',
    ]),
  ),
  scores: z.array(score),
  latencyMs: z.number().nullable(),
  segments: z.record(z.string(), z.string()),
  steps: z.array(step),
  signals: z.array(signal),
})
export type TraceView = z.infer<typeof traceView>
