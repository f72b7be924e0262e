import { MINUTE_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import { removeComments } from './remove-text.js'
import { TRACES_AT_ONCE } from './settings.js'

/** However many are waiting, feedback has this long for its trace to come. */
const SHORTEST_WAIT_MS = 120 * MINUTE_MS

// Comparing a status as text keeps the planner on the item's key, off the queue's index.
const NOTE = `
  WITH changed AS (
    SELECT key, "projectId", (SELECT text FROM "Trace" WHERE key = given.key)
    FROM unnest($1::uuid[], $2::int[]) given(key, "projectId")
  ),
  joined AS (
    DELETE FROM "Straggler"
    WHERE "traceKey" = ANY(ARRAY(SELECT key FROM changed WHERE text = 'kept')) AND "heldUntil" IS NULL
  ),
  noted AS (
    INSERT INTO "Straggler" AS straggler ("traceKey", "projectId", "receivedAt", unverified)
    SELECT key, "projectId", $3, text IS NULL
      AND NOT EXISTS (SELECT FROM "Event" WHERE "traceKey" = key AND verified OFFSET 0)
      AND NOT EXISTS (SELECT FROM "Score" WHERE "traceKey" = key OFFSET 0)
    FROM changed WHERE text IS DISTINCT FROM 'kept'
    ON CONFLICT ("traceKey") DO UPDATE SET unverified = false
      WHERE straggler.unverified AND NOT EXCLUDED.unverified
  ),
  closed AS (
    UPDATE "Item" SET status = 'expired'
    WHERE "traceKey" = ANY(ARRAY(SELECT key FROM changed WHERE text = 'expired')) AND status::text = 'open'
  ),
  reopened AS (
    UPDATE "Item" SET status = 'open'
    WHERE "traceKey" = ANY(ARRAY(SELECT key FROM changed WHERE text = 'kept')) AND status::text = 'expired'
  )
  SELECT key FROM changed WHERE text = 'withheld'`

/**
 * Runs after derivation, which sees every event and score, so that ingest keeps no index for
 * retention. `derived` lacks the keys that have only a score.
 */
export async function noteStragglers(
  sql: Sql,
  changedKeys: string[],
  derived: { traceKey: string; projectId: number }[],
  now: Date,
): Promise<void> {
  const projects = new Map(derived.map(({ traceKey, projectId }) => [traceKey, projectId]))
  const unknown = changedKeys.filter((key) => !projects.has(key))
  if (unknown.length > 0) {
    const scored = await sql.query<{ traceKey: string; projectId: number }>(
      'SELECT DISTINCT "traceKey", "projectId" FROM "Score" WHERE "traceKey" = ANY($1::uuid[])',
      [unknown],
    )
    for (const { traceKey, projectId } of scored.rows) projects.set(traceKey, projectId)
  }
  const { rows } = await sql.query<{ key: string }>(NOTE, [
    [...projects.keys()],
    [...projects.values()],
    now,
  ])
  // A comment that came before its trace could not know that the tenant stores no text.
  await removeComments(
    sql,
    rows.map(({ key }) => key),
  )
}

export async function dueStragglers(sql: Sql, projectId: number, cutoff: Date, now: Date) {
  const { rows } = await sql.query<{ traceKey: string }>(
    `SELECT "traceKey" FROM "Straggler" straggler
     WHERE "projectId" = $1 AND "receivedAt" < $2 AND ("heldUntil" IS NULL OR "heldUntil" <= $3)
       AND ${notSentAgain('$2')}
     ORDER BY "receivedAt" LIMIT ${TRACES_AT_ONCE}`,
    [projectId, cutoff, now],
  )
  return rows.map(({ traceKey }) => traceKey)
}

/** The unverified ones behind the newest `most`. */
export async function surplusStragglers(sql: Sql, projectId: number, most: number, now: Date) {
  const { rows } = await sql.query<{ traceKey: string }>(
    `SELECT "traceKey" FROM "Straggler" straggler
     WHERE "projectId" = $1 AND unverified AND "receivedAt" < $3
       AND "receivedAt" <= (SELECT "receivedAt" FROM "Straggler" WHERE "projectId" = $1 AND unverified
                            ORDER BY "receivedAt" DESC OFFSET $2 LIMIT 1)
       AND ("heldUntil" IS NULL OR "heldUntil" <= $4) AND ${notSentAgain("'-infinity'")}
     ORDER BY "receivedAt" LIMIT ${TRACES_AT_ONCE}`,
    [projectId, most, new Date(now.getTime() - SHORTEST_WAIT_MS), now],
  )
  return rows.map(({ traceKey }) => traceKey)
}

/** A trace that has come since has a period of its own. */
function notSentAgain(since: string): string {
  return `NOT EXISTS (SELECT FROM "Trace"
    WHERE key = straggler."traceKey" AND text = 'kept' AND "receivedAt" >= ${since} OFFSET 0)`
}
