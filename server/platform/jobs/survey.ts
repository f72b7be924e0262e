import type { Sql } from '../database/types.js'
import { PRIORITY } from './enqueue.js'
import type { Line } from './turns.js'

/** The lines of these kinds that have work to do now. The cost does not grow with the backlog. */
export async function findDue(sql: Sql, kinds: string[], now: Date): Promise<Line[]> {
  const { rows } = await sql.query<Line>(
    `SELECT line.* FROM unnest($1::text[]) kinds(kind), generate_series(0, ${PRIORITY.walk}) rank,
     LATERAL (
       SELECT kind, priority FROM "Job"
       WHERE kind = kinds.kind AND priority = rank AND "runAt" <= $2 AND NOT "setAside"
       ORDER BY "runAt" LIMIT 1) line`,
    [kinds, now],
  )
  return rows
}

export interface Counts {
  backlog: number
  /** The part of the backlog that ingest made, and that can shut it off. */
  live: number
  setAside: number
}

export async function countJobs(sql: Sql, now: Date): Promise<Counts> {
  const { rows } = await sql.query<Counts>(
    `SELECT coalesce(sum(size) FILTER (WHERE NOT "setAside"), 0)::int AS backlog,
       coalesce(sum(size) FILTER (WHERE NOT "setAside" AND priority < ${PRIORITY.walk}), 0)::int AS live,
       coalesce(sum(size) FILTER (WHERE "setAside"), 0)::int AS "setAside"
     FROM "Job" WHERE NOT delayed OR "setAside" OR "runAt" <= $1`,
    [now],
  )
  return rows[0] ?? { backlog: 0, live: 0, setAside: 0 }
}
