import * as z from 'zod'
import { share } from './failure-rate.js'

/** `GET` (overseers) and `PATCH` (admins) `/api/v1/settings/judges`. */
export const judgeSettings = z.object({
  /** While it is off, no trace is sent to the model. */
  enabled: z.boolean().default(false),
  /** Empty for the model of the project's endpoint. */
  model: z.string().trim().max(200).default(''),
  sampleShare: z.number().min(0).max(1).default(0.02),
  /** For the retention settings' high-risk routes, and a prompt version's first 48 hours. */
  raisedShare: z.number().min(0).max(1).default(0.2),
  /** Requests to the model in a UTC day, calibration and retries included. */
  dailyBudget: z.int().min(24).max(10_000).default(500),
})
export type JudgeSettings = z.output<typeof judgeSettings>

const judgeKind = z.enum(['groundedness', 'fair_refusal', 'category'])
export type JudgeKind = z.infer<typeof judgeKind>

/** A positive is an answer that has the failure. */
export const calibration = z.object({
  version: z.int(),
  model: z.string(),
  categoryId: z.string(),
  startedAt: z.iso.datetime(),
  /** False once the judge's version or model is another. */
  current: z.boolean(),
  /** Labels that are still to be judged. */
  waiting: z.int(),
  /** Labels for which the model gave no usable reply. They are in neither rate. */
  errors: z.int(),
  truePositives: z.int(),
  falseNegatives: z.int(),
  trueNegatives: z.int(),
  falsePositives: z.int(),
  /** With 95% intervals. Null while no such label has been judged. */
  truePositiveRate: share.nullable(),
  trueNegativeRate: share.nullable(),
})
export type Calibration = z.infer<typeof calibration>

export const judge = z.object({
  id: z.string(),
  kind: judgeKind,
  /** The category's name, or the kind for a built-in judge. */
  name: z.string(),
  /** Null for a built-in judge. */
  categoryId: z.string().nullable(),
  /** The name of its scores on traces and in charts. */
  scoreName: z.string(),
  /** Whether it scores live traces, while the settings are enabled. */
  live: z.boolean(),
  version: z.int(),
  /** The latest one. */
  calibration: calibration.nullable(),
})
export type Judge = z.infer<typeof judge>

/** `GET /api/v1/judges` (overseers). The built-in judges come first. */
export const judgeList = z.object({
  judges: z.array(judge),
  /** The model that judges. Null while the project has no model endpoint. */
  model: z.string().nullable(),
  today: z.object({
    requests: z.int(),
    /** Requests that gave no score. */
    failures: z.int(),
    lastError: z.string().nullable(),
    waiting: z.int(),
  }),
})
export type JudgeList = z.infer<typeof judgeList>

export const judgeVersion = z.object({
  number: z.int(),
  instructions: z.string(),
  /** Train-split labels that are shown to the model. */
  examples: z.array(z.object({ traceId: z.string(), fails: z.boolean() })),
  author: z.string(),
  createdAt: z.iso.datetime(),
})
export type JudgeVersion = z.infer<typeof judgeVersion>

export const disagreement = z.object({
  traceId: z.string(),
  /** Whether people found the failure. The judge said the opposite. */
  labelFails: z.boolean(),
  note: z.string().nullable(),
  /** The start of each. */
  question: z.string().nullable(),
  answer: z.string().nullable(),
  /** From 0 to 1. Under 0.5 is a failure. */
  score: z.number(),
  reason: z.string().nullable(),
})
export type Disagreement = z.infer<typeof disagreement>

/** `GET /api/v1/judges/{id}` (overseers), and the reply of each change below. */
export const judgeDetail = judge.extend({
  /** Newest first. */
  versions: z.array(judgeVersion),
  /** Of the latest calibration. */
  disagreements: z.array(disagreement),
})
export type JudgeDetail = z.infer<typeof judgeDetail>

/** `POST /api/v1/judges` (leads) drafts one, and calls no model. `DELETE /api/v1/judges/{id}` removes it. */
export const judgeDraft = z.object({ categoryId: z.uuid() })

/** `POST /api/v1/judges/{id}/versions` (leads). */
export const judgeEdit = z.object({
  /** Leave it out to draft again from the category's definition and labels as they are now. */
  instructions: z.string().trim().min(1).max(8000).optional(),
})

/** `PATCH /api/v1/judges/{id}` (admins). */
export const judgeSwitch = z.object({ live: z.boolean() })

/** `POST /api/v1/judges/{id}/calibration` (leads). It runs in the background, on the topic `runs`. */
export const calibrationRequest = z.object({
  /** What a built-in judge is measured against. */
  categoryId: z.uuid().optional(),
})
