import * as z from 'zod'
import { sentTime } from './times.js'

const measure = z.object({
  /** The share of shared traces on which the two said the same. */
  agreement: z.number(),
  /** Null when either of them always said the same thing. */
  kappa: z.number().nullable(),
})
export type Measure = z.infer<typeof measure>

const pairAgreement = z.object({
  annotators: z.tuple([z.string(), z.string()]),
  shared: z.int(),
  verdict: measure,
  /** Those that either of them chose. `used` counts the traces on which one did. */
  categories: z.array(measure.extend({ id: z.string(), name: z.string(), used: z.int() })),
})
export type PairAgreement = z.infer<typeof pairAgreement>

export const agreementReply = z.object({ pairs: z.array(pairAgreement) })
export type AgreementReply = z.infer<typeof agreementReply>

export const teamProgressQuery = z.object({
  /** The start of the reader's own day. */
  since: sentTime,
})

const annotatorProgress = z.object({
  annotator: z.string(),
  /** Null for an annotator who has no account. */
  name: z.string().nullable(),
  today: z.int(),
  /** Today and the six days before. */
  week: z.int(),
  all: z.int(),
  fails: z.int(),
})
export type AnnotatorProgress = z.infer<typeof annotatorProgress>

export const teamProgress = z.object({
  annotators: z.array(annotatorProgress),
  /** Set when the project has more labels than this, and only the latest were counted. */
  limitedTo: z.int().nullable(),
})
export type TeamProgress = z.infer<typeof teamProgress>
