import * as z from 'zod'
import { judgment, type JudgmentPage, type judgmentQuery } from '../../../contract/judgments.js'
import type { Judgment, Prisma } from '../../../generated/prisma/client.js'
import type { Models } from '../../../platform/database/types.js'
import { pageOf, readCursor } from '../../../platform/http/cursor.js'
import { traceKeyOf } from '../../traces/index.js'

const QUESTION_START = 120

/** A judgment that has a verdict. */
export type SettledJudgment = Judgment & {
  [Field in 'verdict' | 'labelId' | 'labelRevision' | 'annotator' | 'digest']: NonNullable<
    Judgment[Field]
  >
}

/** Oldest first. */
export async function readSettled(
  models: Models,
  where: Prisma.JudgmentWhereInput,
  take?: number,
): Promise<SettledJudgment[]> {
  const rows = await models.judgment.findMany({
    where: { ...where, state: 'settled' },
    orderBy: { firstLabelId: 'asc' },
    take,
  })
  return rows as SettledJudgment[]
}

/** `category` is an id, or `none` for judgments with no category outside the archive. */
export function filedUnder(category?: string, unsorted?: boolean): Prisma.JudgmentWhereInput {
  if (!category) return {}
  if (category === 'none') return { state: 'settled', filed: false }
  const isUnsorted = { unsortedIds: { has: category } }
  if (unsorted) return { categoryIds: { has: category }, ...isUnsorted }
  return { categoryIds: { has: category }, NOT: unsorted === false ? isUnsorted : undefined }
}

export function noteHolding(search: string | undefined) {
  if (!search) return undefined
  // Prisma passes LIKE's wildcards through.
  return { contains: search.replaceAll(/[\\%_]/g, '\\$&'), mode: 'insensitive' as const }
}

export async function listJudgments(
  models: Models,
  projectId: number,
  query: z.output<typeof judgmentQuery>,
): Promise<JudgmentPage> {
  const { traceId, state, verdict, category, unsorted, search, limit, cursor } = query
  const found = await models.judgment.findMany({
    where: {
      projectId,
      state,
      verdict,
      traceKey: traceId && traceKeyOf(projectId, traceId),
      note: noteHolding(search),
      firstLabelId: { lt: readCursor(z.int32(), cursor) },
      AND: filedUnder(category, unsorted),
    },
    orderBy: { firstLabelId: 'desc' },
    take: limit + 1,
  })
  const { rows, nextCursor } = pageOf(found, limit, ({ firstLabelId }) => firstLabelId)
  const questions = await readQuestionStarts(models, rows)
  const judgments = rows.map((row) =>
    judgment.parse({ ...row, question: questions.get(row.traceKey) }),
  )
  return { judgments, nextCursor }
}

export async function readQuestionStarts(models: Models, rows: { traceKey: string }[]) {
  const traces = await models.$queryRaw<{ key: string; question: string }[]>`
    SELECT key, left(question, ${QUESTION_START}::int) AS question FROM "Trace"
    WHERE key = ANY(${rows.map(({ traceKey }) => traceKey)}::uuid[]) AND question <> ''`
  return new Map(traces.map(({ key, question }) => [key, question]))
}
