import * as z from 'zod'
import type { CaseResult } from '../../../contract/runs.js'
import type { ResultPage } from '../../../contract/stored-runs.js'
import type { Models, Sql } from '../../../platform/database/types.js'
import { pageOf, readCursor } from '../../../platform/http/cursor.js'
import type { GradedRun } from './apply-grades.js'
import { isCaseId } from './write-results.js'

const OUTLINES_AT_ONCE = 500

/** What the gate reads of a result. */
function outlineOf(result: CaseResult): CaseResult {
  const { caseId, status, critical, categories, gradedBy, unable } = result
  const checks = result.checks.map(({ type, passed }) => ({ type, passed, value: '' }))
  return { caseId, status, critical, categories, gradedBy, unable, checks }
}

/** A run's results without their texts. */
export async function readOutlines(sql: Sql, { run, graded }: GradedRun): Promise<CaseResult[]> {
  const results: CaseResult[] = []
  for (let after = 0; ;) {
    const { rows } = await sql.query<{ position: number; json: string }>(
      `SELECT position, json FROM "RunResult"
       WHERE "runId" = $1 AND position > $2 ORDER BY position LIMIT ${OUTLINES_AT_ONCE}`,
      [run.id, after],
    )
    for (const { position, json } of rows) {
      const result = JSON.parse(json) as CaseResult
      results.push(outlineOf(graded.get(result.caseId) ?? result))
      after = position
    }
    if (rows.length < OUTLINES_AT_ONCE) return results
  }
}

export async function readResultsOf(models: Models, { run, graded }: GradedRun, caseIds: string[]) {
  const runId = run.id
  const rows = await models.runResult.findMany({ where: { runId, caseId: { in: caseIds } } })
  return new Map(
    rows.map(({ caseId, json }) => [
      caseId,
      graded.get(caseId) ?? (JSON.parse(json) as CaseResult),
    ]),
  )
}

/** The name of each case's dataset, for the cases that the project still holds. */
export async function datasetsOf(models: Models, projectId: number, caseIds: string[]) {
  const cases = await models.case.findMany({
    where: { projectId, id: { in: caseIds.filter(isCaseId) } },
    select: { id: true, dataset: { select: { name: true } } },
  })
  return new Map(cases.map(({ id, dataset }) => [id, dataset.name]))
}

export async function listResults(
  models: Models,
  projectId: number,
  { run, graded }: GradedRun,
  { cursor, limit }: { cursor?: string; limit: number },
): Promise<ResultPage> {
  const found = await models.runResult.findMany({
    where: { runId: run.id, position: { gt: readCursor(z.int32(), cursor) ?? 0 } },
    orderBy: { position: 'asc' },
    take: limit + 1,
  })
  const { rows, nextCursor } = pageOf(found, limit, ({ position }) => position)
  const ids = rows.map(({ caseId }) => caseId)
  const datasets = await datasetsOf(models, projectId, ids)
  const results = rows.map(({ caseId, json }) => ({
    ...(graded.get(caseId) ?? (JSON.parse(json) as CaseResult)),
    dataset: datasets.get(caseId) ?? null,
  }))
  return { run, results, nextCursor }
}
