import { rowKey } from '../../platform/database/row-key.js'
import type { Sql } from '../../platform/database/types.js'
import { countVariantUsers } from './experiments/count-users.js'
import { cellKeyOf, cellNamesOf } from './rollups/cells.js'
import { rollUp } from './rollups/roll-up.js'
import { FAMILIES } from './rollups/sums.js'

const IS_EMPTY = FAMILIES.map((family) => `${family}::text = '{}'`).join(' AND ')

/**
 * Call it once the traces are deleted. A segment may name its user, so a value that no other trace
 * has is forgotten.
 */
export async function eraseFromMonitor(sql: Sql, traceKeys: string[]): Promise<void> {
  const changes = await rollUp(sql, traceKeys)
  await countVariantUsers(sql, changes)
  const facts = changes.flatMap(({ before, after }) => (before && !after ? before : []))
  if (facts.length === 0) return

  const names = new Set(facts.flatMap((fact) => cellNamesOf(fact, fact.segments)))
  await sql.query(`DELETE FROM "Rollup" WHERE cell = ANY($1::uuid[]) AND ${IS_EMPTY}`, [
    [...names].map((name) => rowKey(name)),
  ])
  const values = facts.flatMap(({ projectId, environment, segments }) =>
    Object.entries(segments).map(([segment, value]) => {
      const cell = cellKeyOf({ projectId, environment }, { [segment]: value })
      return [cell, { projectId, environment, segment, value, cell }] as const
    }),
  )
  await sql.query(
    `DELETE FROM "SegmentValue" held USING json_to_recordset($1::json)
       AS gone("projectId" int, environment text, segment text, value text, cell uuid)
     WHERE (held."projectId", held.environment, held.segment, held.value)
         = (gone."projectId", gone.environment, gone.segment, gone.value)
       AND NOT EXISTS (SELECT FROM "Rollup" WHERE cell = gone.cell)`,
    [JSON.stringify([...new Map(values).values()])],
  )
}

/** Call it before the traces are deleted. An incident may blame a segment that holds the user's id. */
export async function eraseIncidentsAbout(
  sql: Sql,
  projectId: number,
  traceKeys: string[],
  userId: string,
): Promise<void> {
  await sql.query(
    `DELETE FROM "Incident" WHERE "projectId" = $1 AND EXISTS (
       SELECT FROM "Trace" trace, jsonb_each_text(segments) segment,
         concat(symptoms::text, explanation::text) said
       WHERE trace.key = ANY($2::uuid[]) AND segment.value = $3
         AND strpos(said, to_json(segment.key)::text) > 0 AND strpos(said, to_json($3::text)::text) > 0)`,
    [projectId, traceKeys, userId],
  )
}
