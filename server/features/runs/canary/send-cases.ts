import type { CanaryRun } from '../../../contract/canaries.js'
import type { CaseResult } from '../../../contract/runs.js'
import type { Canary } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import { rowKey } from '../../../platform/database/row-key.js'
import { rubricOf, streamCases } from '../../datasets/index.js'
import type { ScreenFor } from '../../traces/index.js'
import { projectJudge } from '../judge/project-judge.js'
import { runCases, type CallTarget } from '../runner/index.js'
import { saveRun } from '../store/save-run.js'
import { canaryCaller, openTarget } from './target.js'

/** Gentle on production, and under the outbound guard's own time limit. */
const PACE = { concurrency: 4, retries: 1, repeats: 1, timeoutMs: 55_000 }

export const setupOf = ({ datasetHash, host }: Canary, judgeVersion: string | null) =>
  rowKey(JSON.stringify([datasetHash, host, judgeVersion]))

function tally(results: CaseResult[]) {
  const having = (...statuses: string[]) =>
    results.filter(({ status }) => statuses.includes(status))
  const outcomes = having('pass', 'fail').map(
    ({ caseId, status }) => [rowKey(caseId).slice(0, 8), status === 'pass'] as const,
  )
  const errors = having('error')
  return {
    outcomes: Object.fromEntries(outcomes),
    errors: errors.length,
    unchecked: having('unchecked').length,
    // What follows the colon quotes the app's reply, which belongs where erasure reaches it.
    error: errors[0]?.error?.split(': ')[0] ?? null,
  }
}

/** Runs the cases, saves the run, and gives what the canary's history keeps of it. */
export async function sendCases(
  context: Context,
  canary: Canary,
  { screenFor, signal }: { screenFor: ScreenFor; signal: AbortSignal },
) {
  const { projectId, dataset, version, datasetHash } = canary
  const startedAt = context.clock.now().toISOString()
  const target = await openTarget(context, canary)
  const screen = await screenFor(projectId)
  const callTarget = canaryCaller(context, projectId, target, screen)
  const judge = await projectJudge(context, projectId, screen)

  let answered = 0
  let hasRubrics = false
  const call: CallTarget = async (evalCase, deadline) => {
    hasRubrics ||= rubricOf(evalCase) !== null
    const reply = await callTarget(evalCase, deadline)
    answered++
    return reply
  }
  const cases = streamCases(context, { projectId, name: dataset }, { version })
  const results = await runCases(cases, {
    ...PACE,
    call,
    signal,
    judgeOf: judge?.judgeOf,
  })

  const judgeVersion = judge && hasRubrics ? judge.version : null
  const pins = { datasetHash, dataset, datasetVersion: version, judgeVersion, repeats: 1 }
  const model = target.type === 'openai' ? target.model : null
  const { id } = await saveRun(
    context,
    projectId,
    { ...pins, model, source: 'tellback', startedAt, results },
    { kind: 'canary', author: 'canary', screenFor },
  )
  const status: CanaryRun['status'] = answered < results.length / 2 ? 'unreachable' : 'ran'
  return { ...tally(results), status, setup: setupOf(canary, judgeVersion), runId: id }
}
