import { schedule } from '../../contract/dataset-versions.js'
import { datasetRule, type Dataset, type DatasetRule } from '../../contract/datasets.js'
import { MINUTE_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { lockEdits } from '../../platform/http/overwrite.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { readTaxonomy, type Taxonomy } from '../labels/index.js'

const LONGEST_CHANGE_MS = MINUTE_MS
/** How many cases, each with its whole conversation, are in memory at once. */
export const CASES_AT_ONCE = 100

/** A dataset's name within its project. */
export interface DatasetAddress {
  projectId: number
  name: string
}

export async function listDatasets(models: Models, projectId: number): Promise<Dataset[]> {
  const datasets = await models.dataset.findMany({ where: { projectId }, orderBy: { id: 'asc' } })
  const groups = await models.case.groupBy({
    by: ['datasetId'],
    where: { datasetId: { in: datasets.map(({ id }) => id) }, retired: false },
    _count: { _all: true, hold: true },
  })
  const counts = new Map(groups.map((group) => [group.datasetId, group._count]))
  const taxonomy = await readTaxonomy(models, projectId)
  return datasets.map((row) => {
    const { _all: all = 0, hold: onHold = 0 } = counts.get(row.id) ?? {}
    return {
      name: row.name,
      caseCount: all - onHold,
      onHold,
      rule: shownRule(datasetRule.nullable().parse(row.rule), taxonomy),
      schedule: schedule.nullable().parse(row.schedule),
    }
  })
}

/** A deleted category stays in a rule, which without it could mean any category. */
export function shownId(id: string, taxonomy: Taxonomy): string {
  return taxonomy.get(id)?.id ?? id
}

/** A rule keeps the category ids that it was given, and shows what they were merged into. */
export function shownRule(rule: DatasetRule | null, taxonomy: Taxonomy): DatasetRule | null {
  if (!rule) return null
  const ids = new Set(rule.categoryIds.map((id) => shownId(id, taxonomy)))
  return { ...rule, categoryIds: [...ids].toSorted() }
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
    return { name: address.name, caseCount: 0, onHold: 0, rule: null, schedule: null }
  throw new HttpProblem(409, 'dataset_exists', `A dataset named "${address.name}" already exists.`)
}

export async function deleteDataset(tx: Models, address: DatasetAddress): Promise<void> {
  const { projectId, name } = address
  const id = await findDatasetId(tx, address)
  await lockEdits(tx, 'canary', projectId)
  if (await tx.canary.count({ where: { projectId, dataset: name } })) {
    const detail = `The canary runs a version of "${name}". Give it another dataset, or remove it, first.`
    throw new HttpProblem(409, 'dataset_in_use', detail)
  }
  await tx.dataset.deleteMany({ where: { id } })
}

/** Changes to one dataset take turns, so each sees the cases that the last one left. Gives its id. */
export async function lockDataset(tx: Models, address: DatasetAddress): Promise<number> {
  const datasetId = await findDatasetId(tx, address)
  await lockDatasetById(tx, datasetId)
  return datasetId
}

export async function lockDatasetById(tx: Models, datasetId: number): Promise<void> {
  // An erasure waits for this lock, so no case is made from text that it is deleting.
  await tx.$executeRaw`LOCK TABLE "Tombstone" IN ACCESS SHARE MODE`
  await tx.$executeRaw`SELECT FROM "Dataset" WHERE id = ${datasetId} FOR UPDATE`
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
