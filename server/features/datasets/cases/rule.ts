import type { Was } from '../../../contract/common.js'
import { datasetRule, type DatasetRule } from '../../../contract/datasets.js'
import { Prisma } from '../../../generated/prisma/client.js'
import type { Models, Sql } from '../../../platform/database/types.js'
import { refuseOverwrite } from '../../../platform/http/overwrite.js'
import { enqueueSelected } from '../../../platform/jobs/enqueue.js'
import { holdTaxonomy, readTaxonomy, requireCategories, survivorsOf } from '../../labels/index.js'
import { lockDataset, type DatasetAddress } from '../datasets.js'

/**
 * Pairs each of the labels in `$1` with the datasets whose rule it meets, unless the dataset has,
 * or once had, a case for its trace. A rule's category stands for whatever it was merged into.
 */
export const OWED_CASES = `
  SELECT dataset."projectId", dataset.name, array_agg(label."labelId" ORDER BY label."firstLabelId") AS "labelIds"
  FROM "Judgment" label
  JOIN "Dataset" dataset ON dataset."projectId" = label."projectId" AND dataset.rule IS NOT NULL
  WHERE label."labelId" = ANY($1::int[])
    AND label.verdict::text = coalesce(rule->>'verdict', label.verdict::text)
    AND (rule->'withCorrection' = 'false' OR label.correction <> '')
    AND (rule->'categoryIds' = '[]' OR EXISTS (
      WITH RECURSIVE meant(id) AS (
        SELECT jsonb_array_elements_text(rule->'categoryIds')::uuid
        UNION SELECT "mergedInto" FROM "Category" JOIN meant USING (id)
      )
      SELECT FROM meant WHERE id = ANY(label."categoryIds")))
    AND NOT EXISTS (SELECT FROM "Case" WHERE "traceKey" = label."traceKey" AND "datasetId" = dataset.id)
    AND NOT EXISTS (SELECT FROM "RemovedCase" WHERE "traceKey" = label."traceKey" AND "datasetId" = dataset.id)
    AND (EXISTS (SELECT FROM "Trace" WHERE key = label."traceKey") OR EXISTS (
      SELECT FROM "LabelRevision"
      WHERE "labelId" = label."labelId" AND revision = label."labelRevision" AND jsonb_typeof(pinned) = 'object'))
  GROUP BY dataset.id`

export interface OwedCases extends DatasetAddress {
  labelIds: number[]
}

/** Also queues the labels that the project has already. */
export async function setRule(
  tx: Models,
  address: DatasetAddress,
  given: DatasetRule | null,
  now: Date,
  was?: Was,
): Promise<void> {
  const { projectId } = address
  await holdTaxonomy(tx, projectId)
  const taxonomy = await readTaxonomy(tx, projectId)
  requireCategories(taxonomy, given?.categoryIds ?? [])
  const rule = given && {
    ...given,
    categoryIds: survivorsOf(taxonomy, given.categoryIds),
  }
  const id = await lockDataset(tx, address)
  const stored = await tx.dataset.findUniqueOrThrow({ where: { id } })
  refuseOverwrite(was, { rule: datasetRule.nullable().parse(stored.rule) }, { rule })
  await tx.dataset.update({ where: { id }, data: { rule: rule ?? Prisma.DbNull } })
  if (!rule) return
  const settled = `SELECT "labelId" FROM "Judgment" WHERE "projectId" = $1 AND state = 'settled' ORDER BY "firstLabelId"`
  await tx.$executeRawUnsafe(enqueueSelected('apply-rules', settled, '$2'), projectId, now)
}

/** A label that came before its trace can become a case only now. */
export async function offerArrivedTraces(sql: Sql, traceKeys: string[], now: Date): Promise<void> {
  const labelled = `
    SELECT "labelId" FROM "Judgment" label WHERE "traceKey" = ANY($1::uuid[]) AND state = 'settled'
      AND EXISTS (SELECT FROM "Dataset" WHERE "projectId" = label."projectId" AND rule IS NOT NULL)`
  await sql.query(enqueueSelected('apply-rules', labelled, '$2'), [traceKeys, now])
}
