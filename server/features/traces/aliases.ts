import type { Sql } from '../../platform/database/types.js'
import { enqueueSelected } from '../../platform/jobs/enqueue.js'
import { traceKeyOf } from './keys.js'

/** Another id of a trace, such as a framework's run id. */
export interface Alias {
  key: string
  traceKey: string
}

// Deriving the alias brings over the feedback that came before it.
const STORE = `
  WITH stored AS (
    INSERT INTO "TraceAlias" (key, "traceKey")
    SELECT key, "traceKey" FROM json_to_recordset($1::json) AS sent(key uuid, "traceKey" uuid)
    WHERE key <> "traceKey" AND EXISTS (SELECT FROM "Trace" WHERE key = sent."traceKey" OFFSET 0)
    ON CONFLICT DO NOTHING
    RETURNING key
  )
  ${enqueueSelected('derive', 'SELECT key FROM stored', '$2')}`

/** `ids` holds the other ids of each trace. An id that several traces carry stays with the first. */
export async function writeAliases(
  sql: Sql,
  projectId: number,
  ids: Map<string, string[]>,
  now: Date,
) {
  const aliases = [...ids].flatMap(([traceId, others]) =>
    others.map((id) => ({
      key: traceKeyOf(projectId, id),
      traceKey: traceKeyOf(projectId, traceId),
    })),
  )
  if (aliases.length > 0) await sql.query(STORE, [JSON.stringify(aliases), now])
}

/** By their own keys or by their traces'. An id under which a backend sent a trace is no alias. */
export async function findAliases(sql: Sql, by: keyof Alias, keys: string[]): Promise<Alias[]> {
  const { rows } = await sql.query<Alias>(
    `SELECT key, "traceKey" FROM "TraceAlias" alias WHERE "${by}" = ANY($1::uuid[])
     AND NOT EXISTS (SELECT FROM "Trace" WHERE key = alias.key AND source <> 'browser' OFFSET 0)`,
    [keys],
  )
  return rows
}
