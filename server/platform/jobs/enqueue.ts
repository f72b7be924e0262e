import type { Sql } from '../database/types.js'

export const BATCH_SIZE = 500

/** Each kind of background work, with the type of its entries. */
export interface JobEntries {
  /** The id of a label that a dataset's rule may now match. */
  'apply-rules': number
  /** The key of a trace whose cases may be behind its judgment. */
  'follow-judgments': string
  /** A dataset, or one of its versions, to send to Langfuse. */
  'push-dataset': { projectId: number; name: string; version?: number }
  /** Where a walk over a project's open items has got to. */
  requeue: { projectId: number; after: string | null }
  /** The key of a trace whose signals and item may be out of date. */
  derive: string
  /** The key of a trace whose part in the rollups may be out of date. */
  rollup: string
  /** A trace that ingest dropped, because its user or conversation was erased. */
  'erase-dropped': { projectId: number; traceKey: string; conversationId?: string | null }
  /** The id of a project whose labels have changed. */
  refit: number
  /** The key of a trace whose judgment changed, or one of its categories. */
  'labels-changed': string
  /** The key of a trace that has new OTLP parts. */
  normalize: string
  /** How far a replay of a project's stored parts has come. */
  renormalize: { projectId: number; after: string }
}
export type JobKind = keyof JobEntries

/**
 * SQL that queues what `select` yields, for use inside the statement that makes the work necessary.
 * `now` names that statement's parameter for the time.
 */
export function enqueueSelected(kind: JobKind, select: string, now: string): string {
  return `
    INSERT INTO "Job" (kind, entries, size, "runAt")
    SELECT '${kind}', jsonb_agg(entry), count(*), ${now}::timestamptz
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
): Promise<void> {
  if (entries.length === 0) return
  const select = 'SELECT jsonb_array_elements($1::jsonb)'
  await sql.query(enqueueSelected(kind, select, '$2'), [JSON.stringify(entries), now])
}

/** Queues work that must wait. It is not backlog until its time comes. */
export async function enqueueLater<Kind extends JobKind>(
  sql: Sql,
  kind: Kind,
  work: { entry: JobEntries[Kind]; at: number }[],
): Promise<void> {
  if (work.length === 0) return
  await sql.query(
    `INSERT INTO "Job" (kind, entries, size, "runAt", delayed)
     SELECT $1, jsonb_agg(entry), count(*), to_timestamp(ceil(at / 1000)), true
     FROM jsonb_to_recordset($2::jsonb) AS work(entry jsonb, at float8)
     GROUP BY ceil(at / 1000)`,
    [kind, JSON.stringify(work)],
  )
}
