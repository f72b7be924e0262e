import { rowKey } from '../../../platform/database/row-key.js'
import type { Sql } from '../../../platform/database/types.js'
import { asBuffer } from '../../../platform/threads/threads.js'
import { traceKeyOf } from '../keys.js'
import type { Attachments } from './lift.js'

export interface Holder {
  /** The trace's. */
  id: string
  attachments?: Attachments
}

const attachmentKeyOf = (projectId: number, id: string) => rowKey(`attachment:${projectId}:${id}`)

// Bytes travel as base64, which both engines read faster than the hexadecimal of a bytea value.
const STORE = `
  WITH uses AS (
    SELECT * FROM unnest($1::uuid[], $2::uuid[]) sent("traceKey", "attachmentKey")
    WHERE NOT EXISTS (SELECT FROM "Tombstone" WHERE key = sent."traceKey" OFFSET 0)
      AND coalesce(
        (SELECT text = 'kept' FROM "Trace" WHERE key = sent."traceKey"),
        (SELECT NOT bool_or(withheld) FROM "SpanBatch" WHERE "traceKey" = sent."traceKey"))
  ),
  files AS (
    INSERT INTO "Attachment" (key, type, bytes)
    SELECT key, type, decode(base64, 'base64')
    FROM json_to_recordset($3::json) AS file(key uuid, type text, base64 text)
    WHERE key IN (SELECT "attachmentKey" FROM uses) ORDER BY key
    ON CONFLICT DO NOTHING
  )
  INSERT INTO "AttachmentUse" ("traceKey", "attachmentKey")
  SELECT * FROM uses ORDER BY 1, 2 ON CONFLICT DO NOTHING`

/** Follows the write of the traces, and keeps a file only for a trace whose text that write kept. */
export async function storeAttachments(sql: Sql, projectId: number, traces: Holder[]) {
  const uses = traces.flatMap(({ id: traceId, attachments = [] }) =>
    [...attachments].map(([id, file]) => ({ traceId, key: attachmentKeyOf(projectId, id), file })),
  )
  if (uses.length === 0) return
  const missing = new Map(uses.map(({ key, file }) => [key, file]))
  const held = await sql.query<{ key: string }>(
    'SELECT key FROM "Attachment" WHERE key = ANY($1::uuid[]) FOR KEY SHARE',
    [[...missing.keys()]],
  )
  for (const { key } of held.rows) missing.delete(key)
  const files = [...missing].map(([key, { type, bytes }]) => ({
    key,
    type,
    base64: asBuffer(bytes).toString('base64'),
  }))
  await sql.query(STORE, [
    uses.map(({ traceId }) => traceKeyOf(projectId, traceId)),
    uses.map(({ key }) => key),
    JSON.stringify(files),
  ])
}

/** These traces let go of their files. A file that no other trace holds is deleted. */
export async function releaseAttachments(sql: Sql, traceKeys: string[]): Promise<void> {
  if (traceKeys.length === 0) return
  const { rows } = await sql.query<{ key: string }>(
    `DELETE FROM "AttachmentUse" WHERE "traceKey" = ANY($1::uuid[]) RETURNING "attachmentKey" AS key`,
    [traceKeys],
  )
  if (rows.length === 0) return
  await sql.query(
    `DELETE FROM "Attachment" file WHERE key = ANY($1::uuid[])
       AND NOT EXISTS (SELECT FROM "AttachmentUse" WHERE "attachmentKey" = file.key OFFSET 0)`,
    [rows.map(({ key }) => key)],
  )
}

/** Of these traces, those that were sent again without text let go, unless a label pins them. */
export async function releaseWithheld(sql: Sql, traceKeys: string[]): Promise<void> {
  if (traceKeys.length === 0) return
  const { rows } = await sql.query<{ key: string }>(
    `SELECT key FROM "Trace" trace WHERE key = ANY($1::uuid[]) AND text = 'withheld'
       AND NOT EXISTS (SELECT FROM "Label" WHERE "traceKey" = trace.key OFFSET 0)`,
    [traceKeys],
  )
  await releaseAttachments(
    sql,
    rows.map(({ key }) => key),
  )
}

export async function readAttachment(sql: Sql, projectId: number, id: string) {
  const { rows } = await sql.query<{ type: string; base64: string }>(
    `SELECT type, encode(bytes, 'base64') AS base64 FROM "Attachment" WHERE key = $1`,
    [attachmentKeyOf(projectId, id)],
  )
  const [file] = rows
  return file && { type: file.type, bytes: Buffer.from(file.base64, 'base64') }
}
