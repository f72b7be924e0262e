import * as z from 'zod'
import { caseContent, type Case, type CaseContent, type Split } from '../../contract/cases.js'
import type { Models } from '../../platform/database/types.js'
import { pageOf, readCursor } from '../../platform/http/cursor.js'

export interface CaseQuery {
  cursor?: string
  limit: number
  /** The retired cases instead of the working set. */
  retired?: boolean
  split?: Split
  ids?: string[]
}

interface Row extends Pick<Case, 'id' | 'split' | 'stale' | 'retired'> {
  position: number
  content: string
  /** Null for a case with no label. */
  categories: string | null
}

/** Categories and staleness come from the label as it is now; the rest is as it was stored. */
export async function readCases(
  models: Models,
  datasetId: number,
  { cursor, limit, retired = false, split, ids }: CaseQuery,
): Promise<{ cases: Case[]; nextCursor: string | null }> {
  // JSON comes as text, which Prisma passes on without walking it.
  const found = await models.$queryRaw<Row[]>`
    SELECT held.id::text, held.position, held.split, held.retired, held.content::text,
           coalesce(label.stale, false) AS stale, label.categories
    FROM (
      SELECT * FROM "Case"
      WHERE "datasetId" = ${datasetId} AND position > ${readCursor(z.int32(), cursor) ?? 0}
        AND retired = ${retired} AND (${split ?? null}::text IS NULL OR split = ${split ?? null})
        AND (${ids === undefined} OR id = ANY(${ids ?? []}::uuid[]))
      ORDER BY position LIMIT ${limit + 1}
    ) held
    LEFT JOIN LATERAL (
      SELECT (judgment."labelId", judgment."labelRevision") IS DISTINCT FROM (held."labelId", held."labelRevision") AS stale, (
        SELECT coalesce(json_agg(json_build_object(
          'id', id, 'name', name, 'definition', definition) ORDER BY position), '[]')::text
        FROM "Category" WHERE id = ANY(judgment."categoryIds")
      ) AS categories
      FROM "Label" LEFT JOIN "Judgment" judgment USING ("traceKey") WHERE id = held."labelId" OFFSET 0
    ) label ON true
    ORDER BY held.position`
  const { rows, nextCursor } = pageOf(found, limit, ({ position }) => position)
  return { cases: rows.map(toCase), nextCursor }
}

function toCase({ id, split, stale, retired, ...row }: Row): Case {
  // The database reorders keys; parsing puts them back in the contract's order.
  const content = caseContent.parse(JSON.parse(row.content))
  if (row.categories) content.categories = JSON.parse(row.categories) as CaseContent['categories']
  return { id, ...content, split, stale, retired }
}
