import * as z from 'zod'
import { toolCall } from './cases.js'
import { comparisonQuery } from './stored-runs.js'

/** Every route under `/runs/{id}/blind` takes it. The id is the candidate's. */
export const blindQuery = comparisonQuery.pick({ baseline: true })

export const side = z.enum(['left', 'right', 'tie'])
export type Side = z.infer<typeof side>

/** The candidate's, over the cases that were compared. */
const winRate = z.object({
  wins: z.int(),
  ties: z.int(),
  losses: z.int(),
  /** With a tie as half a win, and its 95% interval. Null until a case is compared. */
  share: z.object({ rate: z.number(), low: z.number(), high: z.number() }).nullable(),
})
export type WinRate = z.infer<typeof winRate>

/** `GET /runs/{id}/blind` */
export const blindComparison = z.object({
  /** The cases that the two runs answered differently. */
  pairs: z.int(),
  /** Cases that are left out: the same answer, none from one run, or past the sample's size. */
  identical: z.int(),
  unanswered: z.int(),
  unsampled: z.int(),
  people: winRate.extend({ raters: z.int() }),
  judge: winRate.extend({
    /** The model that was asked. */
    model: z.string().nullable(),
    /** Of the ties, those where its two orders disagreed. */
    inconsistent: z.int(),
    /** Whether the project has a model, and judging is on. */
    available: z.boolean(),
    /** The calls that asking now would make, retries aside. */
    calls: z.int(),
    /** The calls that the day's budget still allows. The rest wait for the next UTC day. */
    budgetLeft: z.int(),
    waiting: z.int(),
    failed: z.int(),
    error: z.string().nullable(),
  }),
})
export type BlindComparison = z.infer<typeof blindComparison>

const answer = z.object({ text: z.string(), toolCalls: z.array(toolCall) })
export type BlindAnswer = z.infer<typeof answer>

/** `GET /runs/{id}/blind/next`. Nothing in it says which run gave which answer. */
export const nextPair = z.object({
  done: z.int(),
  total: z.int(),
  /** The case of the caller's latest choice. */
  last: z.string().nullable(),
  pair: z
    .object({
      caseId: z.string(),
      question: z.string().nullable(),
      /** The dataset that holds the case now, if any does. */
      dataset: z.string().nullable(),
      left: answer,
      right: answer,
    })
    .nullable(),
})
export type NextPair = z.infer<typeof nextPair>

/** `PUT /runs/{id}/blind/choices`, which gives the next pair. Null takes the choice back. */
export const blindChoice = z.object({ caseId: z.string().max(256), choice: side.nullable() })
export type BlindChoice = z.infer<typeof blindChoice>
