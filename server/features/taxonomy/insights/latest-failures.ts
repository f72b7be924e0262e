import type { Models } from '../../../platform/database/types.js'

export interface Failure {
  occurredAt: Date
  /** Active categories only. */
  categoryIds: string[]
  segments: Record<string, string>
  /** The name of the first failing step, or its kind if it has none. */
  step: string | null
}

/** Settled failures, newest first. A step comes from the trace as it was judged. */
export function latestFailures(models: Models, projectId: number, limit: number) {
  return models.$queryRaw<Failure[]>`
    SELECT coalesce(trace."occurredAt", judgment."decidedAt") AS "occurredAt",
      ARRAY(SELECT id::text FROM "Category"
            WHERE id = ANY(judgment."categoryIds") AND NOT archived) AS "categoryIds",
      jsonb_strip_nulls(jsonb_build_object('model', trace.model, 'environment', trace.environment))
        || coalesce(trace.segments, '{}') AS segments,
      (SELECT coalesce(nullif(step ->> 'name', ''), step ->> 'kind')
       FROM "LabelRevision" judged, LATERAL (SELECT pinned -> 'steps' -> judgment."failingStep") _(step)
       WHERE judgment."failingStep" IS NOT NULL
         AND judged."labelId" = judgment."labelId" AND judged.revision = judgment."labelRevision") AS step
    FROM (SELECT * FROM "Judgment"
          WHERE "projectId" = ${projectId} AND state = 'settled' AND verdict = 'fail'
          ORDER BY "firstLabelId" DESC LIMIT ${limit}) judgment
    LEFT JOIN "Trace" trace ON trace.key = judgment."traceKey"
    ORDER BY judgment."firstLabelId" DESC`
}

export function countUnfiled(failures: Failure[]): number {
  return failures.filter(({ categoryIds }) => categoryIds.length === 0).length
}
