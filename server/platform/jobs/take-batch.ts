import type { Sql } from '../database/types.js'
import { BATCH_SIZE } from './enqueue.js'

/** The attempts of an entry that fails alone, before it is set aside. */
const MOST_ATTEMPTS = 4
const FIRST_RETRY_MS = 1000
const LONGEST_RETRY_MS = 3_600_000

export interface Wanted<Entry> {
  kind: string
  priority: number
  /** The most entries to take. */
  size: number
  now: Date
  /** A recurring job is never set aside, as nothing would start it again. */
  recurs?: boolean
  /** How many of these entries, from the first, can be held in memory together. */
  fit?: (sql: Sql, entries: Entry[]) => Promise<number>
}

export interface Taken<Entry> {
  id: string
  entries: Entry[]
  /** This one included. */
  attempts: number
  /** What the count was before this one. */
  earlierAttempts: number
  /** More is due. */
  more: boolean
}

interface DueJob {
  id: string
  size: number
  attempts: number
}

export function retryTime(now: Date, attempts: number): Date {
  return new Date(+now + Math.min(FIRST_RETRY_MS * 2 ** (attempts - 1), LONGEST_RETRY_MS))
}

export const isExhausted = (size: number, attempts: number) =>
  size === 1 && attempts >= MOST_ATTEMPTS

/**
 * Gathers the next entries into one row, and counts an attempt on it. A row that is found again has
 * failed, or ended the process. It runs apart from others, half at a time, until the cause is alone.
 */
export async function takeBatch<Entry>(
  sql: Sql,
  { kind, priority, size, now, recurs, fit }: Wanted<Entry>,
): Promise<Taken<Entry> | null> {
  const { rows: due } = await sql.query<DueJob>(
    `SELECT id, size, attempts FROM "Job"
     WHERE kind = $1 AND priority = $2 AND "runAt" <= $3 AND NOT "setAside"
     ORDER BY "runAt", id LIMIT ${BATCH_SIZE} FOR UPDATE SKIP LOCKED`,
    [kind, priority, now],
  )
  const [first] = due
  if (!first) return null
  if (!recurs && isExhausted(first.size, first.attempts)) {
    await sql.query('UPDATE "Job" SET "setAside" = true WHERE id = $1', [first.id])
    return null
  }

  const hasFailed = first.attempts > 0
  const jobs = await withEntries<Entry>(sql, hasFailed ? [first] : untried(due, size))
  const most = hasFailed ? Math.min(size, Math.ceil(first.size / 2)) : size
  const offered = jobs.flatMap((job) => job.entries).slice(0, most)
  const fitting = fit && offered.length > 1 ? await fit(sql, offered) : offered.length
  const entries = offered.slice(0, Math.max(fitting, 1))
  const { used, left } = divide(jobs, entries.length)

  const isRetry = hasFailed && first.size === 1
  const attempts = isRetry ? first.attempts + 1 : 1
  const { rows } = await sql.query<{ id: string }>(
    `WITH kept AS (UPDATE "Job" SET entries = $3, size = jsonb_array_length($3) WHERE id = $2),
     gone AS (DELETE FROM "Job" WHERE id = ANY($1::bigint[]))
     INSERT INTO "Job" (kind, priority, entries, size, "runAt", delayed, attempts)
     SELECT kind, priority, $5, jsonb_array_length($5), coalesce($6, "runAt"), delayed AND $8, $7
     FROM "Job" WHERE id = $4 RETURNING id`,
    [
      used,
      left?.id,
      JSON.stringify(left?.entries ?? []),
      first.id,
      JSON.stringify(entries),
      // Set now, since an attempt that ends the process cannot set it afterwards.
      isRetry ? retryTime(now, attempts) : null,
      attempts,
      // Work whose time has come stays backlog while it waits to be tried again.
      Boolean(recurs),
    ],
  )
  const [row] = rows
  const more = used.length < due.length
  return row ? { id: row.id, entries, attempts, earlierAttempts: first.attempts, more } : null
}

function untried(due: DueJob[], most: number): DueJob[] {
  const jobs: DueJob[] = []
  let size = 0
  for (const job of due) {
    if (job.attempts > 0 || size >= most) break
    jobs.push(job)
    size += job.size
  }
  return jobs
}

async function withEntries<Entry>(sql: Sql, jobs: DueJob[]) {
  const { rows } = await sql.query<{ id: string; entries: Entry[] }>(
    'SELECT id, entries FROM "Job" WHERE id = ANY($1::bigint[])',
    [jobs.map(({ id }) => id)],
  )
  const byId = new Map(rows.map(({ id, entries }) => [id, entries]))
  return jobs.map(({ id }) => ({ id, entries: byId.get(id) ?? [] }))
}

/** The jobs that the first `count` entries use up, and what they leave of the next. */
function divide<Entry>(jobs: { id: string; entries: Entry[] }[], count: number) {
  const used: string[] = []
  let wanted = count
  for (const { id, entries } of jobs) {
    if (entries.length > wanted) return { used, left: { id, entries: entries.slice(wanted) } }
    used.push(id)
    wanted -= entries.length
  }
  return { used, left: undefined }
}
