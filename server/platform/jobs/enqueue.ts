import type { Sql } from '../database/types.js'

export const BATCH_SIZE = 500

/** A walk over what a project has stored. It has no place until its first step is done. */
export interface WalkEntry {
  projectId: number
  place?: unknown
}

/** Each kind of background work, with the type of its entries. */
export interface JobEntries {
  /** The id of a label that a dataset's rule may now match. */
  'apply-rules': number
  /** The key of a trace whose cases may be behind its judgment. */
  'follow-judgments': string
  /** A dataset, or one of its versions, to send to Langfuse. */
  'push-dataset': { projectId: number; name: string; version?: number }
  /** A walk that derives a project's latest traces and open items again. */
  requeue: WalkEntry
  /** A walk that ranks them again from their stored features. */
  rescore: WalkEntry
  /** The key of a trace whose signals and item may be out of date. */
  derive: string
  /** The key of a trace whose part in the rollups may be out of date. */
  rollup: string
  /** The key of a trace, a conversation or a user that has its tombstone, and may still have rows. */
  erase: { projectId: number; key: string; isUser?: boolean }
  /** A trace that ingest dropped, because its user or conversation was erased. */
  'erase-dropped': { projectId: number; traceKey: string; conversationId?: string | null }
  /** The id of a project whose labels have changed. */
  refit: number
  /** The key of a trace whose judgment changed, or one of its categories. */
  'labels-changed': string
  /** The key of a trace that has new OTLP parts. */
  normalize: string
  /** A walk that reads a project's stored parts again. */
  renormalize: WalkEntry
}
export type JobKind = keyof JobEntries

/**
 * `urgent` is what a person has just done, such as a vote. `live` is arriving traffic. A `walk` goes
 * over what is already stored: it runs behind both, and is outside the ingest limit.
 */
export const PRIORITY = { urgent: 0, live: 1, walk: 2 } as const
export type Priority = keyof typeof PRIORITY

const WALKS: string[] = ['requeue', 'rescore', 'renormalize', 'refit'] satisfies JobKind[]

/** Set in a walk's transaction, so that all the work which follows from a walk is a walk too. */
export const INHERITED_PRIORITY = 'tellback.priority'

function prioritySql(kind: JobKind, priority?: Priority): string {
  if (priority) return String(PRIORITY[priority])
  if (WALKS.includes(kind)) return String(PRIORITY.walk)
  return `coalesce(nullif(current_setting('${INHERITED_PRIORITY}', true), '')::int, ${PRIORITY.live})`
}

/**
 * SQL that queues what `select` yields, for use inside the statement that makes the work necessary.
 * `now` names that statement's parameter for the time.
 */
export function enqueueSelected(
  kind: JobKind,
  select: string,
  now: string,
  priority?: Priority,
): string {
  return `
    INSERT INTO "Job" (kind, entries, size, "runAt", priority)
    SELECT '${kind}', jsonb_agg(entry), count(*), ${now}::timestamptz, ${prioritySql(kind, priority)}
    FROM (
      SELECT entry, (row_number() OVER () - 1) / ${BATCH_SIZE} AS part FROM (${select}) chosen(entry)
    ) numbered
    GROUP BY part`
}

export async function enqueue<Kind extends JobKind>(
  sql: Sql,
  kind: Kind,
  entries: JobEntries[Kind][],
  now: Date,
  priority?: Priority,
): Promise<void> {
  if (entries.length === 0) return
  const select = 'SELECT jsonb_array_elements($1::jsonb)'
  await sql.query(enqueueSelected(kind, select, '$2', priority), [JSON.stringify(entries), now])
}

/** Queues work that must wait. It is not backlog until its time comes. */
export async function enqueueLater<Kind extends JobKind>(
  sql: Sql,
  kind: Kind,
  work: { entry: JobEntries[Kind]; at: number }[],
): Promise<void> {
  if (work.length === 0) return
  await sql.query(
    `INSERT INTO "Job" (kind, entries, size, "runAt", delayed, priority)
     SELECT $1, jsonb_agg(entry), count(*), to_timestamp(ceil(at / 1000)), true, ${prioritySql(kind)}
     FROM jsonb_to_recordset($2::jsonb) AS work(entry jsonb, at float8)
     GROUP BY ceil(at / 1000)`,
    [kind, JSON.stringify(work)],
  )
}
