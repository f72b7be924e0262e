import type { Logger } from 'pino'
import { isStorageUnavailable } from '../database/errors.js'
import type { Sql } from '../database/types.js'
import { BATCH_SIZE } from './enqueue.js'

const LONGEST_RETRY_MS = 3_600_000

/** Runs in the transaction that removes its jobs. What it returns is awaited after the commit. */
export type JobHandler<Entry> = (sql: Sql, entries: Entry[]) => Promise<(() => unknown) | void>

interface DueJob {
  id: string
  size: number
  attempts: number
}

interface Batch<Entry> {
  kind: string
  handler: JobHandler<Entry>
  /** The most entries to take. */
  size: number
  now: Date
  log: Logger
}

const lockName = (kind: string) => `job:${kind}`

/** Waits for a running batch of this kind, and holds off the next until the transaction ends. */
export async function holdOffJobs(sql: Sql, kind: string): Promise<void> {
  await sql.query('SELECT pg_advisory_xact_lock(hashtext($1))', [lockName(kind)])
}

/** Null when nothing was run. Replicas take turns on a kind, so a stale result never wins. */
export async function runBatch<Entry>(sql: Sql, batch: Batch<Entry>) {
  const { kind, handler, size, now, log } = batch
  const lock = await sql.query<{ held: boolean }>(
    'SELECT pg_try_advisory_xact_lock(hashtext($1)) AS held',
    [lockName(kind)],
  )
  if (!lock.rows[0]?.held) return null

  const due = await sql.query<DueJob>(
    `SELECT id, size, attempts FROM "Job" WHERE kind = $1 AND "runAt" <= $2
     ORDER BY priority, "runAt", id LIMIT ${BATCH_SIZE}`,
    [kind, now],
  )
  const jobs = oneBatch(due.rows, size)
  if (!jobs[0]) return null
  const { entries, isLeft } = await take<Entry>(sql, jobs, size)

  await sql.query('SAVEPOINT batch')
  try {
    const more = isLeft || jobs.length < due.rows.length
    return { afterCommit: await handler(sql, entries), more, done: entries.length }
  } catch (error) {
    if (isStorageUnavailable(error)) throw error
    log.error({ err: error, kind, entries: entries.length }, 'background work failed')
    await sql.query('ROLLBACK TO SAVEPOINT batch')
    await requeue(sql, { kind, entries, attempts: jobs[0].attempts + 1, now, error })
    return { afterCommit: undefined, more: true, done: 0 }
  }
}

/** Removes the jobs. Of the last, what is past `size` stays where it was in the order. */
async function take<Entry>(sql: Sql, jobs: DueJob[], size: number) {
  const { rows } = await sql.query<{ id: string; entries: Entry[] }>(
    'SELECT id, entries FROM "Job" WHERE id = ANY($1::bigint[])',
    [jobs.map(({ id }) => id)],
  )
  const byId = new Map(rows.map(({ id, entries }) => [id, entries]))
  const entries = jobs.flatMap(({ id }) => byId.get(id) ?? [])
  const left = entries.splice(size)
  const keptId = left.length > 0 ? jobs.at(-1)?.id : null
  await sql.query(
    `WITH kept AS (UPDATE "Job" SET entries = $3, size = $4 WHERE id = $2)
     DELETE FROM "Job" WHERE id = ANY($1::bigint[]) AND id IS DISTINCT FROM $2`,
    [jobs.map(({ id }) => id), keptId, JSON.stringify(left), left.length],
  )
  return { entries, isLeft: left.length > 0 }
}

// A job that has failed runs alone, so that it cannot fail others again.
function oneBatch(due: DueJob[], most: number): DueJob[] {
  if (due[0]?.attempts) return due.slice(0, 1)
  const batch: DueJob[] = []
  let size = 0
  for (const job of due) {
    if (job.attempts > 0 || size >= most) break
    batch.push(job)
    size += job.size
  }
  return batch
}

interface Failure {
  kind: string
  entries: unknown[]
  attempts: number
  now: Date
  error: unknown
}

/** Halves a failed batch until the bad entry is alone, then retries that one with backoff. */
async function requeue(sql: Sql, { kind, entries, attempts, now, error }: Failure): Promise<void> {
  const alone = entries.length === 1
  const middle = Math.ceil(entries.length / 2)
  const parts = alone ? [entries] : [entries.slice(0, middle), entries.slice(middle)]
  const wait = alone ? Math.min(1000 * 2 ** attempts, LONGEST_RETRY_MS) : 0
  await sql.query(
    `INSERT INTO "Job" (kind, entries, size, "runAt", attempts, "lastError")
     SELECT $1, part, jsonb_array_length(part), $3, $4, $5 FROM jsonb_array_elements($2::jsonb) part`,
    [kind, JSON.stringify(parts), new Date(+now + wait), alone ? attempts : 1, String(error)],
  )
}
