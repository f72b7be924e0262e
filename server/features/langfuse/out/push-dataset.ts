import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Sql } from '../../../platform/database/types.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { post, Refused, TryLater } from '../../../platform/outbox/index.js'
import type { Entry, Urgency } from '../../../platform/outbox/index.js'
import { streamCases } from '../../datasets/index.js'
import { DESTINATION, langfuseOf, type Langfuse } from '../connection.js'
import { itemIdOf, itemsOf, readPushedCase, type Push } from './dataset-items.js'

export const PUSH_DATASET = 'push-dataset'
export const PUSH_ITEM = 'push-item'

const ARCHIVED = 'archived'
/** In place of a hash: the item is Langfuse's own, and a push leaves it alone. */
const THEIRS = 'theirs'
const ARCHIVE_BATCH = 500

export async function askToPush(sql: Sql, push: Push, urgency: Urgency, now: Date): Promise<void> {
  const letter = { destination: DESTINATION, kind: PUSH_DATASET, key: push.name, payload: push }
  await post(sql, [{ ...letter, projectId: push.projectId, urgency }], now)
}

/** Makes the dataset, then queues a request for each item that differs from what was last sent. */
export async function pushDataset(context: Context, { payload: push }: Entry<Push>): Promise<void> {
  const langfuse = await langfuseOf(context, push.projectId)
  if (!langfuse) return
  await langfuse.call((api) => api.datasets.create({ name: push.name }))
  await queueChanges(context, langfuse, push).catch((error: unknown) => {
    throw error instanceof HttpProblem && error.status === 404 ? new Refused(error.message) : error
  })
}

function scopeOf({ langfuseProjectId }: Langfuse, { projectId, name }: Push) {
  return { projectId, langfuseProjectId, dataset: name }
}

export async function noteImportedCases(
  { db }: Context,
  langfuse: Langfuse,
  push: Push,
  cases: { id: string }[],
): Promise<void> {
  const data = cases.map(({ id }) => ({ ...scopeOf(langfuse, push), caseId: id, digest: THEIRS }))
  await db.prisma.langfuseItem.createMany({ data, skipDuplicates: true })
}

async function queueChanges(context: Context, langfuse: Langfuse, push: Push): Promise<void> {
  const { pool, prisma } = context.db
  const { projectId, name, version } = push
  const known = await prisma.langfuseItem.findMany({
    where: scopeOf(langfuse, push),
    select: { caseId: true, digest: true },
  })
  const unseen = new Map(known.map(({ caseId, digest }) => [caseId, digest]))
  for await (const cases of streamCases(context, { projectId, name }, { version })) {
    const items = await itemsOf(pool, projectId, langfuse.generation, cases)
    const changed = items.filter(
      ({ caseId, digest }) => ![digest, THEIRS].includes(unseen.get(caseId) ?? ''),
    )
    await queueItems(
      context,
      langfuse,
      push,
      changed.map(({ caseId }) => caseId),
    )
    for (const { id } of cases) unseen.delete(id)
  }
  const gone = [...unseen].flatMap(([caseId, digest]) =>
    digest === ARCHIVED || digest === THEIRS ? [] : caseId,
  )
  while (gone.length > 0) await queueItems(context, langfuse, push, gone.splice(0, ARCHIVE_BATCH))
}

/** Forgetting the hash makes a later push replace an entry that is still waiting. */
async function queueItems(context: Context, langfuse: Langfuse, push: Push, caseIds: string[]) {
  if (caseIds.length === 0) return
  const { projectId, name } = push
  const letters = caseIds.map((caseId) => ({
    projectId,
    destination: DESTINATION,
    kind: PUSH_ITEM,
    key: itemIdOf(push, caseId),
    payload: { ...push, caseId },
    urgency: 'background' as const,
  }))
  await inBatchTransaction(context.db.pool, async (sql) => {
    await sql.query(
      `INSERT INTO "LangfuseItem" ("projectId", "langfuseProjectId", dataset, "caseId")
       SELECT $1, $2, $3, unnest($4::uuid[])
       ON CONFLICT ("projectId", "langfuseProjectId", dataset, "caseId") DO UPDATE SET digest = NULL`,
      [projectId, langfuse.langfuseProjectId, name, caseIds],
    )
    await post(sql, letters, context.clock.now())
  })
}

export async function pushItem(context: Context, entry: Entry<Push & { caseId: string }>) {
  const { pool, prisma } = context.db
  const { caseId, ...push } = entry.payload
  const langfuse = await langfuseOf(context, push.projectId)
  if (!langfuse) return
  const where = { ...scopeOf(langfuse, push), caseId }
  const row = await prisma.langfuseItem.findFirst({ where })
  if (!row) return
  const cases = await readPushedCase(context, push, caseId)
  const [current] = await itemsOf(pool, push.projectId, langfuse.generation, cases)

  if (current || row.tried) {
    await prisma.langfuseItem.updateMany({ where, data: { tried: true } })
    // Langfuse reads null as "keep the old value".
    const expectedOutput = current?.item.expectedOutput ?? (row.tried ? '' : undefined)
    const fields = current
      ? { ...current.item, expectedOutput, status: 'ACTIVE' as const }
      : { status: 'ARCHIVED' as const }
    const request = { datasetName: push.name, id: entry.key, ...fields }
    await langfuse.call((api) => api.datasetItems.create(request)).catch(retryConflict)
  }
  await prisma.langfuseItem.updateMany({ where, data: { digest: current?.digest ?? ARCHIVED } })
}

function retryConflict(error: unknown): never {
  throw error instanceof Refused && error.status === 409 ? new TryLater(error.message) : error
}
