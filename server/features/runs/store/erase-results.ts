import { rowKey } from '../../../platform/database/row-key.js'
import type { Sql } from '../../../platform/database/types.js'

/** What an erased case leaves among the tombstones. */
export function caseKeyOf(projectId: number, caseId: string): string {
  return rowKey(`erased-case:${projectId}:${caseId.toLowerCase()}`)
}

/**
 * Call it before the traces' cases are deleted. A run file may name only the case, so the case is
 * remembered too, and its results go even if they were saved before it was.
 */
export async function eraseResults(sql: Sql, projectId: number, traceKeys: string[]) {
  const { rows } = await sql.query<{ id: string }>(
    `SELECT id::text FROM "Case" WHERE "traceKey" = ANY($1::uuid[])
     UNION SELECT "caseId"::text FROM "FrozenCase" WHERE "traceKey" = ANY($1::uuid[])
     UNION SELECT "caseId" FROM "RunResult" WHERE "traceKey" = ANY($1::uuid[]) AND "caseId" ~ $2`,
    // An id such as "1" may name another case in the next file.
    [traceKeys, '^[0-9a-f-]{36}$'],
  )
  const ids = rows.map(({ id }) => id)
  const caseKeys = ids.map((id) => caseKeyOf(projectId, id))
  await sql.query('INSERT INTO "Tombstone" SELECT unnest($1::uuid[]) ON CONFLICT DO NOTHING', [
    caseKeys,
  ])
  await sql.query('DELETE FROM "JudgeCache" WHERE "caseKey" = ANY($1::uuid[])', [caseKeys])
  await sql.query(
    `DELETE FROM "RunResult" USING "Run" run
     WHERE "caseId" = ANY($2::text[]) AND run.id = "runId" AND run."projectId" = $1`,
    [projectId, ids],
  )
}
