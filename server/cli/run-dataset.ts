import { Presets, SingleBar } from 'cli-progress'
import type { CaseResult, RunFile } from '../contract/runs.js'
import { rubricOf } from '../features/datasets/index.js'
import { rubricGrader, rubricJudgeVersion } from '../features/runs/judge/grade-rubric.js'
import { withVerdictCache } from '../features/runs/judge/verdict-cache.js'
import { hideSecrets } from '../features/runs/runner/call-target.js'
import { runCases, TargetError } from '../features/runs/runner/index.js'
import { withRetries, type RetryOptions } from '../features/runs/runner/with-retries.js'
import { HttpProblem } from '../platform/http/problem.js'
import { askEndpoint, ModelBusy } from '../platform/model/ask.js'
import { loadCases } from './run-cases.js'
import type { RunConfig } from './run-config.js'
import { callReporter, evalCaller } from './run-traffic.js'
import { openVerdictFile } from './run-verdicts.js'

const BAR = '{bar} {value}/{total} cases, {failed} failed, {errors} errors'

export async function runDataset(config: RunConfig): Promise<RunFile> {
  const { target, judge, concurrency, repeats } = config
  const { cases, ...pins } = await loadCases(config)
  const startedAt = new Date().toISOString()
  const patience = { retries: config.retries, timeoutMs: config.timeoutSeconds * 1000 }
  const cachedJudge =
    judge &&
    withVerdictCache(
      patientGrader(judge, patience),
      [judge.baseUrl, rubricJudgeVersion(judge.model)],
      await openVerdictFile(config),
    )

  // The bar draws only on a terminal.
  const bar = new SingleBar({ format: BAR }, Presets.shades_classic)
  const seen = { failed: 0, errors: 0 }
  bar.start(cases.length, 0, seen)
  const reporter = callReporter(config)
  const results = await runCases(cases, {
    ...patience,
    concurrency,
    repeats,
    call: evalCaller(config, reporter.report),
    judgeOf: cachedJudge && (() => cachedJudge),
    onResult({ status }) {
      if (status === 'fail') seen.failed += 1
      if (status === 'error') seen.errors += 1
      bar.increment(seen)
    },
  }).finally(() => bar.stop())
  await reporter.finish()

  const hasRubrics = cases.some((one) => rubricOf(one) !== null)
  return {
    ...pins,
    name: config.name,
    dataset: config.dataset,
    promptVersion: config.promptVersion,
    model: config.model ?? (target.type === 'openai' ? target.model : undefined),
    judgeVersion: judge && hasRubrics ? rubricJudgeVersion(judge.model) : null,
    source: 'tellback',
    repeats,
    startedAt,
    results: results.map((result) => withoutSecrets(result, config.secrets)),
  }
}

function patientGrader(judge: NonNullable<RunConfig['judge']>, patience: RetryOptions) {
  const retrying = withRetries(patience)
  return rubricGrader(async (question) => {
    const timed = { ...question, timeoutMs: patience.timeoutMs }
    const { reply } = await retrying(() =>
      askEndpoint({ ...judge, fetch }, timed).catch(asRetryable),
    )
    return reply
  })
}

function asRetryable(error: unknown): never {
  if (!(error instanceof HttpProblem)) throw error
  const afterMs = error instanceof ModelBusy ? error.waitMs : undefined
  throw new TargetError(error.message, { afterMs })
}

/** An app may echo what it was sent. */
function withoutSecrets(result: CaseResult, secrets: string[]): CaseResult {
  const hide = (text: string | null | undefined) =>
    (text && hideSecrets(text, secrets)) ?? undefined
  const checks = result.checks.map((check) => ({ ...check, reason: hide(check.reason) }))
  const toolCalls = result.toolCalls?.map((call) => ({
    ...call,
    arguments: hide(call.arguments) ?? null,
  }))
  return { ...result, checks, toolCalls, output: hide(result.output), error: hide(result.error) }
}
