import { schedule } from '../../contract/dataset-versions.js'
import { datasetRule, type Dataset } from '../../contract/datasets.js'
import { MINUTE_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'

const LONGEST_CHANGE_MS = MINUTE_MS

/** A dataset's name within its project. */
export interface DatasetAddress {
  projectId: number
  name: string
}

export async function listDatasets(models: Models, projectId: number): Promise<Dataset[]> {
  const datasets = await models.dataset.findMany({ where: { projectId }, orderBy: { id: 'asc' } })
  const held = await models.case.groupBy({
    by: ['datasetId'],
    where: { datasetId: { in: datasets.map(({ id }) => id) }, retired: false },
    _count: true,
  })
  const counts = new Map(held.map((group) => [group.datasetId, group._count]))
  return datasets.map((row) => ({
    name: row.name,
    caseCount: counts.get(row.id) ?? 0,
    rule: datasetRule.nullable().parse(row.rule),
    schedule: schedule.nullable().parse(row.schedule),
  }))
}

export async function findDatasetId(models: Models, address: DatasetAddress): Promise<number> {
  const found = await models.dataset.findUnique({ where: { projectId_name: address } })
  if (found) return found.id
  throw new HttpProblem(404, 'dataset_not_found', `There is no dataset named "${address.name}".`)
}

/** Says whether the dataset is new. */
export async function ensureDataset(
  models: Models,
  address: DatasetAddress,
  createdAt: Date,
): Promise<boolean> {
  const data = { ...address, createdAt }
  const { count } = await models.dataset.createMany({ data, skipDuplicates: true })
  return count > 0
}

export async function createDataset(
  models: Models,
  address: DatasetAddress,
  createdAt: Date,
): Promise<Dataset> {
  if (await ensureDataset(models, address, createdAt))
    return { name: address.name, caseCount: 0, rule: null, schedule: null }
  throw new HttpProblem(409, 'dataset_exists', `A dataset named "${address.name}" already exists.`)
}

export async function deleteDataset(models: Models, address: DatasetAddress): Promise<void> {
  await models.dataset.deleteMany({ where: { id: await findDatasetId(models, address) } })
}

/** Changes to one dataset take turns, so each sees the cases that the last one left. Gives its id. */
export async function lockDataset(tx: Models, address: DatasetAddress): Promise<number> {
  const datasetId = await findDatasetId(tx, address)
  await tx.$executeRaw`SELECT FROM "Dataset" WHERE id = ${datasetId} FOR UPDATE`
  return datasetId
}

/** Runs `work` in a transaction, then tells the project's consoles. */
export async function changeDatasets<Result>(
  { db, realtime }: Context,
  projectId: number,
  work: (tx: Models) => Promise<Result>,
): Promise<Result> {
  const result = await db.prisma.$transaction(work, { timeout: LONGEST_CHANGE_MS })
  realtime.changed(projectId, 'datasets')
  return result
}
