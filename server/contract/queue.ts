import * as z from 'zod'
import { shortName, traceId } from './common.js'
import { signal } from './signals.js'
import { traceView, vote } from './traces.js'

/** Required with a secret key. In the console it is the member's email address. */
export const annotator = z.string().trim().min(1).max(256).optional()

export const queueFilter = z.object({
  environment: shortName.default('production'),
  /** A saved queue's id. */
  queue: z.coerce.number().pipe(z.int32().positive()).optional(),
})
export type QueueFilter = z.infer<typeof queueFilter>

export const lane = z.enum(['priority', 'random'])

export const samplingSettings = z.object({
  /** The share of claims that is a random production trace. */
  randomShare: z.number().min(0).max(1).default(0.2),
})

export const item = z.object({
  traceId: z.string(),
  priority: z.number(),
  /** Weightiest first. */
  reasons: z.array(z.object({ kind: z.string() })),
})
export type Item = z.infer<typeof item>

export const queuePage = z.object({ items: z.array(item), nextCursor: z.string().nullable() })
export type QueuePage = z.infer<typeof queuePage>

export const claimRequest = queueFilter.extend({ annotator, lane: lane.optional() })
export const claimReply = z.object({
  item: item.extend({ lane, leasedUntil: z.iso.datetime() }).nullable(),
})
export type ClaimReply = z.infer<typeof claimReply>

/** Gives an item back. A skipped one is not served to that annotator again. */
export const releaseRequest = z.object({ traceId, annotator, skip: z.boolean().default(false) })
export const renewRequest = z.object({ traceIds: z.array(traceId).min(1).max(20), annotator })

export const queueCounts = z.object({
  waiting: z.int(),
  /** Counting stops at a bound, so that it never scans a long queue. */
  capped: z.boolean(),
  /** Environments that have open items. */
  environments: z.array(z.string()),
})
export type QueueCounts = z.infer<typeof queueCounts>

export const askRequest = z.object({
  traceId,
  annotator,
  question: z.string().trim().max(10_000).default(''),
})
export const question = z.object({
  traceId: z.string(),
  annotator: z.string(),
  question: z.string(),
  askedAt: z.iso.datetime(),
})
export type Question = z.infer<typeof question>
export const questionList = z.object({ questions: z.array(question) })
export type QuestionList = z.infer<typeof questionList>

const conversationTurn = z.object({
  traceId: z.string(),
  /** Its start. */
  question: z.string().nullable(),
  signals: z.array(z.string()),
  open: z.boolean(),
  /** The reader's own. */
  verdict: z.enum(['pass', 'fail']).nullable(),
})
export type ConversationTurn = z.infer<typeof conversationTurn>
export const turnList = z.object({ turns: z.array(conversationTurn) })
export type TurnList = z.infer<typeof turnList>

/** All that the review screen shows for one trace id. */
export const reviewView = z.object({
  traceId: z.string(),
  /** Null while feedback is waiting for its trace. */
  trace: traceView.nullable(),
  signals: z.array(signal),
  votes: z.array(vote),
  erased: z.boolean(),
  question: question.nullable(),
  reasons: item.shape.reasons,
  /** How many other open items are near-duplicates of it. */
  similar: z.int(),
  /** What the user wrote next, from the following trace or else from the widget. */
  next: z
    .object({ traceId: z.string().nullable(), question: z.string(), answer: z.string().nullable() })
    .nullable(),
})
export type ReviewView = z.infer<typeof reviewView>

export const similarPage = z.object({
  items: z.array(
    z.object({
      traceId: z.string(),
      question: z.string().nullable(),
      answer: z.string().nullable(),
    }),
  ),
  nextCursor: z.string().nullable(),
})
export type SimilarPage = z.infer<typeof similarPage>

export const dismissRequest = z.object({ traceIds: z.array(traceId).min(1).max(500) })
