import * as z from 'zod'
import type { Case } from '../../../contract/cases.js'
import type { Was } from '../../../contract/common.js'
import type { CaseResult } from '../../../contract/runs.js'
import type {
  GradeChange,
  GradedResult,
  GradingPage,
  GradingQuery,
  SavedGrade,
} from '../../../contract/stored-runs.js'
import type { Prisma, Run } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import { pageOf, readCursor } from '../../../platform/http/cursor.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import {
  caseIsGone,
  expectedAnswer,
  gradeReply,
  readUsableCases,
  rubricOf,
  standardOf,
} from '../../datasets/index.js'
import { gradeRun, placeholdersOf, replyOf, type GradedRun } from './apply-grades.js'
import { isCaseId } from './write-results.js'

function filterOf({ show, caseId }: GradingQuery, { graded }: GradedRun) {
  const idsOf = (isWanted: (result: GradedResult) => boolean) =>
    [...graded.values()].filter(isWanted).map((result) => result.caseId)
  const done = idsOf(({ grade }) => grade !== undefined)
  const takenBack = idsOf(({ grade }) => grade === undefined)
  const filters: Record<GradingQuery['show'], Prisma.RunResultWhereInput> = {
    unchecked: { OR: [{ status: 'unchecked' }, { caseId: { in: takenBack } }] },
    // Quotes inside a text are escaped, so only the field itself matches.
    judged: { json: { contains: '"gradedBy":"judge"' } },
    graded: {},
  }
  if (caseId) return { caseId }
  return { ...filters[show], caseId: show === 'graded' ? { in: done } : { notIn: done } }
}

async function readCasesOf(context: Context, projectId: number, caseIds: string[]) {
  const held = await context.db.prisma.case.findMany({
    where: { projectId, id: { in: caseIds.filter(isCaseId) } },
    select: { id: true, datasetId: true },
  })
  const cases = new Map<string, Case>()
  const ids = held.map(({ id }) => id)
  for (const datasetId of new Set(held.map((row) => row.datasetId))) {
    const page = await readUsableCases(context, datasetId, { ids, limit: ids.length })
    for (const one of page.cases) cases.set(one.id, one)
  }
  return cases
}

function itemOf(result: GradedResult, held?: Case): GradingPage['items'][number] {
  const reply = replyOf(result)
  if (!held || !reply) return { result, case: null, masked: false }
  const content = { ...held, grades: undefined }
  // An app may repeat a placeholder that the case gave it, and that matches anywhere.
  const given = new Set(placeholdersOf(content))
  return {
    result,
    case: {
      ...content,
      rubric: rubricOf(held),
      approvedAnswer: expectedAnswer(held),
      standard: standardOf(held),
    },
    masked: placeholdersOf(reply).some((placeholder) => !given.has(placeholder)),
  }
}

export async function listForGrading(
  context: Context,
  run: Run,
  query: GradingQuery,
): Promise<GradingPage> {
  const { prisma } = context.db
  const gradedRun = await gradeRun(context, run)
  const where = { runId: run.id, ...filterOf(query, gradedRun) }
  const found = await prisma.runResult.findMany({
    where: { ...where, position: { gt: readCursor(z.int32(), query.cursor) ?? 0 } },
    orderBy: { position: 'asc' },
    take: query.limit + 1,
  })
  const { rows, nextCursor } = pageOf(found, query.limit, ({ position }) => position)
  const ids = rows.map(({ caseId }) => caseId)
  const cases = await readCasesOf(context, run.projectId, ids)
  const items = rows.map(({ caseId, json }) =>
    itemOf(gradedRun.graded.get(caseId) ?? (JSON.parse(json) as CaseResult), cases.get(caseId)),
  )
  return { run: gradedRun.run, items, total: await prisma.runResult.count({ where }), nextCursor }
}

export async function saveGrade(
  context: Context,
  run: Run,
  { caseId, verdict, against, by, was }: GradeChange & { by: string; was?: Was },
): Promise<SavedGrade> {
  const row = await context.db.prisma.runResult.findFirst({ where: { runId: run.id, caseId } })
  if (!row) throw new HttpProblem(404, 'result_not_found', `The run has no result for ${caseId}.`)
  const reply = replyOf(JSON.parse(row.json) as CaseResult)
  if (!reply) throw new HttpProblem(422, 'no_answer', 'This result has no answer to grade.')
  if (!isCaseId(caseId)) throw caseIsGone()
  const grade = verdict && { verdict, by }
  const dropped = await gradeReply(context, run.projectId, { caseId, reply, grade, against, was })
  context.realtime.changed(run.projectId, 'runs')
  return { grade, dropped }
}
