import type { Category } from '../../contract/taxonomy.js'
import type { Models } from '../../platform/database/types.js'

export async function listCategories(
  models: Models,
  projectId: number,
  withArchived = false,
): Promise<Category[]> {
  const categories = await models.category.findMany({
    where: { projectId, mergedInto: null, archived: withArchived ? undefined : false },
    orderBy: { position: 'asc' },
    omit: { projectId: true, position: true, createdAt: true, mergedInto: true },
  })
  const filed = await models.$queryRaw<{ id: string; labelCount: number; unsortedCount: number }[]>`
    SELECT id::text, count(*)::int AS "labelCount",
      count(*) FILTER (WHERE id = ANY("unsortedIds"))::int AS "unsortedCount"
    FROM "Judgment", unnest("categoryIds") id
    WHERE "projectId" = ${projectId} AND state = 'settled' GROUP BY id`
  const counts = new Map(filed.map((row) => [row.id, row]))
  return categories.map((category) => ({
    ...category,
    labelCount: 0,
    unsortedCount: 0,
    ...counts.get(category.id),
  }))
}
