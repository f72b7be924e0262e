import { moveEvents } from '../features/events/index.js'
import { dropStandIns } from '../features/privacy/index.js'
import { findAliases, moveScores } from '../features/traces/index.js'
import type { Sql } from '../platform/database/types.js'
import { enqueue } from '../platform/jobs/enqueue.js'

/** Moves what was sent under an alias to its trace. Returns `keys` with each alias replaced. */
export async function joinAliases(sql: Sql, keys: string[], now: Date): Promise<string[]> {
  const aliases = await findAliases(sql, 'key', keys)
  if (aliases.length === 0) return keys
  const traceKeys = new Map(aliases.map(({ key, traceKey }) => [key, traceKey]))
  await moveEvents(sql, aliases)
  await moveScores(sql, aliases)
  await dropStandIns(sql, [...traceKeys.keys()])
  await enqueue(sql, 'rollup', [...traceKeys.keys()], now)
  return keys.map((key) => traceKeys.get(key) ?? key)
}
