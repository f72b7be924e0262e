import type { SpansView } from '../../../contract/otlp.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Database } from '../../../platform/database/types.js'
import { MEBIBYTE } from '../../../platform/http/json-body.js'
import { keepPieces } from './pieces.js'
import { batchReader, readStoredBatches, type StoredTrace } from './stored-batches.js'

const READING = { historyBytes: 32 * MEBIBYTE, order: '"receivedAt", digest' } as const

/** Empty for a trace that did not come by OTLP, or whose text has expired. */
export async function readSpans(
  db: Database,
  traceKey: string,
  spanId?: string,
): Promise<SpansView> {
  const { trace, unpack } = await inBatchTransaction(db.pool, async (sql) => {
    await keepPieces(sql)
    const held = (await readStoredBatches(sql, [traceKey], READING)).get(traceKey)
    const whole: StoredTrace = held ?? { batches: [], abridged: new Map() }
    const wanted = spanId ? onlySpan(whole, spanId.toLowerCase()) : whole
    return { trace: wanted, unpack: await batchReader(sql, [wanted]) }
  })
  const parts = unpack(trace)
  const spans = new Map(parts.flatMap((part) => part.spans).map((span) => [span.spanId, span]))
  const logs = new Map(parts.flatMap((part) => part.logs).map((log) => [JSON.stringify(log), log]))
  return {
    spans: [...spans.values()]
      .map((span) => (trace.abridged.has(span.spanId) ? { ...span, abridged: true } : span))
      .toSorted((a, b) => a.startMs - b.startMs || b.endMs - a.endMs),
    logs: [...logs.values()].toSorted((a, b) => a.timeMs - b.timeMs),
    resource: Object.fromEntries(parts.flatMap((part) => Object.entries(part.resource))),
  }
}

function onlySpan({ batches }: StoredTrace, spanId: string): StoredTrace {
  const narrowed = batches.map((batch) => ({
    ...batch,
    parts: batch.parts.map((part) => ({
      ...part,
      spans: part.spans.filter((span) => span.spanId === spanId),
      logs: part.logs.filter((log) => log.spanId === spanId),
    })),
  }))
  return { batches: narrowed, abridged: new Map() }
}
