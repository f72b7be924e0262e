import * as z from 'zod'
import { check, toolCall, unable } from './cases.js'
import { sentTime } from './times.js'

export const MOST_RESULTS = 100_000

/** `error` could not be run, and `unchecked` was not wholly graded. Neither is a pass. */
export const resultStatus = z.enum(['pass', 'fail', 'error', 'unchecked'])
export type ResultStatus = z.infer<typeof resultStatus>

const name = z.union([z.string().max(256), z.number().transform(String)])

const checkResult = check.extend({
  /** `label` is what a person said of this very answer. Its value says what that was. */
  type: z.enum([...check.shape.type.options, 'label']),
  /** Null when it could not be applied, as a rubric cannot without a judge. */
  passed: z.boolean().nullable(),
  /** Why it failed, or could not be applied. */
  reason: z.string().optional(),
})
export type CheckResult = z.infer<typeof checkResult>

/** One for each case. With repeats, it describes the attempt that decided the status. */
export const caseResult = z.object({
  caseId: name.pipe(z.string().min(1)),
  /** Of the trace that the case came from, so that an erasure finds the result. */
  traceId: name.nullish(),
  status: resultStatus,
  critical: z.boolean().default(false),
  categories: z.array(z.string()).default([]),
  /** The start of the case's last question. */
  question: z.string().nullish(),
  output: z.string().nullish(),
  toolCalls: z.array(toolCall).optional(),
  checks: z.array(checkResult).default([]),
  /** What decided a pass or a fail. */
  gradedBy: z.enum(['people', 'checks', 'judge']).optional(),
  /** Set on an unchecked result whose case misgraded an answer that people had graded. */
  unable: unable.optional(),
  /** Why the case could not be run. */
  error: z.string().nullish(),
  /** With repeats: how many attempts were made, and how many passed. */
  attempts: z.object({ made: z.int(), passed: z.int() }).optional(),
  latencyMs: z.number().nullish(),
})
export type CaseResult = z.output<typeof caseResult>

function checkOnePerCase(results: CaseResult[], context: z.RefinementCtx): void {
  const seen = new Set<string>()
  const repeated = results.find(({ caseId }) => seen.has(caseId) || !seen.add(caseId))
  if (repeated) context.addIssue(`has more than one result for the case ${repeated.caseId}`)
}

/** What a run pins. */
export const runPins = z.object({
  datasetHash: z.string().min(1).max(256),
  dataset: name.nullish(),
  datasetVersion: z.int().nullish(),
  promptVersion: name.nullish(),
  model: name.nullish(),
  /** Of whatever graded the rubrics. Null when nothing did. */
  judgeVersion: name.nullish(),
  /** What applied the checks. */
  source: z.enum(['tellback', 'promptfoo']).default('tellback'),
  repeats: z.int().positive().default(1),
})
export type RunPins = z.output<typeof runPins>

/** What `tellback run` writes, `tellback gate` reads, and `POST /api/v1/runs` takes. */
export const runFile = runPins.extend({
  name: name.nullish(),
  startedAt: sentTime.nullish(),
  results: z.array(caseResult).max(MOST_RESULTS).superRefine(checkOnePerCase),
})
export type RunFile = z.output<typeof runFile>

export const MOST_EVAL_CALLS = 20

/** A request that `tellback run` made. Only a digest of its texts is kept. */
const evalCall = z.object({
  sentTraceId: z.string().min(1).max(256),
  repliedTraceId: z.string().optional(),
  question: z.string(),
  answer: z.string().nullable(),
  /** Since it was sent, so that the two clocks need not agree. */
  msAgo: z.int().min(0).max(86_400_000),
})
export type EvalCall = z.infer<typeof evalCall>

/** `POST /api/v1/runs/calls` */
export const evalCalls = z.object({ calls: z.array(evalCall).max(MOST_EVAL_CALLS) })

/** The line of tellback.yaml that sets a judge. */
export const JUDGE_LINE =
  'judge: { baseUrl: https://api.openai.com/v1, model: gpt-4.1-mini, key: "${OPENAI_API_KEY}" }'

/** `margin` is a statistical test. In `strict`, any regression fails and none passes. */
export const gateMode = z.enum(['margin', 'strict'])
export type GateMode = z.infer<typeof gateMode>

const MARGIN_RANGE = 'It is a share from 0.001 to under 1: 0.05 is 5 points.'
export const gateMargin = z.coerce.number(MARGIN_RANGE).min(0.001, MARGIN_RANGE).lt(1, MARGIN_RANGE)

export const gateVerdict = z.object({
  outcome: z.enum(['pass', 'worse', 'error', 'too_few']),
  reason: z.enum([
    'within_margin',
    'beyond_margin',
    'no_regression',
    'regressed',
    'critical_failed',
    'critical_not_run',
    'errors',
    'unchecked',
    'unable',
    'nothing_graded',
    'incomparable',
    'too_few',
  ]),
  mode: gateMode,
  margin: z.number(),
  /** The cases that were compared: those that both runs graded. */
  cases: z.int(),
  regressions: z.int(),
  fixes: z.int(),
  /** How many of them the candidate passed. */
  passed: z.int(),
  /** Of the unchecked, how many a run file calls a pass though it was not wholly graded. */
  ungraded: z.int(),
  /** Cases that either run could not run, or lacks. */
  errors: z.int(),
  /** Cases that either run left ungraded. */
  unchecked: z.int(),
  /** Cases that cannot tell a good answer from a bad one. */
  unable: z.int(),
  /** Some cases are unchecked, and the runs had no judge. */
  needsJudge: z.boolean(),
  /** The critical cases that did not pass. */
  critical: z.array(z.string()),
  /** For `too_few`: how many cases would tell, if they went as these did. */
  needed: z.int().nullable(),
  /** For `too_few`: the narrowest margin, in whole points, that these cases would pass. */
  passingMargin: z.number().nullable(),
  /** For `incomparable`: the pins that differ. */
  differences: z.array(z.enum(['datasetHash', 'judgeVersion', 'source', 'repeats'])),
})
export type GateVerdict = z.infer<typeof gateVerdict>
