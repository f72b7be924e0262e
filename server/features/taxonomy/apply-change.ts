import type { Change, ChangeReply, Effect } from '../../contract/taxonomy.js'
import type { Models } from '../../platform/database/types.js'
import { markUnsorted } from '../labels/index.js'
import { requireSoundNames } from './names.js'
import { planChange, type Fields, type Plan } from './plan-change.js'
import { followVersion, type UndoRecord } from './versions.js'

export interface Author {
  projectId: number
  name: string
  now: Date
}

/** Makes the change and its version. One that changes nothing makes no version. */
export async function applyChange(
  tx: Models,
  author: Author,
  { change, preview }: { change: Change; preview: boolean },
): Promise<ChangeReply> {
  const { projectId, now } = author
  const categories = await tx.category.findMany({ where: { projectId, mergedInto: null } })
  const plan = planChange(change, categories)
  const effect = await effectOf(tx, plan)
  if (effect.created.length + effect.changed.length === 0) return { effect, version: null }

  const undo = await applyPlan(tx, author, plan)
  await requireSoundNames(tx, projectId)
  if (preview) return { effect, version: null }
  await followVersion(tx, projectId, undo)
  const latest = await tx.taxonomyVersion.aggregate({
    where: { projectId },
    _max: { number: true },
  })
  const number = (latest._max.number ?? 0) + 1
  await tx.taxonomyVersion.create({
    data: {
      projectId,
      number,
      kind: change.kind,
      names: namesIn(plan),
      effect,
      undo,
      author: author.name,
      createdAt: now,
    },
  })
  return { effect, version: number }
}

function namesIn({ splitFrom, updates, creates, mergeTarget }: Plan): string[] {
  const updated = updates.flatMap(({ category, fields }) => [category, fields])
  return [splitFrom, ...updated, ...creates, mergeTarget].flatMap((named) => named?.name ?? [])
}

async function effectOf(tx: Models, { updates, creates, splitFrom }: Plan): Promise<Effect> {
  const ids = [...updates.map(({ category }) => category.id), ...(splitFrom ? [splitFrom.id] : [])]
  const [counts] = await tx.$queryRaw<{ labels: number; cases: number }[]>`
    SELECT count(DISTINCT judgment."traceKey")::int AS labels, count(made.id)::int AS cases
    FROM "Judgment" judgment
    LEFT JOIN "Case" made ON made."traceKey" = judgment."traceKey" AND made."labelId" IS NOT NULL
    WHERE judgment."categoryIds" && ${ids}::uuid[]`
  return {
    labels: 0,
    cases: 0,
    ...counts,
    created: creates.map(({ name }) => name),
    changed: updates.map(({ category }) => category.name),
  }
}

async function applyPlan(tx: Models, { projectId, now }: Author, plan: Plan): Promise<UndoRecord> {
  const { updates, creates, mergeTarget, splitFrom } = plan
  const undo: UndoRecord = { before: [], createdIds: [], unsorted: [], splitFrom: splitFrom?.id }
  for (const { category, fields } of updates) {
    await tx.category.update({ where: { id: category.id }, data: fields })
    const before = Object.keys(fields).map((field) => [field, category[field as keyof Fields]])
    undo.before.push({ id: category.id, fields: Object.fromEntries(before) })
  }
  for (const fields of creates) {
    const { id } = await tx.category.create({ data: { ...fields, projectId, createdAt: now } })
    undo.createdIds.push(id)
  }
  if (mergeTarget) undo.merge = { targetId: mergeTarget.id }
  // A first definition describes what is filed there, and changes nobody's mind.
  const redefined = updates.filter(
    ({ category, fields }) => category.definition && 'definition' in fields,
  )
  for (const { id } of splitFrom ? [splitFrom] : redefined.map(({ category }) => category)) {
    undo.unsorted.push({ categoryId: id, labelIds: await markUnsorted(tx, projectId, id) })
  }
  return undo
}
