import { isDeepStrictEqual } from 'node:util'
import type { Signal } from '../../contract/signals.js'
import type { Sql } from '../../platform/database/types.js'
import type { SignalledTrace } from './derive-signals.js'

export type StoredSignals = Map<string, (Signal & { occurredAt: number })[]>

/** By trace key. Only derivation writes signals, so these hold until its transaction ends. */
export async function readStoredSignals(sql: Sql, keys: string[]): Promise<StoredSignals> {
  const { rows } = await sql.query<Signal & { traceKey: string; occurredAt: number }>(
    `SELECT "traceKey", kind, verified, evidence, date_part('epoch', "occurredAt") * 1000 AS "occurredAt"
     FROM "Signal" WHERE "traceKey" = ANY($1::uuid[])`,
    [keys],
  )
  const stored: StoredSignals = new Map()
  for (const { traceKey, ...signal } of rows)
    stored.set(traceKey, [...(stored.get(traceKey) ?? []), signal])
  return stored
}

export function isUnchanged(
  { signals, occurredAt, traceKey }: Pick<SignalledTrace, 'signals' | 'occurredAt' | 'traceKey'>,
  stored: StoredSignals,
): boolean {
  const held = stored.get(traceKey) ?? []
  if (held.length !== signals.length) return false
  return signals.every(({ kind, verified, evidence }) => {
    const old = held.find((signal) => signal.kind === kind)
    if (old?.verified !== verified || Math.abs(old.occurredAt - occurredAt) >= 1) return false
    // Stored evidence has no fields that are undefined.
    return isDeepStrictEqual(old.evidence, JSON.parse(JSON.stringify(evidence)))
  })
}

export async function replaceSignals(sql: Sql, traces: SignalledTrace[], stored: StoredSignals) {
  const changed = traces.filter(({ signalsChanged }) => signalsChanged)
  const outdated = changed.flatMap(({ traceKey }) => (stored.has(traceKey) ? traceKey : []))
  if (outdated.length > 0) {
    await sql.query('DELETE FROM "Signal" WHERE "traceKey" = ANY($1::uuid[])', [outdated])
  }
  const rows = changed.flatMap(({ traceKey, projectId, occurredAt, signals }) =>
    signals.map(({ kind, verified, evidence }) => {
      return { traceKey, kind, projectId, verified, evidence, occurredAt: new Date(occurredAt) }
    }),
  )
  if (rows.length === 0) return
  await sql.query(
    `INSERT INTO "Signal" SELECT * FROM json_populate_recordset(NULL::"Signal", $1::json)`,
    [JSON.stringify(rows)],
  )
}
