import type { Was } from '../../../contract/common.js'
import { JUDGE_SCORE_PREFIX } from '../../../contract/traces.js'
import type { Context } from '../../../platform/context.js'
import { refuseOverwrite } from '../../../platform/http/overwrite.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { BUILT_IN, instructionsFor } from './instructions.js'
import { chooseExamples, examplesOf } from './labelled.js'

const BUILT_IN_KINDS = ['groundedness', 'fair_refusal'] as const
const MOST_JUDGES = 20
const WITH_VERSIONS = { versions: { orderBy: { number: 'desc' } } } as const

export type StoredJudge = Awaited<ReturnType<typeof findJudge>>

export async function findJudge({ db }: Context, projectId: number, id: string) {
  const judge = await db.prisma.judge.findFirst({
    where: { projectId, id },
    include: WITH_VERSIONS,
  })
  if (!judge) throw new HttpProblem(404, 'not_found', 'There is no such judge')
  return judge
}

export async function findCategory({ db }: Context, projectId: number, id: string) {
  const category = await db.prisma.category.findFirst({ where: { projectId, id } })
  if (!category) throw new HttpProblem(404, 'not_found', 'There is no such category')
  if (category.mergedInto) {
    const detail = `"${category.name}" was merged into another category. Use that one.`
    throw new HttpProblem(409, 'category_merged', detail)
  }
  return category
}

/** The built-in judges get their rows when they are first asked for. */
export async function listJudges({ db: { prisma }, clock }: Context, projectId: number) {
  if ((await prisma.judge.count({ where: { projectId, categoryId: null } })) === 0) {
    await prisma.$transaction(async (tx) => {
      for (const kind of BUILT_IN_KINDS) {
        const data = { projectId, kind, name: kind, scoreName: JUDGE_SCORE_PREFIX + kind }
        const [made] = await tx.judge.createManyAndReturn({ data, skipDuplicates: true })
        if (!made) continue
        const first = { judgeId: made.id, number: 1, instructions: BUILT_IN[kind], examples: [] }
        await tx.judgeVersion.create({
          data: { ...first, author: 'Tellback', createdAt: clock.now() },
        })
      }
    })
  }
  return prisma.judge.findMany({
    where: { projectId },
    orderBy: [{ kind: 'asc' }, { name: 'asc' }],
    include: WITH_VERSIONS,
  })
}

async function draftFor(context: Context, projectId: number, categoryId: string) {
  const category = await findCategory(context, projectId, categoryId)
  const examples = await chooseExamples(context.db.pool, projectId, categoryId)
  return { name: category.name, instructions: instructionsFor(category), examples }
}

export async function draftJudge(
  context: Context,
  projectId: number,
  { categoryId, author }: { categoryId: string; author: string },
): Promise<string> {
  const { name, ...draft } = await draftFor(context, projectId, categoryId)
  const judges = await listJudges(context, projectId)
  if (judges.some((judge) => judge.categoryId === categoryId)) {
    throw new HttpProblem(409, 'judge_exists', `"${name}" already has a judge`)
  }
  if (judges.length >= MOST_JUDGES) {
    throw new HttpProblem(409, 'too_many_judges', `A project has at most ${MOST_JUDGES} judges`)
  }
  const plain = JUDGE_SCORE_PREFIX + name
  const isTaken = judges.some(({ scoreName }) => scoreName === plain)
  const scoreName = isTaken ? `${plain} ${categoryId.slice(0, 8)}` : plain
  const versions = { create: { ...draft, number: 1, author, createdAt: context.clock.now() } }
  const { id } = await context.db.prisma.judge.create({
    data: { projectId, kind: 'category', categoryId, name, scoreName, versions },
  })
  return id
}

async function nextDraft(context: Context, judge: StoredJudge, instructions?: string) {
  const [latest] = judge.versions
  if (instructions && latest) return { instructions, examples: examplesOf(latest) }
  if (judge.kind !== 'category') return { instructions: BUILT_IN[judge.kind], examples: [] }
  return draftFor(context, judge.projectId, judge.categoryId ?? '')
}

/** An edit keeps the examples. With no instructions, the judge is drafted again. */
export async function addVersion(
  context: Context,
  judge: StoredJudge,
  edit: { instructions?: string; author: string; was?: Was },
): Promise<void> {
  // A version that is added after this check takes the number, which is refused below.
  const newest = judge.versions.find(({ number }) => number === judge.versions.length)
  refuseOverwrite(edit.was, { instructions: newest?.instructions })
  const { instructions, examples } = await nextDraft(context, judge, edit.instructions)
  const version = { judgeId: judge.id, number: judge.versions.length + 1, instructions, examples }
  const { count } = await context.db.prisma.judgeVersion.createMany({
    data: { ...version, author: edit.author, createdAt: context.clock.now() },
    skipDuplicates: true,
  })
  if (count === 0) {
    throw new HttpProblem(409, 'judge_changed', 'Someone else has just changed this judge')
  }
}

export async function removeJudge({ db }: Context, judge: StoredJudge): Promise<void> {
  if (judge.kind !== 'category') {
    throw new HttpProblem(409, 'judge_built_in', 'A built-in judge can be turned off, not removed')
  }
  await db.prisma.judge.deleteMany({ where: { id: judge.id } })
}
