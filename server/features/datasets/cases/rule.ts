import { isDeepStrictEqual } from 'node:util'
import type { Was } from '../../../contract/common.js'
import { datasetRule, type DatasetRule } from '../../../contract/datasets.js'
import { Prisma } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import type { Models, Sql } from '../../../platform/database/types.js'
import { refuseOverwrite } from '../../../platform/http/overwrite.js'
import { enqueueSelected } from '../../../platform/jobs/enqueue.js'
import { readSettled, readTaxonomy, requireCategories, type Taxonomy } from '../../labels/index.js'
import {
  changeDatasets,
  lockDataset,
  shownId,
  shownRule,
  type DatasetAddress,
} from '../datasets.js'
import { CASES_WITH_JUDGMENTS, MEETS_RULE } from '../follow/standing.js'
import { storeCases } from '../store-cases.js'

/**
 * Pairs the judgment of each label in `$1` with the datasets whose rule it meets, unless the dataset
 * has a case for its trace, or a lead removed one.
 */
export const OWED_CASES = `
  SELECT dataset."projectId", dataset.name, array_agg(judgment."labelId" ORDER BY judgment."firstLabelId") AS "labelIds"
  FROM "Judgment" judgment
  JOIN "Dataset" dataset ON dataset."projectId" = judgment."projectId" AND dataset.rule IS NOT NULL
  WHERE judgment."labelId" = ANY($1::int[]) AND ${MEETS_RULE}
    AND NOT EXISTS (SELECT FROM "Case" WHERE "traceKey" = judgment."traceKey" AND "datasetId" = dataset.id)
    AND NOT EXISTS (SELECT FROM "RemovedCase" WHERE "traceKey" = judgment."traceKey" AND "datasetId" = dataset.id)
    AND (EXISTS (SELECT FROM "Trace" WHERE key = judgment."traceKey") OR EXISTS (
      SELECT FROM "LabelRevision"
      WHERE "labelId" = judgment."labelId" AND revision = judgment."labelRevision" AND jsonb_typeof(pinned) = 'object'))
  GROUP BY dataset.id`

export interface OwedCases extends DatasetAddress {
  labelIds: number[]
}

export async function storeOwedCases(context: Context, labelIds: number[]): Promise<void> {
  const { rows } = await context.db.pool.query<OwedCases>(OWED_CASES, [labelIds])
  for (const { projectId, name } of rows) {
    await changeDatasets(context, projectId, async (tx) => {
      await tx.$executeRaw`
        SELECT FROM "Dataset" WHERE "projectId" = ${projectId} AND name = ${name} FOR UPDATE`
      // The rule may have changed, or the dataset been deleted, while this waited.
      const owed = await tx.$queryRawUnsafe<OwedCases[]>(OWED_CASES, labelIds)
      const own = owed.find((one) => one.projectId === projectId && one.name === name)
      if (!own) return
      const judgments = await readSettled(tx, { labelId: { in: own.labelIds } })
      await storeCases(tx, { projectId, name }, judgments, { by: 'rule', now: context.clock.now() })
    })
  }
}

// A new rule is no reason to drop what the old one added.
const KEEP_EARLIER_CASES = `
  UPDATE "Case" SET "byRule" = false WHERE id IN (
    SELECT kept.id FROM ${CASES_WITH_JUDGMENTS}
    WHERE dataset.id = $1 AND kept."byRule" AND kept.hold IS NULL
      AND (dataset.rule IS NULL OR NOT ${MEETS_RULE}))`

/** An id that the form showed in place of a merged category still means that category. */
function idsToStore(given: string[], before: string[], taxonomy: Taxonomy): string[] {
  const ids = given.flatMap((anyCase) => {
    const id = anyCase.toLowerCase()
    const shownAsIt = before.filter((old) => old === id || shownId(old, taxonomy) === id)
    if (shownAsIt.length > 0) return shownAsIt
    requireCategories(taxonomy, [id])
    return id
  })
  return [...new Set(ids)].toSorted()
}

/** A rule that has changed also queues the judgments that the project has already. */
export async function setRule(
  tx: Models,
  address: DatasetAddress,
  given: DatasetRule | null,
  now: Date,
  was?: Was,
): Promise<void> {
  const { projectId } = address
  const id = await lockDataset(tx, address)
  const taxonomy = await readTaxonomy(tx, projectId)
  const row = await tx.dataset.findUniqueOrThrow({ where: { id } })
  const before = datasetRule.nullable().parse(row.rule)
  const rule = given && {
    ...given,
    categoryIds: idsToStore(given.categoryIds, before?.categoryIds ?? [], taxonomy),
  }
  refuseOverwrite(was, { rule: shownRule(before, taxonomy) }, { rule: shownRule(rule, taxonomy) })
  if (isDeepStrictEqual(rule, before)) return
  await tx.dataset.update({ where: { id }, data: { rule: rule ?? Prisma.DbNull } })
  await tx.$executeRawUnsafe(KEEP_EARLIER_CASES, id)
  if (!rule) return
  const settled = `SELECT "labelId" FROM "Judgment" WHERE "projectId" = $1 AND state = 'settled' ORDER BY "firstLabelId"`
  await tx.$executeRawUnsafe(enqueueSelected('apply-rules', settled, '$2'), projectId, now)
}

/** A label that came before its trace can become a case only now. */
export async function offerArrivedTraces(sql: Sql, traceKeys: string[], now: Date): Promise<void> {
  const labelled = `
    SELECT "labelId" FROM "Judgment" judgment WHERE "traceKey" = ANY($1::uuid[]) AND state = 'settled'
      AND EXISTS (SELECT FROM "Dataset" WHERE "projectId" = judgment."projectId" AND rule IS NOT NULL)`
  await sql.query(enqueueSelected('apply-rules', labelled, '$2'), [traceKeys, now])
}
