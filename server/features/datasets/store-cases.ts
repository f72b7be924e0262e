import { caseContent } from '../../contract/cases.js'
import type { AddedCases } from '../../contract/datasets.js'
import type { Prisma } from '../../generated/prisma/client.js'
import type { Models } from '../../platform/database/types.js'
import type { SettledJudgment as Label } from '../labels/index.js'
import { buildCases } from './build-cases.js'
import { keepEdits } from './cases/edited-fields.js'
import { splitOf } from './cases/split.js'
import { ensureDataset, lockDataset, type DatasetAddress } from './datasets.js'
import { isCurrent } from './staleness.js'

/** How many cases, each with its whole conversation, are in memory at once. */
export const CASES_AT_ONCE = 100

export interface StoredCases extends AddedCases {
  missingTraceIds: string[]
}

/** Adds a case for each settled label, or refreshes its stale one. Makes the dataset if it is new. */
export async function storeCases(
  tx: Models,
  address: DatasetAddress,
  labels: Label[],
  createdAt: Date,
): Promise<StoredCases> {
  await ensureDataset(tx, address, createdAt)
  const datasetId = await lockDataset(tx, address)

  const cases = await tx.case.findMany({
    where: {
      datasetId,
      traceKey: { in: labels.map(({ traceKey }) => traceKey) },
      // A case written by hand may name the trace too, and is not the label's to refresh.
      content: { path: ['origin', 'labelId'], gt: 0 },
    },
    omit: { content: true },
  })
  const heldByTrace = new Map(cases.map((held) => [held.traceKey, held]))
  const due = labels.filter((label) => {
    const held = heldByTrace.get(label.traceKey)
    return !held || !isCurrent(held, label)
  })
  const unchanged = labels.length - due.length
  const stored: StoredCases = { added: 0, refreshed: 0, unchanged, missingTraceIds: [] }

  for (let start = 0; start < due.length; start += CASES_AT_ONCE) {
    const batch = due.slice(start, start + CASES_AT_ONCE)
    const contents = await buildCases(tx, address.projectId, batch)
    const fresh: Prisma.CaseCreateManyInput[] = []

    for (const { labelId, labelRevision, projectId, traceKey, traceId } of batch) {
      const content = contents.get(labelId)
      const held = heldByTrace.get(traceKey)
      const source = { labelId, labelRevision }
      if (!content) {
        stored.missingTraceIds.push(traceId)
      } else if (held) {
        const where = { id: held.id }
        const before = await tx.case.findUniqueOrThrow({ where })
        const kept = keepEdits(content, caseContent.parse(before.content), held.edited)
        await tx.case.update({ where, data: { ...source, content: kept } })
        stored.refreshed += 1
      } else {
        fresh.push({
          projectId,
          datasetId,
          traceKey,
          ...source,
          content,
          split: splitOf(content),
          createdAt,
        })
      }
    }
    await tx.case.createMany({ data: fresh })
    stored.added += fresh.length
  }
  return stored
}
