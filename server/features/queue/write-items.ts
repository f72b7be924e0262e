import type { Sql } from '../../platform/database/types.js'
import type { Crowds } from './crowding.js'
import { REQUESTED } from './priority.js'

export interface ItemChange extends Crowds {
  traceKey: string
  projectId: number
  traceId: string
  environment: string
  priority: number
  servePriority: number
  reasons: string[]
  queueIds: number[] | null
}

// An item that a person sent to review keeps its place, whatever its signals do.
const IS_REQUESTED = `'${REQUESTED}' = ANY(item.reasons)`
const unlessRequested = (column: string) =>
  `CASE WHEN ${IS_REQUESTED} OR item."wantsSecond" THEN item.${column} ELSE EXCLUDED.${column} END`

const COPIED = [
  'traceId',
  'environment',
  'groupKey',
  'conversationKey',
  'sourceKey',
  'queueIds',
].map((column) => `"${column}"`)
const INSERTED = [
  '"traceKey"',
  '"projectId"',
  'priority',
  '"servePriority"',
  'reasons',
  ...COPIED,
].join()
const UPDATES: Record<string, string> = {
  ...Object.fromEntries(COPIED.map((column) => [column, `EXCLUDED.${column}`])),
  priority: unlessRequested('priority'),
  '"servePriority"': unlessRequested('"servePriority"'),
  reasons: `CASE WHEN ${IS_REQUESTED} THEN ARRAY['${REQUESTED}'] END || EXCLUDED.reasons`,
  status: `CASE WHEN item.status = 'drawn' THEN 'open' ELSE item.status END`,
}
const UPDATED = Object.keys(UPDATES)
const NEW_VALUES = Object.values(UPDATES).join()

const UPSERT = `
  INSERT INTO "Item" AS item (${INSERTED})
  SELECT ${INSERTED} FROM json_populate_recordset(NULL::"Item", $1::json)
  ON CONFLICT ("traceKey") DO UPDATE SET (${UPDATED.join()}) = (${NEW_VALUES})
  WHERE (${UPDATED.map((column) => `item.${column}`).join()}) IS DISTINCT FROM (${NEW_VALUES})`

// An item that was served may be on a screen. It leaves the queue, but keeps its row and its lease.
const WITHDRAW = `
  WITH withdrawn AS (
    DELETE FROM "Item" item WHERE "traceKey" = ANY($1::uuid[]) AND "leasedUntil" IS NULL
      AND status::text IN ('open', 'expired') AND NOT "wantsSecond" AND NOT ${IS_REQUESTED}
  )
  UPDATE "Item" item SET status = 'drawn', reasons = '{}'
  WHERE "traceKey" = ANY($1::uuid[]) AND "leasedUntil" IS NOT NULL
    AND status::text = 'open' AND NOT "wantsSecond" AND NOT ${IS_REQUESTED}`

export async function writeItems(sql: Sql, changes: ItemChange[], withdrawn: string[]) {
  if (changes.length > 0) await sql.query(UPSERT, [JSON.stringify(changes)])
  if (withdrawn.length > 0) await sql.query(WITHDRAW, [withdrawn])
}
