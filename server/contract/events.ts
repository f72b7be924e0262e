import * as z from 'zod'
import { LONGEST_COMMENT, optionalId, traceId } from './common.js'

const milliseconds = z.number().nonnegative().max(Number.MAX_SAFE_INTEGER)

const code = z.string().regex(/^[\p{L}\p{N}_.-]{1,48}$/u, 'must be a short code with no spaces')

/** With these a page reports a trace, which a backend's with the same id replaces. */
const reportedText = {
  answer: z.string().max(200_000).optional(),
  question: z.string().max(100_000).optional(),
}

function eventOf<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({
    id: z.string().min(1).max(128),
    type: z.literal(type),
    traceId,
    conversationId: optionalId,
    /** The sender's clock, in epoch milliseconds. It only orders one trace's events. */
    at: milliseconds.optional(),
    token: z.string().max(2048).optional(),
    ...shape,
  })
}

export const event = z.discriminatedUnion('type', [
  eventOf('vote', {
    voter: z.string().min(1).max(128),
    revision: z.int().nonnegative(),
    value: z.enum(['up', 'down', 'none']),
    comment: z.string().max(LONGEST_COMMENT).nullish(),
    reasons: z.array(z.string().min(1).max(64)).max(12).optional(),
  }),
  /** The finished answer was on screen. Sent again when the user comes back after leaving. */
  eventOf('shown', { answerLength: z.int().nonnegative().optional(), ...reportedText }),
  /** The user's next message, reported against the answer before it. */
  eventOf('message', { text: z.string().max(100_000), afterMs: milliseconds.optional() }),
  /** The page closed or its route changed. A tab switch is not leaving. */
  eventOf('leave', {
    streaming: z.boolean().optional(),
    dwellMs: milliseconds.optional(),
    ...reportedText,
  }),
  eventOf('handoff', {}),
  eventOf('copy', {}),
  /** A link in the answer was followed. */
  eventOf('link', {}),
  eventOf('regenerate', {}),
  eventOf('stop', {}),
  /** From a backend only: what the business saw, such as `resolved` or `refunded`. */
  eventOf('outcome', { name: code, value: z.number().optional() }),
  /** From a backend only: a signal of a kind that the host names. */
  eventOf('signal', { kind: code }),
])
export type EventInput = z.input<typeof event>
export type Event = z.output<typeof event>

/** Events are checked one by one, so that a bad one does not fail its batch. */
export const eventBatch = z.object({ events: z.array(z.unknown()).min(1).max(100) })
export const feedbackBatch = eventBatch.extend({ key: z.string().min(1).max(256) })

const events = z.array(event).min(1).max(100)
export const wholeEventBatch = eventBatch.extend({ events })
export const wholeFeedbackBatch = feedbackBatch.extend({ events })

export const batchReply = z.object({
  accepted: z.int(),
  rejected: z.array(z.object({ index: z.int(), reason: z.string() })),
})
export type BatchReply = z.infer<typeof batchReply>
