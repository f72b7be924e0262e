import * as z from 'zod'
import { LONGEST_CHECK } from '../../../contract/cases.js'
import { caseResult, type CaseResult, type RunFile } from '../../../contract/runs.js'
import { StartError } from '../../../platform/start-error.js'
import { cut } from '../../../platform/text/cut.js'
import { lastQuestion } from '../../../platform/text/last-question.js'
import { datasetHashOf, hashOf } from '../../datasets/index.js'
import { decidingAttempt, QUESTION_LENGTH } from './attempts.js'

const PROVIDER_ERROR = 2

const assertion = z.object({ type: z.string(), value: z.unknown().optional() })

const component = z.object({
  pass: z.boolean(),
  reason: z.string().optional(),
  assertion: z.object({ metric: z.string().optional() }).nullish(),
  metadata: z
    .object({
      graderError: z.boolean().optional(),
      /** What the grader that Tellback exports made of the answer. */
      tellback: caseResult
        .pick({ status: true, checks: true, gradedBy: true, unable: true, error: true })
        .extend({ rubric: z.string().optional() })
        .optional(),
    })
    .nullish(),
})

const row = z.object({
  /** One for each pair of a provider and a prompt. */
  promptIdx: z.int(),
  provider: z.object({ id: z.string(), label: z.string().optional() }),
  prompt: z.object({ label: z.string().optional() }).optional(),
  success: z.boolean(),
  failureReason: z.int().optional(),
  error: z.string().nullish(),
  latencyMs: z.number().nullish(),
  response: z.object({ output: z.unknown().optional(), error: z.string().nullish() }).nullish(),
  gradingResult: z
    .object({ componentResults: z.array(component).optional() })
    .nullish()
    .catch(null),
  testCase: z.object({
    description: z.string().optional(),
    vars: z.record(z.string(), z.unknown()).default({}),
    assert: z.array(assertion.extend({ assert: z.unknown().optional() })).default([]),
    metadata: z
      .object({
        caseId: z.union([z.string(), z.number().transform(String)]).optional(),
        traceId: z.string().nullish().catch(null),
        critical: z.boolean().default(false),
        categories: z.array(z.string()).catch([]),
        weak: z.boolean().catch(false),
      })
      .default({ critical: false, categories: [], weak: false }),
  }),
})
type Row = z.infer<typeof row>

/** What `promptfoo eval --output results.json` writes. */
export const promptfooOutput = z.object({
  results: z.object({ timestamp: z.iso.datetime().optional(), results: z.array(row).min(1) }),
})

const exportedCase = z.object({
  messages: z.array(z.object({ role: z.string(), content: z.string().nullable() })),
})

/** `column` counts from 1, as in promptfoo's table. */
export function runFromPromptfoo(
  output: z.infer<typeof promptfooOutput>,
  column?: number,
): RunFile {
  const rows = rowsOfColumn(output.results.results, column)
  const cases = new Map<string, { test: object; attempts: CaseResult[] }>()
  for (const one of rows) {
    const test = testOf(one)
    const { caseId = hashOf(JSON.stringify(test)).slice(0, 16) } = one.testCase.metadata
    const held = cases.get(caseId) ?? { test: { caseId, test }, attempts: [] }
    held.attempts.push(resultOf(one, caseId))
    cases.set(caseId, held)
  }
  const all = [...cases.values()]
  return {
    datasetHash: datasetHashOf(all.map(({ test }) => test)),
    model: rows[0]?.provider.label || rows[0]?.provider.id.slice(0, 256),
    source: 'promptfoo',
    repeats: all.reduce((least, { attempts }) => Math.min(least, attempts.length), Infinity),
    startedAt: output.results.timestamp,
    results: all.map(({ attempts }) => decidingAttempt(attempts)),
  }
}

function rowsOfColumn(rows: Row[], column: number | undefined): Row[] {
  const names = new Map(
    rows.map(({ promptIdx, provider, prompt }) => [
      promptIdx + 1,
      `${provider.label || provider.id}, ${JSON.stringify(prompt?.label?.slice(0, 60) ?? '')}`,
    ]),
  )
  if (column === undefined && names.size === 1) return rows
  if (column && names.has(column)) return rows.filter(({ promptIdx }) => promptIdx + 1 === column)
  const choices = [...names]
    .toSorted(([one], [other]) => one - other)
    .map(([number, name]) => `  --column ${number}  ${name}`)
  throw new StartError(['A run has one provider and one prompt. Choose:', ...choices].join('\n'))
}

/** What was asked and checked, without the variables that promptfoo adds to each evaluation. */
function testOf({ testCase: { vars, assert } }: Row) {
  // New grades must not make two runs incomparable.
  const isExported = exportedCase.safeParse(vars.case).success
  const asked = isExported
    ? { ...vars, case: { ...(vars.case as object), grades: undefined } }
    : vars
  const own = Object.entries(asked).filter(
    ([name]) => !name.startsWith('_') && name !== 'sessionId',
  )
  return { vars: own.toSorted(([one], [other]) => (one < other ? -1 : 1)), assert }
}

function resultOf(one: Row, caseId: string): CaseResult {
  const { traceId, critical, categories } = one.testCase.metadata
  const status = statusOf(one)
  const output = one.response?.output
  return {
    caseId,
    traceId,
    status,
    critical,
    categories,
    question: cut(questionIn(one), QUESTION_LENGTH),
    output: typeof output === 'string' ? output : JSON.stringify(output),
    checks: [],
    error: status === 'error' ? (one.response?.error ?? one.error) : undefined,
    latencyMs: one.latencyMs,
    ...(status !== 'error' && ownGradeOf(one)),
  }
}

/** promptfoo knows only pass and fail. Our grader also says when a case was not graded. */
function ownGradeOf({ gradingResult, success }: Row): Partial<CaseResult> {
  const components = gradingResult?.componentResults ?? []
  const own = components.find(({ metadata }) => metadata?.tellback)?.metadata?.tellback
  if (!own) return {}
  const { rubric, ...grade } = own
  // An assertion that the user added may have failed it.
  if (rubric === undefined) return grade.status === 'pass' && !success ? {} : grade

  const judged = components.find(({ assertion }) => assertion?.metric === 'rubric')
  const passed = !judged || judged.metadata?.graderError ? null : judged.pass
  const value = cut(rubric, LONGEST_CHECK)
  const checks = [
    ...grade.checks,
    { type: 'rubric' as const, value, passed, reason: judged?.reason },
  ]
  if (passed !== null) return { status: success ? 'pass' : 'fail', checks, gradedBy: 'judge' }
  return judged
    ? { status: 'error', checks, error: judged.reason }
    : { status: 'unchecked', checks }
}

function statusOf({ failureReason, response, success, testCase }: Row): CaseResult['status'] {
  if (failureReason === PROVIDER_ERROR || !response || response.error) return 'error'
  if (testCase.assert.length === 0 || testCase.metadata.weak) return 'unchecked'
  return success ? 'pass' : 'fail'
}

function questionIn({ testCase: { vars, description } }: Row): string {
  const messages = exportedCase.safeParse(vars.case).data?.messages
  const asked = lastQuestion(messages)
  return asked ?? description ?? JSON.stringify(vars)
}
