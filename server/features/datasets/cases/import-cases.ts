import * as z from 'zod'
import { caseContent, importedCase, type ImportedCase } from '../../../contract/cases.js'
import type { AddedCases } from '../../../contract/datasets.js'
import { Prisma, type Case as Row } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import { rowKey } from '../../../platform/database/row-key.js'
import type { Models } from '../../../platform/database/types.js'
import { HttpProblem, parseOrRefuse } from '../../../platform/http/problem.js'
import { traceKeyOf, type Screen } from '../../traces/index.js'
import { requireSoundChecks } from '../checks/validate.js'
import { changeDatasets, ensureDataset, lockDataset, type DatasetAddress } from '../datasets.js'
import { digestOf } from '../follow/basis.js'
import { findCurrentDatasetId } from '../follow/catch-up.js'
import { withGrades } from '../grades.js'
import { maskCase } from './mask-case.js'
import { splitOf } from './split.js'

type Incoming = ReturnType<typeof toIncoming>

/** Stores all of the cases or none. Makes the dataset if it is new. Without a `screen`, the cases must be masked. */
export async function importCases(
  context: Context,
  address: DatasetAddress,
  given: ImportedCase[],
  erased: 'refuse' | 'skip' = 'refuse',
  screen?: Screen,
): Promise<AddedCases> {
  const { cases } = parseOrRefuse(z.object({ cases: z.array(importedCase) }), { cases: given })
  cases.forEach(({ checks }, index) => requireSoundChecks(checks, `cases[${index}].checks`))
  const createdAt = context.clock.now()

  const { ids, ...counts } = await changeDatasets(context, address.projectId, async (tx) => {
    await ensureDataset(tx, address, createdAt)
    const place = { projectId: address.projectId, datasetId: await lockDataset(tx, address) }
    const incoming = cases.map((one) => toIncoming(one, place))
    refuseRepeatedIds(incoming)
    return store(tx, { ...place, createdAt }, await withoutErased(tx, incoming, erased), screen)
  })
  // After the commit and in short steps, so that a large file does not hold the database.
  await findCurrentDatasetId(context, address)
  const where = { id: { in: ids }, hold: { not: null } }
  const onHold = await context.db.prisma.case.count({ where })
  return onHold > 0 ? { ...counts, onHold } : counts
}

function toIncoming(
  { id, split, retired, ...content }: z.output<typeof importedCase>,
  { projectId, datasetId }: Pick<Row, 'projectId' | 'datasetId'>,
) {
  const { traceId, conversationId } = content.origin
  // For a case that has no id, or whose id another dataset uses. A repeat gives the same one.
  const ownId = asUuid(rowKey(`case:${datasetId}:${id ?? JSON.stringify(content)}`))
  if (content.grades) content.grades = withGrades(content, content.grades, []).grades
  return {
    id: id ?? ownId,
    ownId,
    content,
    retired,
    traceKey: traceId ? traceKeyOf(projectId, traceId) : null,
    // A split that was given must not divide a conversation.
    split: conversationId ? splitOf(content) : split,
  }
}

/** Sets the version and variant digits of a hashed UUID. */
export function asUuid(key: string): string {
  return `${key.slice(0, 14)}8${key.slice(15, 19)}8${key.slice(20)}`
}

function refuseRepeatedIds(incoming: Incoming[]): void {
  const contents = new Map<string, Incoming['content']>()
  for (const { id, content } of incoming) {
    const first = contents.get(id)
    if (first && digestOf(first) !== digestOf(content)) {
      throw new HttpProblem(422, 'repeated_case_id', `Two different cases have the id ${id}.`)
    }
    contents.set(id, content)
  }
}

async function withoutErased(tx: Models, incoming: Incoming[], erased: 'refuse' | 'skip') {
  const keys = incoming.flatMap(({ traceKey }) => traceKey ?? [])
  const stones = await tx.tombstone.findMany({ where: { key: { in: keys } } })
  const erasedKeys = new Set<string | null>(stones.map(({ key }) => key))
  const first = incoming.find(({ traceKey }) => erasedKeys.has(traceKey))
  if (first && erased === 'refuse') {
    const detail = `The trace ${first.content.origin.traceId} was erased, so its case cannot come back. Leave it out.`
    throw new HttpProblem(422, 'trace_erased', detail)
  }
  return incoming.filter(({ traceKey }) => !erasedKeys.has(traceKey))
}

async function store(
  tx: Models,
  place: Pick<Row, 'projectId' | 'datasetId' | 'createdAt'>,
  incoming: Incoming[],
  screen: Screen | undefined,
): Promise<AddedCases & { ids: string[] }> {
  const ids = incoming.flatMap(({ id, ownId }) => [id, ownId])
  const rows = await tx.case.findMany({ where: { id: { in: ids } } })
  const byId = new Map(rows.map((row) => [row.id, row]))
  const fresh = new Map<string, Prisma.CaseCreateManyInput>()
  const labelIdOf = await readOwnLabels(tx, incoming)
  const replaced: string[] = []

  for (const one of incoming) {
    const { traceKey, retired } = one
    const held = [byId.get(one.id), byId.get(one.ownId)].find(
      (row) => row?.datasetId === place.datasetId,
    )
    const labelId = labelIdOf(one)
    const content = screen ? maskCase(one.content, screen, held?.content) : one.content
    if (held) {
      if (await replace(tx, held, { ...one, content }, labelId)) replaced.push(held.id)
      continue
    }
    const id = byId.has(one.id) ? one.ownId : one.id
    const split = one.split ?? splitOf(content)
    fresh.set(id, { ...place, id, content, traceKey, labelId, retired, split })
  }
  await tx.case.createMany({ data: [...fresh.values()] })

  const stored = [...fresh.keys(), ...replaced]
  const unchanged = incoming.length - stored.length
  return { added: fresh.size, refreshed: replaced.length, unchanged, ids: stored }
}

/** A case that came from a label of this project follows its trace's judgment. */
async function readOwnLabels(tx: Models, incoming: Incoming[]) {
  const labels = await tx.label.findMany({
    where: { traceKey: { in: incoming.flatMap(({ traceKey }) => traceKey ?? []) } },
    select: { id: true, traceKey: true },
  })
  const traceKeys = new Map<number | null, string>(labels.map(({ id, traceKey }) => [id, traceKey]))
  return ({ traceKey, content: { origin } }: Incoming) =>
    traceKeys.get(origin.labelId) === traceKey ? origin.labelId : null
}

/** Says whether anything changed. */
async function replace(tx: Models, held: Row, one: Incoming, ownLabelId: number | null) {
  const { content, split = held.split, retired = held.retired } = one
  // A case that has lost its origin on the way still holds that trace's text.
  const traceKey = one.traceKey ?? held.traceKey
  const labelId = ownLabelId ?? (traceKey === held.traceKey ? held.labelId : null)
  const stored = caseContent.parse(held.content)
  if (labelId !== null) stored.categories = content.categories
  // A file from before a grade was given does not take it away.
  if (stored.grades)
    content.grades = withGrades(content, content.grades ?? [], stored.grades).grades
  const isSame = digestOf(stored) === digestOf(content)
  if (isSame && split === held.split && retired === held.retired) return false

  // The line may be older than the case, so its basis is worked out afresh.
  const unfollowed = { labelRevision: null, basis: Prisma.DbNull, followed: null, hold: null }
  const replacement = {
    ...unfollowed,
    conflicts: Prisma.DbNull,
    content,
    traceKey,
    labelId,
    byRule: false,
  }
  const data = { split, retired, ...(!isSame && replacement) }
  await tx.case.update({ where: { id: held.id }, data, select: { id: true } })
  return true
}
