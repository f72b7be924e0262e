import * as z from 'zod'
import {
  label,
  labelRevision,
  type Label,
  type LabelPage,
  type labelQuery,
} from '../../contract/labels.js'
import type { Prisma } from '../../generated/prisma/client.js'
import type { Models } from '../../platform/database/types.js'
import { pageOf, readCursor } from '../../platform/http/cursor.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { traceKeyOf } from '../traces/index.js'

const LATEST_NOTES = 1000
const QUESTION_START = 120

export const withCategories = { categories: { orderBy: { categoryId: 'asc' } } } as const
export type LabelRow = Prisma.LabelGetPayload<{ include: typeof withCategories }>

/** A secret key that names no annotator is nobody's second opinion, and sees every label. */
export interface Reader {
  projectId: number
  annotator?: string
}

function visibleTo({ projectId, annotator }: Reader): Prisma.LabelWhereInput {
  const blind = annotator ? { OR: [{ awaitsSecond: false }, { annotator }] } : {}
  return { projectId, withdrawn: false, ...blind }
}

export function labelOf(row: LabelRow): Label {
  const categoryIds = row.categories.map(({ categoryId }) => categoryId)
  return label.parse({ ...row, categoryIds, updatedAt: row.updatedAt.toISOString() })
}

export async function readLabel(models: Models, id: number): Promise<Label> {
  return labelOf(await models.label.findUniqueOrThrow({ where: { id }, include: withCategories }))
}

export async function findOwnLabel(models: Models, traceKey: string, annotator: string) {
  const where = { traceKey_annotator: { traceKey, annotator } }
  return (await models.label.findUnique({ where, include: withCategories })) ?? undefined
}

export async function listLabels(
  models: Models,
  reader: Reader,
  {
    traceId,
    verdict,
    category,
    settled,
    mine,
    search,
    unsorted,
    limit,
    cursor,
  }: z.output<typeof labelQuery>,
): Promise<LabelPage> {
  const found = await models.label.findMany({
    where: {
      ...visibleTo(reader),
      verdict,
      settled,
      annotator: mine ? (reader.annotator ?? '') : undefined,
      id: { lt: readCursor(z.int32(), cursor) },
      traceKey: traceId && traceKeyOf(reader.projectId, traceId),
      categories: filedUnder(category, unsorted),
      // Prisma passes LIKE's wildcards through.
      note: search
        ? { contains: search.replaceAll(/[\\%_]/g, '\\$&'), mode: 'insensitive' }
        : undefined,
    },
    include: withCategories,
    orderBy: { id: 'desc' },
    take: limit + 1,
  })
  const { rows, nextCursor } = pageOf(found, limit, ({ id }) => id)
  const questions = await readQuestionStarts(models, rows)
  const labels = rows.map((row) => ({ ...labelOf(row), question: questions.get(row.traceKey) }))
  return { labels, nextCursor }
}

async function readQuestionStarts(models: Models, labels: LabelRow[]) {
  const traces = await models.$queryRaw<{ key: string; question: string }[]>`
    SELECT key, left(question, ${QUESTION_START}::int) AS question FROM "Trace"
    WHERE key = ANY(${labels.map(({ traceKey }) => traceKey)}::uuid[]) AND question <> ''`
  return new Map(traces.map(({ key, question }) => [key, question]))
}

export function filedUnder(
  category: string | undefined,
  unsorted?: boolean,
): Prisma.LabelWhereInput['categories'] {
  if (!category) return undefined
  return category === 'none' ? { none: {} } : { some: { categoryId: category, unsorted } }
}

/** Newest first. */
export async function listRevisions(models: Models, reader: Reader, id: number) {
  const found = await models.label.findFirst({
    where: { ...visibleTo(reader), id },
    select: { revisions: { omit: { pinned: true }, orderBy: { revision: 'desc' }, take: 200 } },
  })
  if (!found) throw new HttpProblem(404, 'not_found', `No label has the id ${id}`)
  return found.revisions.map((row) =>
    labelRevision.parse({ ...row, createdAt: row.createdAt.toISOString() }),
  )
}

export async function recentNotes(models: Models, reader: Reader): Promise<string[]> {
  const labels = await models.label.findMany({
    where: visibleTo(reader),
    select: { note: true },
    orderBy: { id: 'desc' },
    take: LATEST_NOTES,
  })
  return [...new Set(labels.flatMap(({ note }) => (note && note.length <= 300 ? note : [])))]
}
