import type pg from 'pg'
import type { Case } from '../../../contract/cases.js'
import type { Context } from '../../../platform/context.js'
import { shortStep } from '../../../platform/database/short-step.js'
import type { Sql } from '../../../platform/database/types.js'
import { readUsableCases, type CasesRead } from '../read-cases.js'
import { hashOf } from './dataset-hash.js'

/** No connection is held between two pages, so this bounds both memory and others' wait. */
export const PAGE_SIZE = 50

/** The cases of a version or, with none, those of the working set that are not retired or on hold. */
export async function* casePages(
  context: Context,
  datasetId: number,
  versionId?: number,
  leftOut = { onHold: 0 },
): AsyncIterable<Case[]> {
  if (versionId !== undefined) return yield* frozenPages(context.db.pool, versionId)
  for await (const { cases, following } of workingPages(context, datasetId)) {
    leftOut.onHold += following.size - cases.length
    yield cases
  }
}

export async function* workingPages(context: Context, datasetId: number): AsyncIterable<CasesRead> {
  let cursor: string | undefined
  do {
    const page = await shortStep(context.db.pool, () =>
      readUsableCases(context, datasetId, { cursor, limit: PAGE_SIZE }),
    )
    yield page
    cursor = page.nextCursor ?? undefined
  } while (cursor)
}

async function* frozenPages(pool: pg.Pool, versionId: number): AsyncIterable<Case[]> {
  let after = 0
  for (;;) {
    const { rows } = await shortStep(pool, () =>
      pool.query<{ position: number; json: string }>(
        `SELECT position, json FROM "FrozenCase" WHERE "versionId" = $1 AND position > $2
       ORDER BY position LIMIT ${PAGE_SIZE}`,
        [versionId, after],
      ),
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
