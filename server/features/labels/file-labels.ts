import type { Filing, FilingReply } from '../../contract/taxonomy.js'
import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { enqueueSelected } from '../../platform/jobs/enqueue.js'
import {
  idsMeaning,
  readTaxonomy,
  requireCategories,
  survivorsOf,
  type Taxonomy,
} from './categories.js'
import { rejudge } from './judgment/rejudge.js'

// Each of these runs inside a change to the taxonomy, which keeps labels from being saved meanwhile.

/** Puts the labels' traces into categories and takes them out of others. No label changes. */
export async function fileLabels(
  tx: Models,
  projectId: number,
  filing: Filing,
): Promise<FilingReply> {
  const labelIds = [...new Set(filing.labelIds)]
  const labels = await tx.label.findMany({
    where: { projectId, id: { in: labelIds }, withdrawn: false },
    select: { id: true, traceKey: true },
  })
  if (labels.length < labelIds.length) {
    const detail = 'Some of these labels were withdrawn, or are not in this project'
    throw new HttpProblem(422, 'unknown_label', detail)
  }
  const taxonomy = await readTaxonomy(tx, projectId)
  requireCategories(taxonomy, filing.add)
  const add = survivorsOf(taxonomy, filing.add)
  const remove = survivorsOf(taxonomy, filing.remove).filter((id) => !add.includes(id))
  const traceKeys = [...new Set(labels.map(({ traceKey }) => traceKey))]

  // Filing a trace again where it is confirms it, which ends its wait for a re-sort.
  const categoryId = { in: [...add, ...remove] }
  await tx.unsorted.deleteMany({ where: { traceKey: { in: traceKeys }, categoryId } })
  for (const id of remove) await takeOut(tx, taxonomy, traceKeys, id)
  for (const id of add) await putIn(tx, taxonomy, traceKeys, id)
  await rejudge(tx, projectId, traceKeys)

  const failures = await tx.judgment.findMany({
    where: { traceKey: { in: traceKeys }, verdict: 'fail' },
    select: { traceKey: true },
  })
  const failedKeys = new Set(failures.map(({ traceKey }) => traceKey))
  const others = labels.filter(({ traceKey }) => !failedKeys.has(traceKey))
  return { notFailures: others.map(({ id }) => id) }
}

/** Also under each id from before a merge that the trace has had, which an undo could bring back. */
async function takeOut(tx: Models, taxonomy: Taxonomy, traceKeys: string[], categoryId: string) {
  await tx.$executeRaw`
    INSERT INTO "Filing" ("traceKey", "categoryId", filed)
    SELECT *, false FROM (
      SELECT key, ${categoryId}::uuid FROM unnest(${traceKeys}::uuid[]) key
      UNION SELECT "traceKey", "categoryId" FROM "Filing" WHERE "traceKey" = ANY(${traceKeys}::uuid[])
      UNION SELECT "traceKey", unnest(past."categoryIds")
        FROM "Label" JOIN "LabelRevision" past ON past."labelId" = id
        WHERE "traceKey" = ANY(${traceKeys}::uuid[])
    ) had(key, id) WHERE id = ANY(${idsMeaning(taxonomy, [categoryId])}::uuid[])
    ON CONFLICT ("traceKey", "categoryId") DO UPDATE SET filed = false`
}

/**
 * Under the ids by which the trace is in the category, or else was in it, so that undoing a merge
 * returns it to where it came from.
 */
async function putIn(tx: Models, taxonomy: Taxonomy, traceKeys: string[], categoryId: string) {
  await tx.$executeRaw`
    INSERT INTO "Filing" ("traceKey", "categoryId", filed)
    SELECT DISTINCT key, id, true FROM (
      SELECT key, id, rank() OVER (PARTITION BY key ORDER BY CASE
        WHEN coalesce(filed, chosen) THEN 1 WHEN id <> ${categoryId}::uuid THEN 2 ELSE 3 END)
      FROM (
        SELECT key, ${categoryId}::uuid, false FROM unnest(${traceKeys}::uuid[]) key
        UNION SELECT "traceKey", "categoryId", false FROM "Filing" WHERE "traceKey" = ANY(${traceKeys}::uuid[])
        UNION SELECT "traceKey", unnest("categoryIds"), true FROM "Label"
          WHERE "traceKey" = ANY(${traceKeys}::uuid[]) AND NOT withdrawn
      ) had(key, id, chosen)
      LEFT JOIN "Filing" ON ("traceKey", "categoryId") = (key, id)
      WHERE id = ANY(${idsMeaning(taxonomy, [categoryId])}::uuid[])
    ) ranked WHERE rank = 1
    ON CONFLICT ("traceKey", "categoryId") DO UPDATE SET filed = true`
}

/** Files what a lead put into these categories under the target instead. */
export async function moveFilings(
  tx: Models,
  projectId: number,
  sourceIds: string[],
  targetId: string,
) {
  const where = { categoryId: { in: sourceIds }, filed: true }
  const traceKeys = (await tx.filing.findMany({ where })).map(({ traceKey }) => traceKey)
  await putIn(tx, await readTaxonomy(tx, projectId), traceKeys, targetId)
  await tx.filing.deleteMany({ where })
}

/** Follows a change to these categories: a new name, the archive, a merge or the undoing of one. */
export async function rejudgeCategories(tx: Models, projectId: number, categoryIds: string[]) {
  const filed = await tx.judgment.findMany({
    where: { projectId, categoryIds: { hasSome: categoryIds } },
    select: { traceKey: true },
  })
  const traceKeys = filed.map(({ traceKey }) => traceKey)
  await rejudge(tx, projectId, traceKeys)
  // A new name changes no judgment, but does change what other services were sent.
  const all = enqueueSelected('labels-changed', 'SELECT unnest($1::uuid[])', `'epoch'`)
  await tx.$executeRawUnsafe(all, traceKeys)
}

/**
 * Offers a category's traces for a re-sort, also those that are not settled yet. Returns a label's
 * id for each that was not waiting for one already.
 */
export async function markUnsorted(
  tx: Models,
  projectId: number,
  categoryId: string,
  savedAfter?: Date,
): Promise<number[]> {
  const ids = idsMeaning(await readTaxonomy(tx, projectId), [categoryId])
  const marked = await tx.$queryRaw<{ id: number }[]>`
    WITH held AS (
      SELECT id, "traceKey" FROM "Label" label
      WHERE "projectId" = ${projectId} AND NOT withdrawn AND CASE
        WHEN ${savedAfter ?? null}::timestamptz IS NOT NULL
          THEN "updatedAt" > ${savedAfter ?? null} AND "categoryIds" && ${ids}::uuid[]
        ELSE "categoryIds" && ${ids}::uuid[]
          OR "traceKey" IN (SELECT "traceKey" FROM "Filing" WHERE filed AND "categoryId" = ANY(${ids}::uuid[]))
        END
    ), marked AS (
      INSERT INTO "Unsorted" SELECT DISTINCT "traceKey", ${categoryId}::uuid FROM held
      ON CONFLICT DO NOTHING RETURNING "traceKey"
    )
    SELECT min(id) AS id FROM held JOIN marked USING ("traceKey") GROUP BY "traceKey"`
  return marked.map(({ id }) => id)
}

export async function markSorted(tx: Models, categoryId: string, labelIds: number[]) {
  await tx.$executeRaw`
    DELETE FROM "Unsorted" WHERE "categoryId" = ${categoryId}::uuid
      AND "traceKey" IN (SELECT "traceKey" FROM "Label" WHERE id = ANY(${labelIds}::int[]))`
}

/** How many traces are in a category, or will be if their labels are settled as failures. */
export async function countUses(models: Models, projectId: number, categoryId: string) {
  const [uses] = await models.$queryRaw<{ settled: number; unsettled: number }[]>`
    SELECT count(*) FILTER (WHERE state = 'settled')::int AS settled,
           count(*) FILTER (WHERE state <> 'settled')::int AS unsettled
    FROM "Judgment" judgment
    WHERE "projectId" = ${projectId} AND (${categoryId}::uuid = ANY("categoryIds") OR state <> 'settled' AND coalesce(
      (SELECT filed FROM "Filing" WHERE "traceKey" = judgment."traceKey" AND "categoryId" = ${categoryId}::uuid),
      EXISTS (SELECT FROM "Label" WHERE "traceKey" = judgment."traceKey" AND NOT withdrawn
                AND ${categoryId}::uuid = ANY("categoryIds"))))`
  return { settled: 0, unsettled: 0, ...uses }
}
