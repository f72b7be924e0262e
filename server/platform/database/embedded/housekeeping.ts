import { setTimeout as wait } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { Sql } from '../types.js'

const intervalMs = 2000
/** Bounds the work of one checkpoint, and of recovery after a crash. */
export const checkpointBytes = 128 * 1024 * 1024

// Near autovacuum's thresholds. Each chore stalls everyone, so ANALYZE is rarer, and a large table's
// new rows are vacuumed in slices.
const dueChores = `
  SELECT chore || ' ' || oid::regclass AS statement
  FROM pg_stat_all_tables JOIN pg_class ON oid = relid, LATERAL (VALUES
    ('VACUUM', n_dead_tup > 50 + 0.2 * reltuples
      OR n_ins_since_vacuum > least(1000 + 0.2 * reltuples, 50000)
      OR age(relfrozenxid) > 150000000),
    ('ANALYZE', n_mod_since_analyze > 50 + 0.5 * reltuples AND schemaname = 'public')
  ) AS chores (chore, due)
  WHERE due AND relkind = 'r'
  ORDER BY chore DESC`

const logPosition = `
  SELECT pg_current_wal_insert_lsn()::text AS position,
    pg_current_wal_insert_lsn() - redo_lsn > ${checkpointBytes} AS "checkpointDue",
    pg_stat_force_next_flush()
  FROM pg_control_checkpoint()`

/**
 * One round of what PostgreSQL's background processes do, since PGlite has none. Each statement
 * queues for the connection by itself, so requests get their turn in between. Returns the log's
 * position: given that again, a round ends early if nothing has been written since.
 */
export async function keepHouse(sql: Sql, lastPosition?: string): Promise<string | undefined> {
  const [log] = (await sql.query<{ position: string; checkpointDue: boolean }>(logPosition)).rows
  if (log?.position === lastPosition) return lastPosition
  const chores = await sql.query<{ statement: string }>(dueChores)
  for (const { statement } of chores.rows) await sql.query(statement)
  if (log?.checkpointDue) await sql.query('CHECKPOINT')
  return log?.position
}

/** Returns the function that stops it, which waits for a round in progress. */
export function scheduleHousekeeping(sql: Sql, log: Logger): () => Promise<void> {
  const stopping = new AbortController()
  const options = { signal: stopping.signal, ref: false }

  async function repeat() {
    let position: string | undefined
    while (await wait(intervalMs, true, options).catch(() => false)) {
      try {
        position = await keepHouse(sql, position)
      } catch (error) {
        log.error({ err: error }, 'Database housekeeping failed')
      }
    }
  }

  const running = repeat()
  return () => {
    stopping.abort()
    return running
  }
}
