import type { PersonGrade, Reply } from '../../../contract/cases.js'
import { PLACEHOLDER } from '../../../contract/masking.js'
import type { CaseResult } from '../../../contract/runs.js'
import type { GradedResult, StoredRun } from '../../../contract/stored-runs.js'
import type { Run } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import { catchUp, isSameReply, readGrades, restsOnGrade } from '../../datasets/index.js'
import { describeRun } from './find-runs.js'

// A grade belongs to its case. A stored result never changes, and is read through the grades.

const RESULTS_AT_ONCE = 250

export interface GradedRun {
  run: StoredRun
  /** The results that a grade bears on, by their cases. */
  graded: Map<string, GradedResult>
}

/** Nothing, if the app gave no answer. An error that has checks came after the answer. */
export function replyOf({ status, output, toolCalls = [], checks }: CaseResult): Reply | undefined {
  if (status === 'error' && checks.length === 0) return undefined
  if (typeof output !== 'string' && toolCalls.length === 0) return undefined
  return { text: output ?? '', toolCalls }
}

export function placeholdersOf(value: object): string[] {
  return JSON.stringify(value).match(PLACEHOLDER) ?? []
}

export function applyGrades(result: CaseResult, grades: PersonGrade[]): GradedResult | undefined {
  const reply = replyOf(result)
  if (!reply) return undefined
  const { status, gradedBy, unable, attempts, checks } = result
  const uploaded = { status, gradedBy, unable }
  const found = grades.findLast((grade) => isSameReply(reply, grade))
  if (!found) {
    // An imported grade may hold the text that was masked here.
    const isTakenBack = checks.some(restsOnGrade) && placeholdersOf(reply).length === 0
    if (!isTakenBack) return undefined
    return { ...result, status: 'unchecked', gradedBy: undefined, uploaded }
  }
  const grade = { verdict: found.verdict, by: found.by }
  // A run keeps one attempt's answer, and passing it says nothing of the others that did not pass.
  const othersDidNotPass = attempts !== undefined && attempts.made - attempts.passed > 1
  if (grade.verdict === 'pass' && othersDidNotPass) return { ...result, grade, uploaded }
  const decided = { status: grade.verdict, gradedBy: 'people', unable: undefined } as const
  return { ...result, ...decided, grade, uploaded }
}

function recount(run: StoredRun, results: Iterable<GradedResult>): StoredRun {
  const { counts, agreement } = run
  for (const { status, uploaded, grade } of results) {
    if (!uploaded) continue
    counts[uploaded.status] -= 1
    counts[status] += 1
    if (!grade || uploaded.gradedBy !== 'judge') continue
    agreement.compared += 1
    if (grade.verdict === uploaded.status) agreement.agreed += 1
  }
  return run
}

/** Reads the project's grades once, and gives the function that applies them to a run. */
export async function openGrades(context: Context, projectId: number) {
  const { prisma } = context.db
  await catchUp(context, { projectId })
  const grades = await readGrades(prisma, projectId)
  const ids = [...grades.keys()]

  return async (run: Run): Promise<GradedRun> => {
    const graded: GradedRun['graded'] = new Map()
    for (let start = 0; start < ids.length; start += RESULTS_AT_ONCE) {
      const where = { runId: run.id, caseId: { in: ids.slice(start, start + RESULTS_AT_ONCE) } }
      for (const { caseId, json } of await prisma.runResult.findMany({ where })) {
        const result = applyGrades(JSON.parse(json) as CaseResult, grades.get(caseId) ?? [])
        if (result) graded.set(caseId, result)
      }
    }
    return { run: recount(describeRun(run), graded.values()), graded }
  }
}

export async function gradeRun(context: Context, run: Run): Promise<GradedRun> {
  const withGrades = await openGrades(context, run.projectId)
  return withGrades(run)
}
