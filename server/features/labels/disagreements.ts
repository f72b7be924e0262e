import * as z from 'zod'
import type {
  DisagreementPage,
  disagreementQuery,
  Label,
  settleRequest,
} from '../../contract/labels.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { pageOf, readCursor } from '../../platform/http/cursor.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { lockItem, type Worker } from '../queue/index.js'
import { traceKeyOf } from '../traces/index.js'
import { announceLabels, rejudge } from './judgment/rejudge.js'
import { noSuchLabel, readLabel, viewLabels } from './list-labels.js'

/** Open ones oldest first, and those that a lead has settled newest first. */
export async function listDisagreements(
  models: Models,
  projectId: number,
  { settled, limit, cursor }: z.output<typeof disagreementQuery>,
): Promise<DisagreementPage> {
  const after = readCursor(z.int32(), cursor)
  const found = await models.judgment.findMany({
    where: settled
      ? { projectId, state: 'settled', settledBy: { not: null }, firstLabelId: { lt: after } }
      : { projectId, state: 'disputed', firstLabelId: { gt: after } },
    select: { traceKey: true, traceId: true, firstLabelId: true },
    orderBy: { firstLabelId: settled ? 'desc' : 'asc' },
    take: limit + 1,
  })
  const { rows, nextCursor } = pageOf(found, limit, ({ firstLabelId }) => firstLabelId)
  const standing = await models.label.findMany({
    where: { traceKey: { in: rows.map(({ traceKey }) => traceKey) }, withdrawn: false },
    orderBy: { id: 'asc' },
  })
  const labels = await viewLabels(models, standing)
  const disagreements = rows.map(({ traceKey, traceId }) => ({
    traceId,
    labels: labels.filter((_, index) => standing[index]?.traceKey === traceKey),
  }))
  return { disagreements, nextCursor }
}

/** Makes one label stand for its trace. The others stay as their annotators wrote them. */
export async function settleLabel(
  context: Context,
  { projectId, annotator: lead }: Worker,
  { labelId, revision, was }: z.output<typeof settleRequest>,
): Promise<Label> {
  const label = await context.db.prisma.$transaction(async (tx) => {
    const where = { id: labelId, projectId, withdrawn: false }
    const named = await tx.label.findFirst({ where, select: { traceKey: true, traceId: true } })
    if (!named) throw noSuchLabel(labelId)
    await lockItem(tx, projectId, named)
    // Its annotator may have changed it while this waited for the lock.
    const chosen = await tx.label.findFirst({ where })
    if (!chosen) throw noSuchLabel(labelId)
    if (revision !== undefined && revision !== chosen.revision) {
      throw changedMeanwhile(`${chosen.annotator} changed this label meanwhile. Read it again.`)
    }
    const { traceKey, verdict } = chosen
    await requireSettledOn(tx, traceKey, [was, labelId])

    const settlement = { traceKey, labelId, verdict, lead, settledAt: context.clock.now() }
    await tx.settlement.upsert({ where: { traceKey }, create: settlement, update: settlement })
    await rejudge(tx, projectId, [traceKey])
    return readLabel(tx, labelId)
  })
  announceLabels(context, projectId)
  return label
}

/** The trace is then judged by its labels alone. */
export async function unsettle(
  context: Context,
  projectId: number,
  { traceId, was }: { traceId: string; was?: number },
): Promise<void> {
  const traceKey = traceKeyOf(projectId, traceId)
  await context.db.prisma.$transaction(async (tx) => {
    await lockItem(tx, projectId, { traceKey, traceId })
    await requireSettledOn(tx, traceKey, [was, null])
    const { count } = await tx.settlement.deleteMany({ where: { traceKey } })
    if (count === 0) throw new HttpProblem(404, 'not_found', `No lead has settled ${traceId}`)
    await rejudge(tx, projectId, [traceKey])
  })
  announceLabels(context, projectId)
}

/** Refuses when the lead says what they saw, and a colleague has decided otherwise since. */
async function requireSettledOn(
  tx: Models,
  traceKey: string,
  [seen, wanted]: [seen: number | null | undefined, wanted: number | null],
) {
  if (seen === undefined) return
  const judgment = await tx.judgment.findUnique({ where: { traceKey } })
  const current = judgment?.settledBy ? judgment.labelId : null
  if (current === seen || current === wanted) return
  throw changedMeanwhile(
    judgment?.settledBy
      ? `${judgment.settledBy} settled this on ${judgment.verdict} meanwhile.`
      : 'This settlement was undone meanwhile.',
  )
}

function changedMeanwhile(detail: string): HttpProblem {
  return new HttpProblem(409, 'changed_meanwhile', detail)
}
