import type { Case } from '../../../contract/cases.js'
import type { AddedCases } from '../../../contract/datasets.js'
import type { SmokeProposal } from '../../../contract/stored-runs.js'
import type { Run } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import type { Models } from '../../../platform/database/types.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { importCases, readUsableCases } from '../../datasets/index.js'
import { openGrades } from './apply-grades.js'
import { WHOLE } from './find-runs.js'
import { readOutlines } from './read-results.js'
import { isCaseId } from './write-results.js'

const RECENT_RUNS = 5
const FEWEST_RUNS = 2
const CASES_AT_ONCE = 250

async function passedByAll(context: Context, projectId: number, runs: Run[]): Promise<string[]> {
  const withGrades = await openGrades(context, projectId)
  const passes = new Map<string, number>()
  for (const run of runs) {
    for (const { caseId, status } of await readOutlines(context.db.pool, await withGrades(run))) {
      if (status === 'pass') passes.set(caseId, (passes.get(caseId) ?? 0) + 1)
    }
  }
  return [...passes.keys()].filter((id) => passes.get(id) === runs.length && isCaseId(id))
}

/** The working cases that the latest runs of this run's dataset all passed, in batches. */
async function findSteadyCases(context: Context, { projectId, datasetId, datasetHash }: Run) {
  const { db } = context
  const sameDataset = [{ datasetHash }, ...(datasetId === null ? [] : [{ datasetId }])]
  const runs = await db.prisma.run.findMany({
    where: { projectId, kind: 'gate', OR: sameDataset, ...WHOLE },
    orderBy: { id: 'desc' },
    take: RECENT_RUNS,
  })
  const ids = runs.length < FEWEST_RUNS ? [] : await passedByAll(context, projectId, runs)
  const batches: { datasetId: number; ids: string[] }[] = []
  for (let start = 0; start < ids.length; start += CASES_AT_ONCE) {
    const held = await db.prisma.case.findMany({
      where: {
        projectId,
        retired: false,
        hold: null,
        id: { in: ids.slice(start, start + CASES_AT_ONCE) },
      },
      select: { id: true, datasetId: true },
    })
    for (const source of new Set(held.map((row) => row.datasetId))) {
      const own = held.filter((row) => row.datasetId === source)
      batches.push({ datasetId: source, ids: own.map(({ id }) => id) })
    }
  }
  return { runs: runs.length, batches }
}

async function isTaken(models: Models, projectId: number, name: string): Promise<boolean> {
  return (await models.dataset.count({ where: { projectId, name } })) > 0
}

export async function proposeSmokeSet(context: Context, run: Run): Promise<SmokeProposal> {
  const { db } = context
  const { runs, batches } = await findSteadyCases(context, run)
  const source = await db.prisma.dataset.findUnique({ where: { id: batches[0]?.datasetId ?? 0 } })
  const name = source ? `${source.name.slice(0, 114)}-smoke` : 'smoke'
  const cases = batches.reduce((sum, { ids }) => sum + ids.length, 0)
  return { runs, cases, name, exists: await isTaken(db.prisma, run.projectId, name) }
}

/** A case whose origin was edited away still holds its trace's text, so its copy must name the trace. */
async function withOrigins(models: Models, cases: Case[]): Promise<Case[]> {
  const unnamed = cases.filter(({ origin }) => !origin.traceId).map(({ id }) => id)
  const rows = await models.$queryRaw<{ id: string; traceId: string }[]>`
    SELECT held.id::text, trace.id AS "traceId"
    FROM "Case" held JOIN "Trace" trace ON trace.key = held."traceKey"
    WHERE held.id = ANY(${unnamed}::uuid[])`
  const traceIds = new Map(rows.map(({ id, traceId }) => [id, traceId]))
  return cases.map((one) => ({
    ...one,
    origin: { ...one.origin, traceId: traceIds.get(one.id) ?? one.origin.traceId },
  }))
}

export async function makeSmokeSet(context: Context, run: Run, name: string): Promise<AddedCases> {
  const { prisma } = context.db
  const { projectId } = run
  if (await isTaken(prisma, projectId, name))
    throw new HttpProblem(409, 'dataset_exists', `A dataset named "${name}" already exists.`)
  const { batches } = await findSteadyCases(context, run)
  if (batches.length === 0) {
    const detail = `No case has passed every recent run, of which there must be ${FEWEST_RUNS} or more.`
    throw new HttpProblem(422, 'no_steady_cases', detail)
  }
  let added = 0
  for (const { datasetId, ids } of batches) {
    const { cases } = await readUsableCases(context, datasetId, { ids, limit: ids.length })
    const copies = await withOrigins(prisma, cases)
    if (copies.length === 0) continue
    added += (await importCases(context, { projectId, name }, copies, 'skip')).added
  }
  return { added, refreshed: 0, unchanged: 0 }
}
