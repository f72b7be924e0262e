import * as z from 'zod'
import {
  runKind,
  type RunKind,
  type RunPage,
  type RunSummary,
  type StoredRun,
} from '../../../contract/stored-runs.js'
import type { Run } from '../../../generated/prisma/client.js'
import type { Models } from '../../../platform/database/types.js'
import { pageOf, readCursor } from '../../../platform/http/cursor.js'
import { HttpProblem } from '../../../platform/http/problem.js'

/** A row with no fingerprint lacks some of its results, and no reader may see it. */
export const WHOLE = { fingerprint: { not: null } }

/** As it was uploaded, before any grade. */
export function describeRun({ id, kind, datasetId, summary }: Run): StoredRun {
  const described = JSON.parse(summary) as RunSummary
  const agreement = { compared: 0, agreed: 0 }
  return { id, kind: runKind.parse(kind), tied: datasetId !== null, ...described, agreement }
}

export async function findRun(models: Models, projectId: number, id: number): Promise<Run> {
  const found = await models.run.findFirst({ where: { id, projectId, ...WHOLE } })
  if (found) return found
  throw new HttpProblem(404, 'run_not_found', `There is no run ${id}.`)
}

export async function listRuns(
  models: Models,
  projectId: number,
  { kind, cursor, limit }: { kind: RunKind; cursor?: string; limit: number },
  withGrades: (run: Run) => Promise<{ run: StoredRun }>,
): Promise<RunPage> {
  const found = await models.run.findMany({
    where: { projectId, kind, id: { lt: readCursor(z.int32(), cursor) ?? undefined }, ...WHOLE },
    orderBy: { id: 'desc' },
    take: limit + 1,
  })
  const { rows, nextCursor } = pageOf(found, limit, ({ id }) => id)
  const runs: StoredRun[] = []
  for (const row of rows) runs.push((await withGrades(row)).run)
  return { runs, nextCursor }
}
