import * as z from 'zod'
import { categoryFields, version, type Version } from '../../contract/taxonomy.js'
import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'
import {
  countUses,
  markSorted,
  markUnsorted,
  moveFilings,
  rejudgeCategories,
} from '../labels/index.js'
import { requireSoundNames } from './names.js'

const MOST_LISTED = 200

const undoRecord = z.object({
  before: z.array(
    z.object({
      id: z.string(),
      fields: categoryFields
        .extend({ archived: z.boolean(), mergedInto: z.string().nullable() })
        .partial(),
    }),
  ),
  createdIds: z.array(z.string()),
  unsorted: z.array(z.object({ categoryId: z.string(), labelIds: z.array(z.int()) })),
  merge: z.object({ targetId: z.string() }).optional(),
  splitFrom: z.string().optional(),
})
export type UndoRecord = z.infer<typeof undoRecord>

/** Newest first. */
export async function listVersions(models: Models, projectId: number): Promise<Version[]> {
  const rows = await models.taxonomyVersion.findMany({
    where: { projectId },
    omit: { undo: true },
    orderBy: { number: 'desc' },
    take: MOST_LISTED,
  })
  return rows.map((row) => version.parse({ ...row, createdAt: row.createdAt.toISOString() }))
}

/** The latest version that is not undone, or 0. */
export async function currentVersion(models: Models, projectId: number): Promise<number> {
  const where = { projectId, undone: false }
  const latest = await models.taxonomyVersion.aggregate({ where, _max: { number: true } })
  return latest._max.number ?? 0
}

/** Naming the version keeps two leads from each undoing one. What was filed since is kept. */
export async function undoVersion(tx: Models, projectId: number, number: number): Promise<void> {
  const current = await currentVersion(tx, projectId)
  if (number !== current) {
    const detail = current
      ? `Only the latest version, ${current}, can be undone.`
      : 'There is nothing to undo.'
    throw new HttpProblem(409, 'not_latest_version', detail)
  }
  const { undo, createdAt } = await tx.taxonomyVersion.update({
    where: { projectId_number: { projectId, number } },
    data: { undone: true },
  })
  const record = undoRecord.parse(undo)
  const { before, createdIds, unsorted, merge, splitFrom } = record
  for (const { id, fields } of before) await tx.category.updateMany({ where: { id }, data: fields })
  // A label saved during the merge may have meant any of its categories.
  if (merge) await markUnsorted(tx, projectId, merge.targetId, createdAt)
  for (const { categoryId, labelIds } of unsorted) await markSorted(tx, categoryId, labelIds)
  await removeCreated(tx, projectId, createdIds, splitFrom)
  await requireSoundNames(tx, projectId)
  await followVersion(tx, projectId, record)
}

/** Judges again the traces in every category that a version, or its undoing, touches. */
export function followVersion(tx: Models, projectId: number, record: UndoRecord): Promise<void> {
  return rejudgeCategories(tx, projectId, [
    ...record.before.map(({ id }) => id),
    ...record.createdIds,
    ...record.unsorted.map(({ categoryId }) => categoryId),
    ...(record.merge ? [record.merge.targetId] : []),
  ])
}

/** A category that has notes goes back into the one that it was split from, or to the archive. */
async function removeCreated(tx: Models, projectId: number, ids: string[], splitFrom?: string) {
  if (splitFrom && (await tx.category.count({ where: { id: splitFrom } }))) {
    await moveFilings(tx, projectId, ids, splitFrom)
    await tx.category.updateMany({ where: { id: { in: ids } }, data: { mergedInto: splitFrom } })
    return
  }
  for (const id of ids) {
    const { settled, unsettled } = await countUses(tx, projectId, id)
    if (settled + unsettled === 0) await tx.category.deleteMany({ where: { id } })
    else await tx.category.updateMany({ where: { id }, data: { archived: true } })
  }
}
