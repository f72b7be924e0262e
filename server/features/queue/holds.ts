import type { Hold, LeftOut } from '../../contract/queue.js'
import type { Assignment, Item } from '../../generated/prisma/client.js'
import { MINUTE_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { traceKeyOf } from '../traces/index.js'
import { LEASE_MS, type Worker } from './leases.js'

/** A console asks whenever the queue changes, so a lease this young is not written again. */
const FRESH_MS = MINUTE_MS

/** An item, as it stands for one annotator. */
export interface Standing {
  item: Item
  own?: Assignment
  /** Whose lease on it is running. */
  holder?: string
  hasOwnLabel: boolean
}

/** Locks the items until the transaction ends. A trace with no item is left out. */
export async function lockItems(
  tx: Models,
  { annotator }: Worker,
  traceKeys: string[],
  now: Date,
): Promise<Map<string, Standing>> {
  await tx.$executeRaw`
    SELECT FROM "Item" WHERE "traceKey" = ANY(${traceKeys}::uuid[]) ORDER BY "traceKey" FOR UPDATE`
  const where = { traceKey: { in: traceKeys } }
  const items = await tx.item.findMany({ where })
  const assignments = await tx.assignment.findMany({ where })
  const labels = await tx.label.findMany({
    where: { ...where, annotator, withdrawn: false },
    select: { traceKey: true },
  })
  const labelled = new Set(labels.map(({ traceKey }) => traceKey))
  return new Map(
    items.map((item) => {
      const all = assignments.filter(({ traceKey }) => traceKey === item.traceKey)
      const own = all.find((one) => one.annotator === annotator)
      const holder = all.find((one) => isRunning(one, item, now))?.annotator
      return [item.traceKey, { item, own, holder, hasOwnLabel: labelled.has(item.traceKey) }]
    }),
  )
}

// An item that was released with a reservation is still its annotator's.
function isRunning({ state, leasedUntil }: Assignment, item: Item, now: Date): boolean {
  const isLatest = leasedUntil.getTime() === item.leasedUntil?.getTime()
  return isLatest && leasedUntil > now && (state === 'leased' || state === 'released')
}

export function isColleagues({ holder }: Standing, { annotator }: Worker): boolean {
  return holder !== undefined && holder !== annotator
}

/** Why the annotator cannot have the item, if they cannot. */
function obstacleTo(standing: Standing, worker: Worker): LeftOut['reason'] | undefined {
  const { item, own } = standing
  if (standing.hasOwnLabel) return 'labelled'
  // The random lane also serves what was dismissed from the priority order.
  const isSampled = item.status === 'dismissed' && own?.lane === 'random' && !item.wantsSecond
  if (item.status !== 'open' && item.status !== 'drawn' && !isSampled) return 'closed'
  if (isColleagues(standing, worker)) return 'held'
  if (own?.state === 'skipped') return 'skipped'
  return own?.state === 'done' ? 'closed' : undefined
}

/** Leases locked items that nobody else holds. Each keeps the lane that served it. */
async function lease(tx: Models, worker: Worker, standings: Standing[], now: Date) {
  const leasedUntil = new Date(now.getTime() + LEASE_MS)
  const isFresh = ({ own, holder }: Standing) =>
    holder &&
    own?.state === 'leased' &&
    leasedUntil.getTime() - own.leasedUntil.getTime() < FRESH_MS
  const keys = standings.filter((one) => !isFresh(one)).map(({ item }) => item.traceKey)
  if (keys.length === 0) return
  await tx.item.updateMany({ where: { traceKey: { in: keys } }, data: { leasedUntil } })
  await setAssignments(tx, worker, keys, { state: 'leased', leasedUntil })
}

export async function setAssignments(
  tx: Models,
  worker: Worker,
  traceKeys: string[],
  data: Pick<Assignment, 'state' | 'leasedUntil'>,
) {
  const { projectId, annotator } = worker
  await tx.assignment.updateMany({ where: { traceKey: { in: traceKeys }, annotator }, data })
  await tx.assignment.createMany({
    data: traceKeys.map((traceKey) => ({ traceKey, projectId, annotator, ...data })),
    skipDuplicates: true,
  })
}

/** A member's name, or else the name that a program gave. */
export async function nameOf(tx: Models, { projectId }: Worker, annotator: string) {
  const where = { email: annotator, memberships: { some: { projectId } } }
  return (await tx.user.findFirst({ where, select: { name: true } }))?.name ?? annotator
}

/** Leases the named items where the annotator may have them, and says how each stands. */
export async function holdItems(
  tx: Models,
  worker: Worker,
  traceIds: string[],
  now: Date,
): Promise<Hold[]> {
  const keyOf = (traceId: string) => traceKeyOf(worker.projectId, traceId)
  const standings = await lockItems(tx, worker, traceIds.map(keyOf), now)
  const free = [...standings.values()].filter((one) => !obstacleTo(one, worker))
  await lease(tx, worker, free, now)

  const holds: Hold[] = []
  for (const traceId of traceIds) {
    const standing = standings.get(keyOf(traceId))
    const obstacle = standing ? obstacleTo(standing, worker) : 'closed'
    if (obstacle === 'held' && standing?.holder) {
      holds.push({ traceId, state: 'taken', holder: await nameOf(tx, worker, standing.holder) })
    } else holds.push({ traceId, state: obstacle ? 'closed' : 'yours', holder: null })
  }
  return holds
}

/** Keeps an item from colleagues for the time of a lease. Its annotator may claim or hold it. */
export async function reserveItem(tx: Models, worker: Worker, traceId: string, now: Date) {
  await holdItems(tx, worker, [traceId], now)
  const traceKey = traceKeyOf(worker.projectId, traceId)
  await tx.assignment.updateMany({
    where: { traceKey, annotator: worker.annotator, state: 'leased' },
    data: { state: 'released' },
  })
}

/** Leases those of the traces that the annotator could be served, and names the rest. */
export async function holdServable(
  { db, clock }: Context,
  worker: Worker,
  traceIds: string[],
  queue: number | undefined,
) {
  const idsByKey = new Map(traceIds.map((id) => [traceKeyOf(worker.projectId, id), id]))
  return db.prisma.$transaction(async (tx) => {
    const standings = await lockItems(tx, worker, [...idsByKey.keys()], clock.now())
    const servable: string[] = []
    const leftOut: LeftOut[] = []
    const free: Standing[] = []
    for (const [key, traceId] of idsByKey) {
      const standing = standings.get(key)
      const isOutside = queue !== undefined && !standing?.item.queueIds.includes(queue)
      const reason = (standing && obstacleTo(standing, worker)) ?? (isOutside && 'outside_queue')
      if (reason) leftOut.push({ traceId, reason })
      else servable.push(traceId)
      if (standing && !reason) free.push(standing)
    }
    await lease(tx, worker, free, clock.now())
    return { servable, leftOut }
  })
}
