import type { AddedCases } from '../../contract/datasets.js'
import type { Prisma } from '../../generated/prisma/client.js'
import type { Models } from '../../platform/database/types.js'
import type { SettledJudgment } from '../labels/index.js'
import { buildCases } from './build-cases.js'
import { splitOf } from './cases/split.js'
import { CASES_AT_ONCE, ensureDataset, lockDataset, type DatasetAddress } from './datasets.js'
import { basisOf } from './follow/basis.js'
import { followCases } from './follow/follow-cases.js'
import { asUuid } from './cases/import-cases.js'
import { rowKey } from '../../platform/database/row-key.js'

export interface StoredCases extends AddedCases {
  missingTraceIds: string[]
  removed?: number
}

/** Only a person who names a trace brings back its removed case, or refreshes one on hold. */
export type Chooser = 'name' | 'filter' | 'rule'

/** Gives each judgment a case, unless it has one. Makes the dataset if it is new. */
export async function storeCases(
  tx: Models,
  address: DatasetAddress,
  judgments: SettledJudgment[],
  { by, now }: { by: Chooser; now: Date },
): Promise<StoredCases> {
  await ensureDataset(tx, address, now)
  const datasetId = await lockDataset(tx, address)
  const stored: StoredCases = { added: 0, refreshed: 0, unchanged: 0, missingTraceIds: [] }

  for (let start = 0; start < judgments.length; start += CASES_AT_ONCE) {
    const batch = judgments.slice(start, start + CASES_AT_ONCE)
    const ofBatch = { datasetId, traceKey: { in: batch.map(({ traceKey }) => traceKey) } }
    if (by === 'name') await tx.removedCase.deleteMany({ where: ofBatch })
    const removed = await tx.removedCase.findMany({ where: ofBatch })
    const removedKeys = new Set(removed.map(({ traceKey }) => traceKey))
    const outcomes = await refreshCases(tx, ofBatch, by)

    const due: SettledJudgment[] = []
    for (const judgment of batch) {
      const { traceKey } = judgment
      const outcome = outcomes.get(traceKey) ?? (removedKeys.has(traceKey) ? 'removed' : undefined)
      if (outcome) stored[outcome] = (stored[outcome] ?? 0) + 1
      else due.push(judgment)
    }

    const contents = await buildCases(tx, address.projectId, due)
    const fresh: Prisma.CaseCreateManyInput[] = []
    for (const { projectId, traceKey, traceId, labelId, labelRevision, digest } of due) {
      const content = contents.get(traceKey)
      if (!content) {
        stored.missingTraceIds.push(traceId)
        continue
      }
      fresh.push({
        // A rule's case can leave and come back, and runs know it by its id.
        id: by === 'rule' ? asUuid(rowKey(`rule:${datasetId}:${traceKey}`)) : undefined,
        projectId,
        datasetId,
        traceKey,
        labelId,
        labelRevision,
        content,
        basis: basisOf(content),
        followed: digest,
        byRule: by === 'rule',
        split: splitOf(content),
        createdAt: now,
      })
    }
    await tx.case.createMany({ data: fresh })
    stored.added += fresh.length
  }
  return stored
}

/** What became of each case that is already there, by its trace's key. */
async function refreshCases(tx: Models, ofBatch: Prisma.CaseWhereInput, by: Chooser) {
  // A case written by hand may name the trace too, and is not the judgment's.
  const where = { ...ofBatch, labelId: { not: null } }
  const find = () => tx.case.findMany({ where, select: { id: true, traceKey: true, hold: true } })
  if (by !== 'rule')
    await tx.case.updateMany({ where: { ...where, byRule: true }, data: { byRule: false } })
  const ids = (await find()).map(({ id }) => id)
  const followed = await followCases(tx, ids, by === 'name' ? 'keep-edits' : undefined)

  const outcomes = new Map<string | null, 'onHold' | 'refreshed' | 'unchanged'>()
  for (const { id, traceKey, hold } of await find()) {
    if (hold) outcomes.set(traceKey, 'onHold')
    else outcomes.set(traceKey, followed.includes(id) ? 'refreshed' : 'unchanged')
  }
  return outcomes
}
