// A trace is written before all its parts have come. These undo what a later part rules out.
import type { Sql } from '../../../platform/database/types.js'
import { enqueueSelected } from '../../../platform/jobs/enqueue.js'
import { releaseAttachments } from '../attachments/store.js'
import { partsWithoutText } from './batch.js'

export interface StoredBatch {
  traceKey: string
  digest: string
  withheld: boolean
  parts: string
}

/** A part named an erased user or conversation. The trace's tombstone stops the parts to come. */
export async function eraseEarlierParts(sql: Sql, traceKeys: string[], now: Date): Promise<void> {
  if (traceKeys.length === 0) return
  await releaseAttachments(sql, traceKeys)
  await sql.query(
    `WITH tombstones AS (
       INSERT INTO "Tombstone" (key) SELECT unnest($1::uuid[]) ON CONFLICT DO NOTHING
     ),
     batches AS (DELETE FROM "SpanBatch" WHERE "traceKey" = ANY($1::uuid[])),
     messages AS (DELETE FROM "Message" WHERE "scopeKey" = ANY($1::uuid[])),
     scores AS (DELETE FROM "Score" WHERE "traceKey" = ANY($1::uuid[])),
     traces AS (
       UPDATE "Trace" SET text = 'expired', question = NULL, answer = NULL, "systemKey" = NULL,
         "historyKey" = NULL, steps = '[]', details = '{}', segments = '{}', "hasModelStep" = false
       WHERE key = ANY($1::uuid[]) RETURNING key
     )
     ${enqueueSelected('derive', 'SELECT key FROM traces', '$2')}`,
    [traceKeys, now],
  )
}

/** A part named a tenant whose text is not kept. Changes the batches given, too. */
export async function withholdEarlierParts(sql: Sql, batches: StoredBatch[]): Promise<void> {
  for (const batch of batches.filter(({ withheld }) => !withheld)) {
    await releaseAttachments(sql, [batch.traceKey])
    batch.parts = partsWithoutText(batch.parts)
    await sql.query(
      'UPDATE "SpanBatch" SET withheld = true, parts = $3 WHERE "traceKey" = $1 AND digest = $2',
      [batch.traceKey, batch.digest, batch.parts],
    )
  }
}
