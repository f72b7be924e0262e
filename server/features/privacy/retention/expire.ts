import { DAY_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import { deleteTraceRows } from '../trace-tables.js'
import { CONVERSATIONS, turnHas } from './conversations.js'
import { removeText } from './remove-text.js'

const STANDING = `
  WITH ${CONVERSATIONS},
  wholes AS (
    SELECT whole, bool_or(${turnHas('Label', 'NOT withdrawn')} OR ${turnHas('Case')}) AS labelled,
      max((SELECT "leasedUntil" FROM "Item" WHERE "traceKey" = turns.key)) AS "leasedUntil"
    FROM turns GROUP BY whole
  )
  SELECT DISTINCT key, labelled, "leasedUntil", (SELECT source FROM "Trace" WHERE key = asked.key)
  FROM asked JOIN wholes USING (whole)`

interface Standing {
  key: string
  labelled: boolean
  leasedUntil: Date | null
  /** Null if the trace never came. */
  source: string | null
}

/** When to look at a trace again, if it is spared now. A label or a case may go at any time. */
function heldUntil({ labelled, leasedUntil }: Standing, now: Date): Date | null {
  if (labelled) return new Date(now.getTime() + DAY_MS)
  return leasedUntil && leasedUntil > now ? leasedUntil : null
}

/** These traces' labels changed, so the next sweep looks at their conversations again. */
export async function reconsiderSpared(sql: Sql, keys: string[], now: Date): Promise<void> {
  await sql.query(
    `WITH ${CONVERSATIONS}
     UPDATE "Straggler" SET "heldUntil" = $2 WHERE "traceKey" IN (
       SELECT "traceKey" FROM "Straggler"
       WHERE "traceKey" = ANY(ARRAY(SELECT key FROM turns)) AND "heldUntil" > $2 FOR UPDATE SKIP LOCKED)`,
    [keys, now],
  )
}

/** Takes the text of these traces, but for those that people's work spares or a claim holds. */
export async function expire(sql: Sql, projectId: number, keys: string[], now: Date) {
  if (keys.length === 0) return
  const { rows } = await sql.query<Standing>(STANDING, [keys])
  const live = rows.filter(({ source }) => source !== 'import')
  const due = live.filter((trace) => !heldUntil(trace, now))

  await removeText(
    sql,
    due.flatMap(({ key, source }) => (source ? key : [])),
  )
  const neverCame = due.flatMap(({ key, source }) => (source ? [] : key))
  if (neverCame.length > 0) await deleteTraceRows(sql, neverCame)

  const held = live.filter((trace) => heldUntil(trace, now))
  await sql.query(
    `WITH done AS (DELETE FROM "Straggler" WHERE "traceKey" = ANY($1::uuid[]) AND "traceKey" <> ALL($2::uuid[]))
     INSERT INTO "Straggler" ("traceKey", "projectId", "receivedAt", unverified, "heldUntil")
     SELECT key, $4, coalesce((SELECT "receivedAt" FROM "Trace" WHERE key = held.key), $5), false, until
     FROM unnest($2::uuid[], $3::timestamptz[]) held(key, until)
     ON CONFLICT ("traceKey") DO UPDATE SET "heldUntil" = EXCLUDED."heldUntil"`,
    [keys, held.map(({ key }) => key), held.map((trace) => heldUntil(trace, now)), projectId, now],
  )
}
