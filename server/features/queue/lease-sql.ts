import type { Lane } from '../../generated/prisma/enums.js'

/** The first four parameters of a statement that leases an item. */
export type Lease = [projectId: number, annotator: string, now: Date, until: Date]

/**
 * Nobody holds the item, or it is reserved for this annotator, who has neither skipped nor labelled
 * it. The annotator is `$2` and the time is `$3`.
 */
export function isFreeFor(item: string): string {
  const isUnheld = `(${item}."leasedUntil" IS NULL OR ${item}."leasedUntil" <= $3)`
  return `coalesce((
    SELECT state IN ('leased', 'released')
      AND (${isUnheld} OR (state = 'released' AND own."leasedUntil" = ${item}."leasedUntil"))
    FROM "Assignment" own WHERE "traceKey" = ${item}."traceKey" AND annotator = $2), ${isUnheld})`
}

/** Records the lease of the rows in `leased`. */
export function assignLeased(lane: Lane): string {
  return `
    INSERT INTO "Assignment" ("traceKey", annotator, "projectId", lane, state, "leasedUntil")
    SELECT "traceKey", $2, $1, '${lane}', 'leased', $4 FROM leased
    ON CONFLICT ("traceKey", annotator) DO UPDATE
      SET state = 'leased', lane = EXCLUDED.lane, "leasedUntil" = $4`
}
