import type { AssignmentState } from '../../generated/prisma/enums.js'
import { MINUTE_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'
import { HttpProblem } from '../../platform/http/problem.js'
import type { ProjectCaller } from '../../platform/http/route.js'
import type { LeaseKeeper, SocketData } from '../../platform/presence.js'
import { traceKeyOf } from '../traces/index.js'

export const LEASE_MS = 5 * MINUTE_MS
/** A tab that lost its connection may be in a tunnel. It may also have crashed. */
const DISCONNECTED_MS = 2 * MINUTE_MS
/** Long enough for a reload, or for another tab of the same person to hold the item again. */
const RESERVED_MS = 5000

export interface Worker {
  projectId: number
  annotator: string
}

/** Whose view a read shows. A secret key need not name anybody. */
export interface Viewer {
  projectId: number
  annotator?: string
}

export function viewerOf({ projectId, member }: ProjectCaller, named?: string): Viewer {
  return { projectId, annotator: member?.email ?? named }
}

/** A member always works under their own address; a secret key names the annotator. */
export function workerOf(caller: ProjectCaller, named?: string): Worker {
  const { projectId, annotator } = viewerOf(caller, named)
  if (!annotator) throw new HttpProblem(400, 'invalid', 'annotator: is required with a secret key')
  return { projectId, annotator }
}

/** Moves the end of the leases that are still this annotator's: nobody has claimed them since. */
async function moveLeases(
  { db, clock }: Context,
  { annotator }: Worker,
  traceKeys: string[],
  leftMs: number,
  state: AssignmentState = 'leased',
) {
  await db.pool.query(
    `WITH moved AS (
       UPDATE "Item" item SET "leasedUntil" = $3 FROM "Assignment" held
       WHERE held."traceKey" = ANY($1::uuid[]) AND held.annotator = $2
         AND held.state IN ('leased', $4)
         AND item."traceKey" = held."traceKey" AND item."leasedUntil" = held."leasedUntil"
       RETURNING item."traceKey"
     )
     UPDATE "Assignment" SET "leasedUntil" = $3, state = $4
     WHERE annotator = $2 AND "traceKey" IN (SELECT "traceKey" FROM moved)`,
    [traceKeys, annotator, new Date(clock.now().getTime() + leftMs), state],
  )
}

const keysOf = (projectId: number, traceIds: string[]) =>
  traceIds.map((id) => traceKeyOf(projectId, id))

export function renewLeases(context: Context, worker: Worker, traceIds: string[]) {
  return moveLeases(context, worker, keysOf(worker.projectId, traceIds), LEASE_MS)
}

export async function releaseItems(
  context: Context,
  worker: Worker,
  traceIds: string[],
  { skip = false, reserve = false } = {},
) {
  const keys = keysOf(worker.projectId, traceIds)
  await moveLeases(context, worker, keys, reserve && !skip ? RESERVED_MS : 0, 'released')
  // A skip counts even when the lease had run out.
  if (skip) {
    await context.db.prisma.assignment.updateMany({
      where: { traceKey: { in: keys }, annotator: worker.annotator, state: { not: 'done' } },
      data: { state: 'skipped' },
    })
  }
  context.realtime.changed(worker.projectId, 'queue')
}

export function leaseKeeper(context: Context): LeaseKeeper {
  const keepFor = (leftMs: number) => (tab: SocketData) => {
    const { projectId, email: annotator, traceIds } = tab
    return moveLeases(context, { projectId, annotator }, keysOf(projectId, traceIds), leftMs)
  }
  return { renew: keepFor(LEASE_MS), shorten: keepFor(DISCONNECTED_MS) }
}
