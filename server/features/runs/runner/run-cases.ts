import pMap from 'p-map'
import type { Case } from '../../../contract/cases.js'
import type { CaseResult } from '../../../contract/runs.js'
import { cut } from '../../../platform/text/cut.js'
import { gradeAnswer, type Judge } from '../../datasets/index.js'
import { decidingAttempt, QUESTION_LENGTH } from './attempts.js'
import { NotReplayable, type CallTarget } from './call-target.js'
import { questionOf } from './sent-case.js'
import { withRetries, type RetryOptions } from './with-retries.js'

export interface RunOptions extends RetryOptions {
  call: CallTarget
  concurrency: number
  repeats: number
  judgeOf?: (evalCase: Case) => Judge
  onResult?: (result: CaseResult) => void
}

/** One result for each case, in their order. It rejects when the signal aborts. */
export function runCases(
  cases: Case[] | AsyncIterable<Case[]>,
  options: RunOptions,
): Promise<CaseResult[]> {
  const { call, concurrency, repeats, judgeOf, onResult, signal } = options
  const ask = withRetries(options)

  async function attempt(evalCase: Case): Promise<CaseResult> {
    const about = {
      caseId: evalCase.id,
      traceId: evalCase.origin.traceId,
      critical: evalCase.critical,
      categories: evalCase.categories.map(({ name }) => name),
      question: cut(questionOf(evalCase), QUESTION_LENGTH),
    }
    try {
      const { reply, latencyMs } = await ask((deadline) => call(evalCase, deadline))
      const grade = await gradeAnswer(evalCase, reply, judgeOf?.(evalCase))
      const toolCalls = reply.toolCalls.length > 0 ? reply.toolCalls : undefined
      return { ...about, ...grade, output: reply.text, toolCalls, latencyMs }
    } catch (error) {
      signal?.throwIfAborted()
      const reason = error instanceof Error ? error.message : String(error)
      const status = error instanceof NotReplayable ? 'unchecked' : 'error'
      return { ...about, status, checks: [], error: reason }
    }
  }

  async function runCase(evalCase: Case): Promise<CaseResult> {
    const attempts: CaseResult[] = []
    while (attempts.length < repeats) attempts.push(await attempt(evalCase))
    const result = decidingAttempt(attempts)
    onResult?.(result)
    return result
  }

  return pMap(Array.isArray(cases) ? cases : eachOf(cases), runCase, { concurrency, signal })
}

async function* eachOf(pages: AsyncIterable<Case[]>): AsyncIterable<Case> {
  for await (const page of pages) yield* page
}
