import * as z from 'zod'
import type { CaseResult, ResultStatus } from '../../../contract/runs.js'
import type { ResultPage } from '../../../contract/stored-runs.js'
import type { Run } from '../../../generated/prisma/client.js'
import type { Models, Sql } from '../../../platform/database/types.js'
import { pageOf, readCursor } from '../../../platform/http/cursor.js'
import { describeRun } from './find-runs.js'
import { isCaseId } from './write-results.js'

const OUTLINES_AT_ONCE = 2000

interface Outline {
  position: number
  caseId: string
  status: ResultStatus
  critical: boolean
  categories: string
}

/** A run's results without their texts and checks. */
export async function readOutlines(sql: Sql, runId: number): Promise<CaseResult[]> {
  const results: CaseResult[] = []
  for (let after = 0; ;) {
    const { rows } = await sql.query<Outline>(
      `SELECT position, "caseId", status, critical, categories FROM "RunResult"
       WHERE "runId" = $1 AND position > $2 ORDER BY position LIMIT ${OUTLINES_AT_ONCE}`,
      [runId, after],
    )
    for (const { position, categories, ...outline } of rows) {
      results.push({ ...outline, categories: JSON.parse(categories) as string[], checks: [] })
      after = position
    }
    if (rows.length < OUTLINES_AT_ONCE) return results
  }
}

export async function readResultsOf(models: Models, runId: number, caseIds: string[]) {
  const rows = await models.runResult.findMany({ where: { runId, caseId: { in: caseIds } } })
  return new Map(rows.map(({ caseId, json }) => [caseId, JSON.parse(json) as CaseResult]))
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
  run: Run,
  { cursor, limit }: { cursor?: string; limit: number },
): Promise<ResultPage> {
  const found = await models.runResult.findMany({
    where: { runId: run.id, position: { gt: readCursor(z.int32(), cursor) ?? 0 } },
    orderBy: { position: 'asc' },
    take: limit + 1,
  })
  const { rows, nextCursor } = pageOf(found, limit, ({ position }) => position)
  const ids = rows.map(({ caseId }) => caseId)
  const datasets = await datasetsOf(models, run.projectId, ids)
  const results = rows.map(({ caseId, json }) => ({
    ...(JSON.parse(json) as CaseResult),
    dataset: datasets.get(caseId) ?? null,
  }))
  return { run: describeRun(run), results, nextCursor }
}
