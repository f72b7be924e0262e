import { DAY_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import { URGENCIES } from '../../../platform/outbox/post.js'
import { connectedProjects, DESTINATION } from '../connection.js'
import { ask, IMPORTED, traceWish } from './entries.js'

/** Anyone with the public key can name traces that do not exist. */
const MOST_UNVERIFIED = 200
const RECENT_MS = DAY_MS
const UNVERIFIED = URGENCIES.indexOf('unverified')

// A fetch that is waiting keeps its place, unless verified feedback now makes it urgent.
const WANTED = `
  SELECT named.* FROM unnest($1::uuid[]) given(key), LATERAL (
    SELECT "projectId", "traceId", verified FROM "Event"
    WHERE "traceKey" = given.key AND "projectId" = ANY($2::int[]) AND "receivedAt" > $3
      AND type <> 'shown' AND NOT starts_with(id, '${IMPORTED}')
    ORDER BY verified DESC, type = 'vote' DESC LIMIT 1) named
  WHERE NOT EXISTS (SELECT FROM "Trace" WHERE key = given.key AND source <> 'browser' OFFSET 0)
    AND NOT EXISTS (SELECT FROM "Outbox" entry
      WHERE entry."traceKey" = given.key AND entry.key = 'feedback:' || given.key
        AND (urgency = ${URGENCIES.indexOf('person')} OR NOT named.verified) OFFSET 0)`

/** Part of the derive job: asks Langfuse for the traces that feedback names and we lack. */
export async function fetchNamedTraces(sql: Sql, traceKeys: string[], now: Date): Promise<void> {
  const projectIds = await connectedProjects(sql)
  if (projectIds.length === 0) return
  const { rows } = await sql.query<{ projectId: number; traceId: string; verified: boolean }>(
    WANTED,
    [[...new Set(traceKeys)], projectIds, new Date(now.getTime() - RECENT_MS)],
  )
  for (const projectId of new Set(rows.map((row) => row.projectId))) {
    const own = rows.filter((row) => row.projectId === projectId)
    const unverified = own.filter(({ verified }) => !verified)
    const room = unverified.length > 0 ? await roomForUnverified(sql, projectId) : 0
    const wishes = [...own.filter(({ verified }) => verified), ...unverified.slice(0, room)].map(
      ({ traceId, verified }) =>
        traceWish(projectId, { traceId, reason: 'feedback' }, verified ? 'person' : 'unverified'),
    )
    await ask(sql, wishes, now)
  }
}

export async function roomForUnverified(sql: Sql, projectId: number): Promise<number> {
  const { rows } = await sql.query<{ waiting: number }>(
    `SELECT count(*)::int AS waiting FROM "Outbox"
     WHERE "projectId" = $1 AND destination = $2 AND urgency = $3 AND kind LIKE 'fetch-%'`,
    [projectId, DESTINATION, UNVERIFIED],
  )
  return Math.max(0, MOST_UNVERIFIED - (rows[0]?.waiting ?? 0))
}
