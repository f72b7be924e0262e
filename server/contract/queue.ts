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
export const releaseRequest = z.object({
  traceId,
  annotator,
  skip: z.boolean().default(false),
  /** Keeps it from others for a few seconds more, as for a reload. */
  reserve: z.boolean().default(false),
})
export const renewRequest = z.object({ traceIds: z.array(traceId).min(1).max(20), annotator })

export const hold = z.object({
  traceId: z.string(),
  /** `taken`: a colleague holds it. `closed`: it does not wait for this annotator. */
  state: z.enum(['yours', 'taken', 'closed']),
  /** That colleague's name. */
  holder: z.string().nullable(),
})
export type Hold = z.infer<typeof hold>
export const holdList = z.object({ holds: z.array(hold) })
export type HoldList = z.infer<typeof holdList>

export const takeBackRequest = z.object({
  traceId,
  annotator,
  undo: z.enum(['skip', 'dismiss', 'ask']),
})
export type TakeBackRequest = z.infer<typeof takeBackRequest>

export const leftOut = z.object({
  traceId: z.string(),
  /** `labelled` and `skipped` are the annotator's own doing, and `held` is a colleague's. */
  reason: z.enum(['labelled', 'skipped', 'held', 'closed', 'outside_queue']),
})
export type LeftOut = z.infer<typeof leftOut>

/** With an annotator, the items that they have labelled are left out. A member is always one. */
export const waitingQuery = queueFilter.extend({ annotator })
/** Whose similar items to find, and in which saved queue. */
export const similarQuery = waitingQuery.omit({ environment: true })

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
  /** How many near-duplicates of it the reader could be served. */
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

export const dismissRequest = z.object({ traceIds: z.array(traceId).min(1).max(500), annotator })
export const dismissReply = z.object({
  dismissed: z.int(),
  /** Left open, because a colleague holds them. */
  held: z.array(z.string()),
})
export type DismissReply = z.infer<typeof dismissReply>
