import type { Sql } from '../../platform/database/types.js'
import type { Alias } from '../traces/index.js'
import { WITHOUT_TEXT } from './store-events.js'

const MOVE = `
  WITH moved AS (
    DELETE FROM "Event" event
    USING json_to_recordset($1::json) AS alias(key uuid, "traceKey" uuid), "Trace" trace
    WHERE event."traceKey" = alias.key AND trace.key = alias."traceKey"
    RETURNING trace.key, event.id, event."projectId", trace.id AS "traceId", type, verified,
      "addressHash", CASE WHEN trace.text = 'kept' THEN data ELSE ${WITHOUT_TEXT} END AS data,
      event."receivedAt"
  )
  INSERT INTO "Event"
    ("traceKey", id, "projectId", "traceId", type, verified, "addressHash", data, "receivedAt")
  SELECT * FROM moved ON CONFLICT DO NOTHING`

/** Gives each trace the events that named it by an alias. */
export async function moveEvents(sql: Sql, aliases: Alias[]): Promise<void> {
  await sql.query(MOVE, [JSON.stringify(aliases)])
}
