import type { Context } from '../context.js'
import type { Sql } from '../database/types.js'
import { enqueue, PRIORITY, type JobEntries, type JobKind, type WalkEntry } from './enqueue.js'
import type { JobHandler } from './run-batch.js'

export type WalkKind = 'requeue' | 'rescore' | 'renormalize'

/** Does one page of a walk. Returns where the next begins, or null at the end. */
type Step<Place> = (sql: Sql, projectId: number, place?: Place) => Promise<Place | null>

/** Starts a walk over a project, in place of one that is under way. It is a single entry throughout. */
export async function startWalk(sql: Sql, kind: WalkKind, projectId: number, now: Date) {
  // A step that is running keeps its row. The next step then finds both entries, and restarts.
  await sql.query(
    `DELETE FROM "Job" WHERE id IN (
       SELECT id FROM "Job" WHERE kind = $1 AND size = 1 AND entries @> $2::jsonb
       FOR UPDATE SKIP LOCKED)`,
    [kind, JSON.stringify([{ projectId }])],
  )
  await enqueue(sql, kind, [{ projectId }], now)
}

/** `feeds` is the work that a step queues. The next step waits until that is done. */
export function walkJob<Place>(
  { clock, jobs }: Context,
  { kind, feeds }: { kind: WalkKind; feeds: JobKind },
  step: Step<Place>,
): JobHandler<JobEntries[WalkKind]> {
  return async (sql, entries) => {
    const [first, ...waiting] = oneForEachProject(entries)
    if (!first) return undefined
    const { projectId } = first
    const isHeldUp = await hasWalkWork(sql, feeds)
    const next = isHeldUp ? first.place : await step(sql, projectId, first.place as Place)
    // Projects take turns, a page each.
    const rest = next === null ? waiting : [...waiting, { projectId, place: next }]
    for (const walk of rest) await enqueue(sql, kind, [walk], clock.now())
    return jobs.wake
  }
}

/** A walk from the start covers all that another has left. */
function oneForEachProject(entries: WalkEntry[]): WalkEntry[] {
  const walks = new Map<number, WalkEntry>()
  for (const { projectId, place } of entries) {
    walks.set(projectId, walks.has(projectId) ? { projectId } : { projectId, place })
  }
  return [...walks.values()]
}

async function hasWalkWork(sql: Sql, kind: JobKind): Promise<boolean> {
  const { rows } = await sql.query(
    `SELECT FROM "Job" WHERE kind = $1 AND priority = $2 AND NOT delayed AND attempts = 0 LIMIT 1`,
    [kind, PRIORITY.walk],
  )
  return rows.length > 0
}
