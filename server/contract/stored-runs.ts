import * as z from 'zod'
import { caseContent } from './cases.js'
import { pageQuery } from './common.js'
import { verdict } from './labels.js'
import { language } from './monitor.js'
import { caseResult, gateMargin, gateMode, gateVerdict, resultStatus, runPins } from './runs.js'

const runId = z.coerce.number().pipe(z.int32().positive())
export const runParams = z.object({ id: runId })

export const runKind = z.enum(['gate', 'canary'])
export type RunKind = z.infer<typeof runKind>

/** `POST /runs` takes a run file. `url` is the run's path in the console. */
export const savedRun = z.object({ id: z.int(), url: z.string() })
export type SavedRun = z.infer<typeof savedRun>

const runSummary = runPins.extend({
  name: z.string().nullable(),
  author: z.string(),
  startedAt: z.string(),
  /** They follow people's grades. An erasure does not take its results out of them. */
  counts: z.record(resultStatus, z.int()),
})
export type RunSummary = z.output<typeof runSummary>

const storedRun = runSummary.extend({
  id: z.int(),
  kind: runKind,
  /** A version of this project had its hash, and `dataset` and `datasetVersion` name it. */
  tied: z.boolean(),
  /** Of this run's answers that both the judge and a person graded. */
  agreement: z.object({ compared: z.int(), agreed: z.int() }),
})
export type StoredRun = z.output<typeof storedRun>

/** `GET /runs`, the latest saved first. */
export const runQuery = pageQuery.extend({ kind: runKind.default('gate') })
export const runPage = z.object({ runs: z.array(storedRun), nextCursor: z.string().nullable() })
export type RunPage = z.output<typeof runPage>

const grade = z.object({ verdict, by: z.string() })
export type Grade = z.infer<typeof grade>

/** `status` and `gradedBy` follow people's grades. Where one bears on it, `uploaded` has the file's. */
const gradedResult = caseResult.extend({
  grade: grade.optional(),
  uploaded: caseResult.pick({ status: true, gradedBy: true, unable: true }).optional(),
})
export type GradedResult = z.output<typeof gradedResult>

/** `GET /runs/{id}/grading`. The first two lists leave out what a person has graded. */
export const gradingQuery = pageQuery.extend({
  show: z.enum(['unchecked', 'judged', 'graded']).default('unchecked'),
  caseId: z.string().optional(),
})
export type GradingQuery = z.output<typeof gradingQuery>

const gradingItem = z.object({
  result: gradedResult,
  /** Null if it cannot be graded: it has no answer, or its case is gone, retired or on hold. */
  case: caseContent
    .extend({
      rubric: z.string().nullable(),
      approvedAnswer: z.string().nullable(),
      standard: z.string(),
    })
    .nullable(),
  /** Masking changed the answer, so its grade can match only in runs that are stored here. */
  masked: z.boolean(),
})
export const gradingPage = z.object({
  run: storedRun,
  items: z.array(gradingItem),
  total: z.int(),
  nextCursor: z.string().nullable(),
})
export type GradingPage = z.output<typeof gradingPage>

/** `PUT /runs/{id}/grades`. To change or take back a grade, send `was: {grade}` as you read it. */
export const gradeChange = z.object({
  caseId: z.string().min(1).max(256),
  /** Null takes the grade back. */
  verdict: verdict.nullable(),
  /** The case's `standard`, so that the grade is refused if the case has changed since. */
  against: z.string().optional(),
})
export type GradeChange = z.infer<typeof gradeChange>
/** `dropped` counts the case's oldest grades that had to make room. */
export const savedGrade = z.object({ grade: grade.nullable(), dropped: z.int() })
export type SavedGrade = z.infer<typeof savedGrade>

/** The dataset that holds the case now, if any does. */
const heldIn = z.string().nullable()

/** `GET /runs/{id}/results`, failures first. */
export const resultPage = z.object({
  run: storedRun,
  results: z.array(gradedResult.extend({ dataset: heldIn })),
  nextCursor: z.string().nullable(),
})
export type ResultPage = z.output<typeof resultPage>

/** In the order in which they are listed. */
export const caseChange = z.enum([
  'regression',
  'error',
  'still_failing',
  'fix',
  'unchecked',
  'unable',
  'still_passing',
])
export type CaseChange = z.infer<typeof caseChange>

/** `GET /runs/{id}/comparison`, where the id is the candidate's. The filters narrow only `cases`. */
export const comparisonQuery = pageQuery.extend({
  baseline: runId,
  margin: gateMargin.optional(),
  mode: gateMode.optional(),
  language,
  change: caseChange.optional(),
  category: z.string().optional(),
})
export type ComparisonQuery = z.output<typeof comparisonQuery>

const comparedCase = z.object({
  caseId: z.string(),
  dataset: heldIn,
  change: caseChange,
  critical: z.boolean(),
  categories: z.array(z.string()),
  baseline: gradedResult.nullable(),
  candidate: gradedResult.nullable(),
})
export type ComparedCase = z.output<typeof comparedCase>

/** Runs that cannot be compared have a verdict and a sentence, and no categories or cases. */
export const comparison = z.object({
  baseline: storedRun,
  candidate: storedRun,
  verdict: gateVerdict,
  sentence: z.string(),
  changes: z.array(z.object({ change: caseChange, cases: z.int() })),
  categories: z.array(
    z.object({
      category: z.string().nullable(),
      cases: z.int(),
      baselinePassed: z.int(),
      candidatePassed: z.int(),
      regressions: z.int(),
      fixes: z.int(),
    }),
  ),
  cases: z.array(comparedCase),
  nextCursor: z.string().nullable(),
})
export type Comparison = z.output<typeof comparison>

/** `GET /runs/{id}/smoke`. `POST` takes `{name}`, makes that dataset, and gives addedCases. */
export const smokeProposal = z.object({
  /** How many recent runs of the same dataset were read. */
  runs: z.int(),
  /** The cases that all of them passed. */
  cases: z.int(),
  /** A name for the dataset, and whether it is taken. */
  name: z.string(),
  exists: z.boolean(),
})
export type SmokeProposal = z.infer<typeof smokeProposal>
