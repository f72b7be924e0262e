import type { Calibration, Judge, JudgeDetail } from '../../../contract/judges.js'
import { JUDGE_FAILS_BELOW } from '../../../contract/traces.js'
import type { JudgeVerdict, JudgeVersion } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import { wilson } from '../../../platform/statistics/wilson.js'
import { measured } from './calibrate.js'
import { clip } from '../../../platform/text/clip.js'
import { findJudge, type StoredJudge } from './judges.js'
import { asJudgedNow, examplesOf, standingExamples, withPins } from './labelled.js'
import { readJudging } from './settings.js'

const shareOf = (right: number, wrong: number) =>
  right + wrong === 0 ? null : wilson(right / (right + wrong), right + wrong)

/** The verdicts that have a score, each with whether it agrees with its label. */
function scored<Verdict extends JudgeVerdict>(verdicts: Verdict[]) {
  return verdicts.flatMap(({ score, ...verdict }) =>
    score === null
      ? []
      : { ...verdict, score, agrees: score < JUDGE_FAILS_BELOW === verdict.fails },
  )
}

function tally(verdicts: JudgeVerdict[]) {
  const count = (fails: boolean, agrees: boolean) =>
    scored(verdicts).filter((one) => one.fails === fails && one.agrees === agrees).length
  const [truePositives, falseNegatives] = [count(true, true), count(true, false)]
  const [trueNegatives, falsePositives] = [count(false, true), count(false, false)]
  return {
    waiting: verdicts.filter(({ done }) => !done).length,
    errors: verdicts.filter(({ done, score }) => done && score === null).length,
    truePositives,
    falseNegatives,
    trueNegatives,
    falsePositives,
    truePositiveRate: shareOf(truePositives, falseNegatives),
    trueNegativeRate: shareOf(trueNegatives, falsePositives),
  }
}

/** The latest calibration's verdicts, each against its trace's judgment as it is now. */
async function verdictsOf({ db }: Context, { id: judgeId, projectId, calibration }: StoredJudge) {
  const categoryId = measured.parse(calibration)?.categoryId ?? null
  const stored = await db.prisma.judgeVerdict.findMany({
    where: { judgeId },
    orderBy: { id: 'asc' },
  })
  return asJudgedNow(db, { projectId, categoryId }, stored)
}

export async function viewJudge(
  context: Context,
  judge: StoredJudge,
  model: string | null,
): Promise<Judge> {
  const { id, kind, categoryId, scoreName, live } = judge
  const version = judge.versions.length
  const subject = measured.parse(judge.calibration)
  const calibration: Calibration | null = subject && {
    ...subject,
    current: subject.version === version && subject.model === model,
    ...tally(await verdictsOf(context, judge)),
  }
  const category =
    categoryId === null
      ? null
      : await context.db.prisma.category.findUnique({ where: { id: categoryId } })
  const name = category?.name ?? judge.name
  return { id, kind, name, categoryId, scoreName, live, version, calibration }
}

export async function readJudge(
  context: Context,
  projectId: number,
  id: string,
): Promise<JudgeDetail> {
  const { prisma } = context.db
  const judge = await findJudge(context, projectId, id)
  const { model } = await readJudging(context, projectId)
  const labels = await prisma.label.findMany({
    where: { id: { in: judge.versions.flatMap(examplesOf).map(({ labelId }) => labelId) } },
  })
  const traceIds = new Map(labels.map((label) => [label.id, label.traceId]))
  const viewVersion = async (version: JudgeVersion) => ({
    number: version.number,
    instructions: version.instructions,
    author: version.author,
    createdAt: version.createdAt.toISOString(),
    examples: (await standingExamples(context.db, version)).flatMap(({ labelId, fails }) => {
      const traceId = traceIds.get(labelId)
      return traceId === undefined ? [] : { traceId, fails }
    }),
  })
  const versions = await Promise.all(judge.versions.map(viewVersion))

  const wrong = scored(await verdictsOf(context, judge)).filter(({ agrees }) => !agrees)
  const disagreements = (await withPins(prisma, wrong)).map((one) => ({
    traceId: one.trace.id,
    labelFails: one.fails,
    note: one.note,
    question: one.trace.question && clip(one.trace.question, 600),
    answer: one.trace.answer && clip(one.trace.answer, 1200),
    score: one.score,
    reason: one.reason,
  }))
  return { ...(await viewJudge(context, judge, model)), versions, disagreements }
}
