import { MINUTE_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'
import { HttpProblem } from '../../platform/http/problem.js'
import type { ProjectCaller } from '../../platform/http/route.js'
import type { LeaseKeeper } from '../../platform/presence.js'
import { traceKeyOf } from '../traces/index.js'

export const LEASE_MS = 5 * MINUTE_MS

export interface Worker {
  projectId: number
  annotator: string
}

/** A member always works under their own address; a secret key names the annotator. */
export function workerOf({ projectId, member }: ProjectCaller, named?: string): Worker {
  const annotator = member?.email ?? named
  if (!annotator) throw new HttpProblem(400, 'invalid', 'annotator: is required with a secret key')
  return { projectId, annotator }
}

/** Moves the end of the leases that are still this annotator's: nobody has claimed them since. */
async function moveLeases(context: Context, worker: Worker, traceKeys: string[], until: Date) {
  await context.db.pool.query(
    `WITH moved AS (
       UPDATE "Item" item SET "leasedUntil" = $3 FROM "Assignment" held
       WHERE held."traceKey" = ANY($1::uuid[]) AND held.annotator = $2 AND held.state = 'leased'
         AND item."traceKey" = held."traceKey" AND item."leasedUntil" = held."leasedUntil"
       RETURNING item."traceKey"
     )
     UPDATE "Assignment" SET "leasedUntil" = $3
     WHERE annotator = $2 AND "traceKey" IN (SELECT "traceKey" FROM moved)`,
    [traceKeys, worker.annotator, until],
  )
}

export async function renewLeases(context: Context, worker: Worker, traceKeys: string[]) {
  await moveLeases(context, worker, traceKeys, new Date(context.clock.now().getTime() + LEASE_MS))
}

export async function releaseItem(
  context: Context,
  worker: Worker,
  traceKey: string,
  skip: boolean,
) {
  await moveLeases(context, worker, [traceKey], context.clock.now())
  await context.db.prisma.assignment.updateMany({
    where: { traceKey, annotator: worker.annotator, state: 'leased' },
    data: { state: skip ? 'skipped' : 'released' },
  })
  context.realtime.changed(worker.projectId, 'queue')
}

export function leaseKeeper(context: Context): LeaseKeeper {
  return {
    renew({ projectId, email }, traceIds) {
      const keys = traceIds.map((id) => traceKeyOf(projectId, id))
      return renewLeases(context, { projectId, annotator: email }, keys)
    },
    async release({ projectId, email }, traceIds) {
      for (const id of traceIds) {
        await releaseItem(
          context,
          { projectId, annotator: email },
          traceKeyOf(projectId, id),
          false,
        )
      }
    },
  }
}
