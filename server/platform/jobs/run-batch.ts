import type pg from 'pg'
import type { Logger } from 'pino'
import { isStorageUnavailable } from '../database/errors.js'
import { BEGIN_BATCH, inBatchTransaction } from '../database/transaction.js'
import type { Sql } from '../database/types.js'
import { INHERITED_PRIORITY, PRIORITY } from './enqueue.js'
import { isExhausted, retryTime, takeBatch, type Taken, type Wanted } from './take-batch.js'

/** Queues entries of the running batch again. With `isAttempt`, they count as failed until cleared. */
type PutBack<Entry> = (entries: Entry[], when: { runAt: Date; isAttempt: boolean }) => Promise<void>

/** Runs in the transaction that removes its jobs. What it returns is awaited after the commit. */
export type JobHandler<Entry> = (
  sql: Sql,
  entries: Entry[],
  putBack: PutBack<Entry>,
) => Promise<(() => unknown) | void>

export interface Batch<Entry> extends Wanted<Entry> {
  handler: JobHandler<Entry>
  /**
   * Lets batches of one kind run side by side. It locks what they would both write, and returns the
   * entries that it got. The others wait. Without it, one batch of a kind runs at a time.
   */
  lock?: (sql: Sql, entries: Entry[]) => Promise<Entry[]>
}

export interface Outcome {
  done: number
  more: boolean
  /** When it had a connection, by `performance.now()`. The wait for one is not its cost. */
  began?: number
  afterCommit?: (() => unknown) | void
}

const lockKey = (kind: string) => `hashtext('job:${kind}')`
const lockMode = ({ lock }: { lock?: unknown }) => (lock ? '_shared' : '')

/** Waits for the running batches of this kind, and holds off the next until the transaction ends. */
export async function holdOffJobs(sql: Sql, kind: string): Promise<void> {
  await sql.query(`SELECT pg_advisory_xact_lock(${lockKey(kind)})`)
}

/** Null when there was nothing to take. */
export async function runBatch<Entry>(
  pool: pg.Pool,
  batch: Batch<Entry>,
  log: Logger,
): Promise<Outcome | null> {
  let taken = null as Taken<Entry> | null
  try {
    return await inBatchTransaction(pool, async (sql) => {
      const began = performance.now()
      const { rows } = await sql.query<{ held: boolean }>(
        `SELECT pg_try_advisory_xact_lock${lockMode(batch)}(${lockKey(batch.kind)}) AS held`,
      )
      taken = rows[0]?.held ? await takeBatch(sql, batch) : null
      if (!taken || !(await beginAttempt(sql, batch, taken))) return null
      const entries = await keepLocked(sql, batch, taken)
      if (entries.length === 0) return null
      const more = taken.more || entries.length < taken.entries.length
      const afterCommit = await batch.handler(sql, entries, putBackOf(sql, batch, taken))
      return { afterCommit, more, began, done: entries.length }
    })
  } catch (error) {
    if (!taken) throw error
    if (isStorageUnavailable(error)) {
      // It is not the entry's fault. A larger batch is still halved, in case its size was the cause.
      const refund = 'UPDATE "Job" SET attempts = attempts - 1 WHERE id = $1 AND size = 1'
      await pool.query(refund, [taken.id]).catch(() => {})
      throw error
    }
    const entries = taken.entries.length
    log.error({ err: error, kind: batch.kind, entries }, 'background work failed')
    await recordFailure(pool, batch, taken, error)
    return { more: true, done: 0 }
  }
}

/**
 * Commits the count, and removes the job in a new transaction. It is one message, so that another
 * replica hardly has time to take the job for a failed one. False if one did.
 */
async function beginAttempt<Entry>(
  sql: Sql,
  batch: Batch<Entry>,
  { id, entries }: Taken<Entry>,
): Promise<boolean> {
  const results: unknown = await sql.query(
    `COMMIT; ${BEGIN_BATCH};
     SET LOCAL ${INHERITED_PRIORITY} = ${Math.max(batch.priority, PRIORITY.live)};
     SELECT pg_advisory_xact_lock${lockMode(batch)}(${lockKey(batch.kind)});
     DELETE FROM "Job" WHERE id = (
       SELECT id FROM "Job" WHERE id = ${id} AND size = ${entries.length} FOR UPDATE SKIP LOCKED
     ) RETURNING id`,
  )
  return (results as pg.QueryResult[]).at(-1)?.rows.length === 1
}

/** Queues again the entries that another batch is working on. */
async function keepLocked<Entry>(sql: Sql, batch: Batch<Entry>, taken: Taken<Entry>) {
  if (!batch.lock) return taken.entries
  const locked = new Set(await batch.lock(sql, taken.entries))
  const waiting = taken.entries.filter((entry) => !locked.has(entry))
  await putBackOf(sql, batch, taken)(waiting, { runAt: batch.now, isAttempt: false })
  return [...locked]
}

function putBackOf<Entry>(sql: Sql, batch: Batch<Entry>, taken: Taken<Entry>): PutBack<Entry> {
  return async (entries, { runAt, isAttempt }) => {
    if (entries.length === 0) return
    const attempts = isAttempt ? taken.attempts : taken.earlierAttempts
    await sql.query(
      `INSERT INTO "Job" (kind, priority, entries, size, "runAt", attempts)
       VALUES ($1, $2, $3, jsonb_array_length($3), $4, $5)`,
      [batch.kind, batch.priority, JSON.stringify(entries), runAt, attempts],
    )
  }
}

async function recordFailure<Entry>(
  sql: Sql,
  { now, recurs }: Batch<Entry>,
  { id, entries, attempts }: Taken<Entry>,
  error: unknown,
): Promise<void> {
  await sql.query(
    `UPDATE "Job" SET "lastError" = $2, "runAt" = coalesce($3, "runAt"), "setAside" = $4
     WHERE id = $1`,
    [
      id,
      String(error).replaceAll('\0', ''),
      entries.length === 1 ? retryTime(now, attempts) : null,
      !recurs && isExhausted(entries.length, attempts),
    ],
  )
}
