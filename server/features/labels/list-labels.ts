import * as z from 'zod'
import {
  label,
  labelRevision,
  type Label,
  type LabelPage,
  type labelQuery,
} from '../../contract/labels.js'
import type { Label as LabelRow, Prisma } from '../../generated/prisma/client.js'
import type { Models } from '../../platform/database/types.js'
import { pageOf, readCursor } from '../../platform/http/cursor.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { traceKeyOf } from '../traces/index.js'
import { readTaxonomy, survivorsOf } from './categories.js'
import { filedUnder, noteHolding, readQuestionStarts } from './judgment/list-judgments.js'

const LATEST_NOTES = 1000

/** A secret key that names no annotator is nobody's second opinion, and sees every label. */
export interface Reader {
  projectId: number
  annotator?: string
}

function visibleTo({ projectId, annotator }: Reader): Prisma.LabelWhereInput {
  const blind = annotator ? { OR: [{ awaitedBy: null }, { annotator }] } : {}
  return { projectId, withdrawn: false, ...blind }
}

/** Labels of one project as the API gives them, each beside its trace's judgment. */
export async function viewLabels(models: Models, rows: LabelRow[]): Promise<Label[]> {
  if (!rows[0]) return []
  const taxonomy = await readTaxonomy(models, rows[0].projectId)
  const judgments = await models.judgment.findMany({
    where: { traceKey: { in: rows.map(({ traceKey }) => traceKey) } },
    select: { traceKey: true, verdict: true, labelId: true, settledBy: true, categoryIds: true },
  })
  const byTrace = new Map(judgments.map((judgment) => [judgment.traceKey, judgment]))
  return rows.map((row) => {
    const judgment = byTrace.get(row.traceKey)
    const chosenCategoryIds = survivorsOf(taxonomy, row.categoryIds)
    const settled = judgment?.labelId === row.id
    return label.parse({
      ...row,
      chosenCategoryIds,
      categoryIds: judgment?.verdict === row.verdict ? judgment.categoryIds : chosenCategoryIds,
      settled,
      settledBy: settled ? judgment.settledBy : null,
      updatedAt: row.updatedAt.toISOString(),
    })
  })
}

export async function readLabel(models: Models, id: number): Promise<Label> {
  const [found] = await viewLabels(models, await models.label.findMany({ where: { id } }))
  if (!found) throw noSuchLabel(id)
  return found
}

export function noSuchLabel(id: number): HttpProblem {
  return new HttpProblem(404, 'not_found', `No label has the id ${id}`)
}

export async function findOwnLabel(models: Models, traceKey: string, annotator: string) {
  const where = { traceKey_annotator: { traceKey, annotator } }
  return (await models.label.findUnique({ where })) ?? undefined
}

export async function listLabels(
  models: Models,
  reader: Reader,
  query: z.output<typeof labelQuery>,
): Promise<LabelPage> {
  const { traceId, verdict, category, settled, mine, search, unsorted, limit, cursor } = query
  const found = await models.label.findMany({
    where: {
      ...visibleTo(reader),
      verdict,
      annotator: mine ? (reader.annotator ?? '') : undefined,
      id: { lt: readCursor(z.int32(), cursor) },
      traceKey: traceId && traceKeyOf(reader.projectId, traceId),
      note: noteHolding(search),
      AND: [
        // Categories belong to the judgment, so a trace is listed under one once.
        category || settled
          ? { standsFor: { is: filedUnder(category, unsorted), isNot: null } }
          : {},
        settled === false ? { standsFor: null } : {},
      ],
    },
    orderBy: { id: 'desc' },
    take: limit + 1,
  })
  const { rows, nextCursor } = pageOf(found, limit, ({ id }) => id)
  const questions = await readQuestionStarts(models, rows)
  const labels = (await viewLabels(models, rows)).map((view, index) => ({
    ...view,
    question: questions.get(rows[index]?.traceKey ?? ''),
  }))
  return { labels, nextCursor }
}

/** Newest first. */
export async function listRevisions(models: Models, reader: Reader, id: number) {
  const found = await models.label.findFirst({
    where: { ...visibleTo(reader), id },
    select: { revisions: { omit: { pinned: true }, orderBy: { revision: 'desc' }, take: 200 } },
  })
  if (!found) throw noSuchLabel(id)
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
