import type { Case } from '../../../contract/cases.js'
import type { Database, Sql } from '../../../platform/database/types.js'
import { readCases } from '../read-cases.js'
import { hashOf } from './dataset-hash.js'

/** No connection is held between two pages, so this bounds both memory and others' wait. */
export const PAGE_SIZE = 250

/** The cases of a version or, with none, those of the working set that are not retired. */
export function casePages(db: Database, datasetId: number, versionId?: number) {
  return versionId === undefined ? workingPages(db, datasetId) : frozenPages(db.pool, versionId)
}

async function* workingPages({ prisma }: Database, datasetId: number): AsyncIterable<Case[]> {
  let cursor: string | undefined
  do {
    const page = await readCases(prisma, datasetId, { cursor, limit: PAGE_SIZE })
    yield page.cases
    cursor = page.nextCursor ?? undefined
  } while (cursor)
}

async function* frozenPages(sql: Sql, versionId: number): AsyncIterable<Case[]> {
  let after = 0
  for (;;) {
    const { rows } = await sql.query<{ position: number; json: string }>(
      `SELECT position, json FROM "FrozenCase" WHERE "versionId" = $1 AND position > $2
       ORDER BY position LIMIT ${PAGE_SIZE}`,
      [versionId, after],
    )
    const last = rows.at(-1)
    if (!last) return
    yield rows.map(({ json }) => JSON.parse(json) as Case)
    after = last.position
  }
}

/** Those of `cases` that a version lacks (`isNew`), or holds with other content. */
export async function differingFrom(sql: Sql, versionId: number, cases: Case[]) {
  // One index lookup a case, even before the planner has statistics on a new version.
  const { rows } = await sql.query<{ id: string; hash: string }>(
    `SELECT id, hash FROM unnest($2::uuid[]) AS wanted (id), LATERAL (
       SELECT hash FROM "FrozenCase" WHERE "versionId" = $1 AND "caseId" = id LIMIT 1) frozen`,
    [versionId, cases.map(({ id }) => id)],
  )
  const hashes = new Map(rows.map(({ id, hash }) => [id, hash]))
  return cases
    .filter((evalCase) => hashes.get(evalCase.id) !== hashOf(JSON.stringify(evalCase)))
    .map((evalCase) => ({ evalCase, isNew: !hashes.has(evalCase.id) }))
}
