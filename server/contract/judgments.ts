import * as z from 'zod'
import { highlight, labelQuery, toolCall, verdict } from './labels.js'

/** `waiting` has one label, which awaits a second opinion. */
export const judgmentState = z.enum(['settled', 'waiting', 'disputed'])

/** What the team holds about a trace. Unless it is settled, it has no verdict, words or categories. */
export const judgment = z.object({
  traceId: z.string(),
  state: judgmentState,
  verdict: verdict.nullable(),
  note: z.string().nullable(),
  correction: z.string().nullable(),
  correctCall: toolCall.nullable(),
  highlights: z.array(highlight),
  failingStep: z.int().nullable(),
  /** Those of all annotators who agree, with what a lead filed. A pass has none. */
  categoryIds: z.array(z.string()),
  /** The label that stands for it, and that label's annotator. */
  labelId: z.int().nullable(),
  annotator: z.string().nullable(),
  settledBy: z.string().nullable(),
  /** The start of the trace's question, if it has one. */
  question: z.string().optional(),
})
export type Judgment = z.infer<typeof judgment>

export const judgmentQuery = labelQuery
  .omit({ settled: true, mine: true, annotator: true })
  .extend({ state: judgmentState.optional() })

/** Newest first. */
export const judgmentPage = z.object({
  judgments: z.array(judgment),
  nextCursor: z.string().nullable(),
})
export type JudgmentPage = z.infer<typeof judgmentPage>
