import { MINUTE_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import type { SignalledTrace } from '../../signals/index.js'
import { removeComments } from './remove-text.js'
import { TRACES_AT_ONCE } from './settings.js'

/** However many are waiting, feedback has this long for its trace to come. */
const SHORTEST_WAIT_MS = 120 * MINUTE_MS

// Comparing a status as text keeps the planner on the item's key, off the queue's index.
const NOTE = `
  WITH changed AS (
    SELECT key, "projectId", held, vouched, CASE WHEN held THEN (SELECT text FROM "Trace" WHERE key = given.key) END AS text
    FROM unnest($1::uuid[], $2::int[], $4::bool[], $5::bool[]) given(key, "projectId", held, vouched)
  ),
  joined AS (
    DELETE FROM "Straggler"
    WHERE "traceKey" = ANY(ARRAY(SELECT key FROM changed WHERE text = 'kept')) AND "heldUntil" IS NULL
  ),
  noted AS (
    INSERT INTO "Straggler" AS straggler ("traceKey", "projectId", "receivedAt", unverified)
    SELECT key, "projectId", $3, NOT held AND NOT vouched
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
  derived: SignalledTrace[],
  now: Date,
): Promise<void> {
  const changed = new Map(
    derived.map(({ traceKey, projectId, turn }) => {
      const vouched = turn.events.some(({ verified }) => verified)
      return [traceKey, { projectId, held: turn.trace !== null, vouched }]
    }),
  )
  const scored = await sql.query<{ traceKey: string; projectId: number }>(
    'SELECT DISTINCT "traceKey", "projectId" FROM "Score" WHERE "traceKey" = ANY($1::uuid[])',
    [changedKeys.filter((key) => !changed.get(key)?.held)],
  )
  for (const { traceKey, projectId } of scored.rows)
    changed.set(traceKey, { projectId, held: false, vouched: true })
  const states = [...changed.values()]
  const { rows } = await sql.query<{ key: string }>(NOTE, [
    [...changed.keys()],
    states.map(({ projectId }) => projectId),
    now,
    states.map(({ held }) => held),
    states.map(({ vouched }) => vouched),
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
