import type { Was } from '../../contract/common.js'
import {
  savedQueueFilter,
  type Assignee,
  type SavedQueue,
  type SavedQueueEdit,
  type SavedQueueInput,
} from '../../contract/saved-queues.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { lockEdits, refuseOverwrite } from '../../platform/http/overwrite.js'
import { HttpProblem } from '../../platform/http/problem.js'
import type { ProjectCaller } from '../../platform/http/route.js'
import { requeueProject } from './requeue.js'

/** Every ranked trace is tested against each of them. */
const MOST_QUEUES = 50

type Row = { id: number; name: string; filter: unknown; assigneeIds: string[] }

export async function listAssignees(models: Models, projectId: number): Promise<Assignee[]> {
  return models.user.findMany({
    where: { memberships: { some: { projectId } } },
    select: { id: true, name: true },
    orderBy: { name: 'asc' },
  })
}

function viewOf(row: Row, members: Assignee[], { member }: ProjectCaller): SavedQueue {
  const assignees = members.filter(({ id }) => row.assigneeIds.includes(id))
  const mine = assignees.some(({ id }) => id === member?.id)
  return { id: row.id, name: row.name, filter: savedQueueFilter.parse(row.filter), assignees, mine }
}

/** The caller's own come first. */
export async function listSavedQueues(models: Models, caller: ProjectCaller) {
  const { projectId } = caller
  const rows = await models.savedQueue.findMany({ where: { projectId }, orderBy: { name: 'asc' } })
  const members = await listAssignees(models, projectId)
  const queues = rows.map((row) => viewOf(row, members, caller))
  return queues.toSorted((a, b) => Number(b.mine) - Number(a.mine))
}

const notFound = (id: number) =>
  new HttpProblem(404, 'queue_not_found', `There is no saved queue ${id}.`)

function refuseConflicts(
  { name, assigneeIds }: SavedQueueEdit,
  others: Row[],
  members: Assignee[],
) {
  const taken = others.find((other) => other.name.toLowerCase() === name?.toLowerCase())
  if (taken) {
    throw new HttpProblem(409, 'queue_exists', `A queue named "${taken.name}" already exists.`)
  }
  const stranger = assigneeIds?.find((id) => !members.some((member) => member.id === id))
  if (stranger !== undefined) {
    throw new HttpProblem(422, 'not_a_member', `"${stranger}" is not the id of a project member.`)
  }
}

/** A project's changes take turns, so that its names stay unique and its limit holds. */
async function saveQueue(
  { db, clock, jobs, realtime }: Context,
  caller: ProjectCaller,
  { id, ...change }: SavedQueueEdit & { id?: number },
  write: (tx: Models, existing: Row[]) => Promise<Row>,
): Promise<SavedQueue> {
  const { projectId } = caller
  const queue = await db.prisma.$transaction(async (tx) => {
    await lockEdits(tx, 'queues', projectId)
    const existing = await tx.savedQueue.findMany({ where: { projectId } })
    const others = existing.filter((row) => row.id !== id)
    const members = await listAssignees(tx, projectId)
    refuseConflicts(change, others, members)
    return viewOf(await write(tx, existing), members, caller)
  })
  if (change.filter) {
    await requeueProject(db.pool, projectId, clock.now())
    jobs.wake()
  }
  realtime.changed(projectId, 'queue')
  return queue
}

export function createSavedQueue(context: Context, caller: ProjectCaller, input: SavedQueueInput) {
  return saveQueue(context, caller, input, (tx, existing) => {
    if (existing.length >= MOST_QUEUES) {
      const detail = `A project holds at most ${MOST_QUEUES} saved queues. Delete an unused one.`
      throw new HttpProblem(409, 'too_many_queues', detail)
    }
    return tx.savedQueue.create({ data: { projectId: caller.projectId, ...input } })
  })
}

export function editSavedQueue(
  context: Context,
  caller: ProjectCaller,
  id: number,
  edit: SavedQueueEdit,
  was?: Was,
) {
  return saveQueue(context, caller, { id, ...edit }, async (tx, existing) => {
    const row = existing.find((other) => other.id === id)
    if (!row) throw notFound(id)
    const { name, filter, assignees } = viewOf(
      row,
      await listAssignees(tx, caller.projectId),
      caller,
    )
    refuseOverwrite(was, { name, filter, assigneeIds: assignees.map((one) => one.id) }, edit)
    return tx.savedQueue.update({ where: { id }, data: edit })
  })
}

export async function deleteSavedQueue(context: Context, projectId: number, id: number) {
  const { db, clock, jobs, realtime } = context
  const { count } = await db.prisma.savedQueue.deleteMany({ where: { id, projectId } })
  if (count === 0) throw notFound(id)
  await requeueProject(db.pool, projectId, clock.now())
  jobs.wake()
  realtime.changed(projectId, 'queue')
}
