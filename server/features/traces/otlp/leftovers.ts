// A trace is written before all its parts have come. This undoes what a later part rules out.
import type { Sql } from '../../../platform/database/types.js'
import { releaseAttachments } from '../attachments/store.js'
import { releasePieces } from './pieces.js'
import { batchReader, readStoredBatches } from './stored-batches.js'
import { partWithoutText } from './screen-part.js'

/** A part of each of these traces named a tenant whose text is not kept. */
export async function withholdEarlierParts(sql: Sql, traceKeys: string[]): Promise<void> {
  for (const traceKey of traceKeys) {
    const held = await readStoredBatches(sql, [traceKey], { historyBytes: 0, order: 'digest' })
    const trace = held.get(traceKey)
    if (!trace) continue
    const unpack = await batchReader(sql, [trace])
    const bare = trace.batches.map((batch) => ({
      digest: batch.digest,
      parts: JSON.stringify(unpack({ ...trace, batches: [batch] }).map(partWithoutText)),
    }))
    await releaseAttachments(sql, [traceKey])
    await releasePieces(sql, [traceKey])
    await sql.query(
      `UPDATE "SpanBatch" batch
       SET withheld = true, parts = bare.parts, packed = NULL, bytes = NULL, "historyBytes" = 0
       FROM json_to_recordset($2::json) AS bare(digest uuid, parts text)
       WHERE "traceKey" = $1 AND batch.digest = bare.digest`,
      [traceKey, JSON.stringify(bare)],
    )
  }
}
