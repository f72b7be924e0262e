import * as z from 'zod'
import {
  caseContent,
  type Case,
  type CaseContent,
  type CaseView,
  type Split,
} from '../../contract/cases.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { pageOf, readCursor } from '../../platform/http/cursor.js'
import { catchUp } from './follow/catch-up.js'
import { CASES_WITH_JUDGMENTS, IS_BEHIND } from './follow/standing.js'
import { standingGrades } from './grades.js'

export interface CaseQuery {
  cursor?: string
  limit: number
  /** The retired cases instead of the working set, or both. */
  retired?: boolean | 'any'
  /** Only those on hold, or only the others. */
  onHold?: boolean
  split?: Split
  ids?: string[]
}

/** How a case stands to its judgment. None of it is exported. */
export interface Following extends Pick<CaseView, 'hold' | 'conflicts' | 'judgment'> {
  traceKey: string | null
  followed: string | null
  behind: boolean
}

export interface CasesRead {
  cases: Case[]
  following: Map<string, Following>
  nextCursor: string | null
}

interface Row extends Following, Pick<Case, 'id' | 'split' | 'retired'> {
  position: number
  content: string
  /** Null for a case that follows no judgment. */
  categories: string | null
}

// JSON comes as text, which Prisma passes on without walking it.
const PAGE = `
  WITH page AS (
    SELECT id FROM "Case"
    WHERE "datasetId" = $1 AND position > $2 AND ($3::boolean IS NULL OR retired = $3)
      AND ($4::text IS NULL OR split = $4) AND ($5::uuid[] IS NULL OR id = ANY($5))
      AND ($6::boolean IS NULL OR (hold IS NOT NULL) = $6)
    ORDER BY position LIMIT $7
  )
  SELECT one.* FROM page, LATERAL (
    SELECT kept.id::text, kept.position, kept.split, kept.retired, kept.content::text, kept.hold,
      kept.conflicts, kept.followed, kept."traceKey"::text, ${IS_BEHIND} AS behind,
      CASE WHEN kept.hold IS NOT NULL AND judgment.state = 'settled' THEN json_build_object(
        'verdict', judgment.verdict, 'note', judgment.note, 'correction', judgment.correction,
        'correctCall', judgment."correctCall")
      END AS judgment,
      CASE WHEN kept."labelId" IS NOT NULL THEN (
        SELECT coalesce(json_agg(json_build_object(
          'id', id, 'name', name, 'definition', definition) ORDER BY position), '[]')::text
        FROM "Category" WHERE id = ANY(judgment."categoryIds"))
      END AS categories
    FROM ${CASES_WITH_JUDGMENTS} WHERE kept.id = page.id OFFSET 0
  ) one
  ORDER BY position`

/** Categories come from the judgment as it is now; the rest is as it was stored. */
export async function readCases(
  models: Models,
  datasetId: number,
  { cursor, limit, retired = false, onHold, split, ids }: CaseQuery,
): Promise<CasesRead> {
  const after = readCursor(z.int32(), cursor) ?? 0
  const filters = [retired === 'any' ? null : retired, split ?? null, ids ?? null, onHold ?? null]
  const found = await models.$queryRawUnsafe<Row[]>(PAGE, datasetId, after, ...filters, limit + 1)
  const { rows, nextCursor } = pageOf(found, limit, ({ position }) => position)
  const following = new Map<string, Following>(rows.map((row) => [row.id, row]))
  return { cases: rows.map(toCase), following, nextCursor }
}

/** The cases that may be frozen, exported, run or pushed: each says what its judgment says now. */
export async function readUsableCases(
  context: Context,
  datasetId: number,
  query: Pick<CaseQuery, 'cursor' | 'limit' | 'ids'>,
): Promise<CasesRead> {
  for (;;) {
    // Those on hold are read too, since a hold may have ended.
    const page = await readCases(context.db.prisma, datasetId, query)
    const behind = [...page.following.values()].filter((one) => one.behind)
    if (behind.length === 0) return { ...page, cases: page.cases.filter(({ stale }) => !stale) }
    await catchUp(context, { traceKeys: behind.flatMap(({ traceKey }) => traceKey ?? []) })
  }
}

function toCase({ id, split, retired, hold, ...row }: Row): Case {
  // The database reorders keys; parsing puts them back in the contract's order.
  const content = caseContent.parse(JSON.parse(row.content))
  if (row.categories) content.categories = JSON.parse(row.categories) as CaseContent['categories']
  if (content.grades) content.grades = standingGrades(content)
  return { id, ...content, split, stale: hold !== null, retired }
}
