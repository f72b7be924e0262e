// A trace is written before all its parts have come. This undoes what a later part rules out.
import type { Sql } from '../../../platform/database/types.js'
import { releaseAttachments } from '../attachments/store.js'
import { partsWithoutText } from './batch.js'

export interface StoredBatch {
  traceKey: string
  digest: string
  withheld: boolean
  parts: string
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
