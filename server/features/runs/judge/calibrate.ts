import * as z from 'zod'
import { calibration } from '../../../contract/judges.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { noModel } from '../../../platform/model/endpoint.js'
import { post, type Entry, type Letter, type Outcome } from '../../../platform/outbox/index.js'
import { APPLIES } from './applies.js'
import { askJudge } from './ask-judge.js'
import { JUDGE_MODEL } from './budget.js'
import { findCategory, type StoredJudge } from './judges.js'
import { examplesOf, isTrain, oneAConversation, readLabelled, withPins } from './labelled.js'
import { readJudging } from './settings.js'

export const CALIBRATE = 'judge-calibrate'
const MOST_A_SIDE = 100

/** What a calibration measures. */
export const measured = z.nullable(
  calibration.pick({ version: true, model: true, categoryId: true, startedAt: true }),
)

/** A trace can join a conversation after it gave an example, which the split alone would miss. */
async function seenConversations({ db: { prisma } }: Context, judge: StoredJudge) {
  const labelIds = judge.versions.flatMap(examplesOf).map(({ labelId }) => labelId)
  const labels = await prisma.label.findMany({ where: { id: { in: labelIds } } })
  const traces = await prisma.trace.findMany({
    where: { key: { in: labels.map(({ traceKey }) => traceKey) } },
    select: { key: true, conversationKey: true },
  })
  return new Set(traces.map(({ key, conversationKey }) => conversationKey ?? key))
}

async function unseenLabels(context: Context, judge: StoredJudge, categoryId: string) {
  const wanted = { projectId: judge.projectId, categoryId, applies: APPLIES[judge.kind] }
  const seen = await seenConversations(context, judge)
  async function side(fails: boolean) {
    const labels = await readLabelled(context.db.pool, wanted, fails)
    const unseen = labels.filter(
      (label) => judge.kind !== 'category' || (!isTrain(label) && !seen.has(label.conversation)),
    )
    return oneAConversation(unseen).slice(0, MOST_A_SIDE)
  }
  return [...(await side(true)), ...(await side(false))]
}

/** Replaces the judge's calibration with one of its latest version, which runs in the background. */
export async function startCalibration(context: Context, judge: StoredJudge, chosenId?: string) {
  const { db, clock } = context
  const { projectId, id: judgeId } = judge
  const { enabled, model } = await readJudging(context, projectId)
  if (!model) throw noModel()
  if (!enabled) {
    throw new HttpProblem(409, 'judges_off', 'Judging is off. An admin can turn it on.')
  }
  const askedId = judge.categoryId ?? chosenId
  if (!askedId) {
    const detail = 'categoryId: name the category to measure this judge against'
    throw new HttpProblem(400, 'category_required', detail)
  }
  const { id: categoryId } = await findCategory(context, projectId, askedId)
  const labels = await unseenLabels(context, judge, categoryId)
  if (labels.length === 0) {
    const detail = 'There is no settled label that this judge applies to and has not seen.'
    throw new HttpProblem(422, 'no_labels', detail)
  }

  const version = judge.versions.length
  const startedAt = clock.now().toISOString()
  const verdicts = await db.prisma.$transaction(async (tx) => {
    const data = { calibration: { version, model, categoryId, startedAt } }
    await tx.judge.update({ where: { id: judgeId }, data })
    await tx.judgeVerdict.deleteMany({ where: { judgeId } })
    await tx.outbox.deleteMany({
      where: { projectId, kind: CALIBRATE, key: { startsWith: judgeId } },
    })
    return tx.judgeVerdict.createManyAndReturn({
      data: labels.map(({ labelId, revision, fails, traceKey }) => {
        return { judgeId, labelId, revision, fails, traceKey }
      }),
    })
  })
  const letters = verdicts.map(({ id, traceKey }): Letter => {
    const address = { projectId, destination: JUDGE_MODEL, kind: CALIBRATE }
    return { ...address, key: `${judgeId} ${id}`, payload: { id }, traceKey, urgency: 'person' }
  })
  await post(db.pool, letters, clock.now())
}

export async function judgeLabel(
  context: Context,
  entry: Entry<{ id: number; tries?: number }>,
): Promise<Outcome> {
  const { prisma } = context.db
  const where = { id: entry.payload.id }
  const verdict = await prisma.judgeVerdict.findUnique({ where, include: { judge: true } })
  const subject = measured.parse(verdict?.judge.calibration ?? null)
  if (!verdict || !subject) return
  const settle = (result: { score: number; reason: string } | null) =>
    prisma.judgeVerdict.updateMany({ where, data: { ...result, done: true } })

  const { enabled, dailyBudget } = await readJudging(context, entry.projectId)
  const [label] = await withPins(prisma, [verdict])
  const version = await prisma.judgeVersion.findFirst({
    where: { judgeId: verdict.judgeId, number: subject.version },
  })
  if (enabled && label && version) {
    const { model } = subject
    return askJudge(context, entry, { version, model, trace: label.trace, dailyBudget, settle })
  }
  await settle(null)
}
