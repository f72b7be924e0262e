import type { Insights } from '../../../contract/insights.js'
import type { Models } from '../../../platform/database/types.js'
import { breakDown, bySegment } from './breakdowns.js'
import { countUnfiled, latestFailures } from './latest-failures.js'
import { saturationOf } from './saturation.js'
import { periodsOf } from './trend.js'

const MOST_FAILURES = 2000

function categoriesWithCases(models: Models, projectId: number) {
  return models.$queryRaw<{ id: string; name: string; cases: number }[]>`
    SELECT category.id::text, category.name, coalesce(covered.cases, 0) AS cases
    FROM "Category" category LEFT JOIN (
      SELECT "categoryId", count(DISTINCT held."traceKey")::int AS cases
      FROM "Dataset" dataset
      JOIN "Case" held ON held."datasetId" = dataset.id
      JOIN "Judgment" judgment USING ("traceKey"), unnest(judgment."categoryIds") "categoryId"
      WHERE dataset."projectId" = ${projectId} AND NOT held.retired AND held.hold IS NULL
        AND held."labelId" IS NOT NULL
      GROUP BY 1
    ) covered ON covered."categoryId" = category.id
    WHERE category."projectId" = ${projectId} AND NOT archived AND "mergedInto" IS NULL
    ORDER BY position`
}

export async function readInsights(models: Models, projectId: number): Promise<Insights> {
  const latest = await latestFailures(models, projectId, MOST_FAILURES + 1)
  const failures = latest.slice(0, MOST_FAILURES).toReversed()
  const { starts, days, trendOf } = periodsOf(failures)
  const categories = (await categoriesWithCases(models, projectId)).map((category) => {
    const filed = failures.filter(({ categoryIds }) => categoryIds.includes(category.id))
    return { ...category, failures: filed.length, trend: trendOf(filed) }
  })
  return {
    failures: failures.length,
    capped: latest.length > MOST_FAILURES,
    unfiled: countUnfiled(failures),
    periods: { starts, days },
    categories: categories.toSorted((a, b) => b.failures - a.failures),
    segments: bySegment(failures),
    steps: breakDown(
      failures.flatMap(({ step, categoryIds }) => (step ? [[step, categoryIds]] : [])),
    ),
    saturation: saturationOf(failures),
  }
}
