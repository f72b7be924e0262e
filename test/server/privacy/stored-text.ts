import { expand } from '../../../server/features/traces/otlp/batch.js'

/** The compressed text of raw spans, by table. */
export async function packedText(app) {
  const textIn = async (table) => {
    const { rows } = await app.context.db.pool.query(`SELECT packed FROM "${table}"`)
    return rows.map(({ packed }) => (packed ? expand(packed) : '')).join('\n')
  }
  return { SpanBatch: await textIn('SpanBatch'), SpanPiece: await textIn('SpanPiece') }
}

/** The tables in which any row holds this text. */
export async function tablesHolding(app, text) {
  const { pool } = app.context.db
  const tables = await pool.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
  const packed = await packedText(app)
  const holding = []
  for (const { tablename } of tables.rows) {
    const found = await pool.query(
      `SELECT FROM "${tablename}" one WHERE strpos(one::text, $1) > 0 LIMIT 1`,
      [text],
    )
    if (found.rows.length > 0 || packed[tablename]?.includes(text)) holding.push(tablename)
  }
  return holding.toSorted((a, b) => a.localeCompare(b))
}

/** Spans as they lie before normalization. */
export function storeSpans(app, fields) {
  const { projectId, clock } = app
  const row = { projectId, digest: crypto.randomUUID(), traceId: 'spans', size: 1, withheld: false }
  return app.context.db.prisma.spanBatch.create({
    data: { ...row, receivedAt: clock.now(), ...fields },
  })
}
