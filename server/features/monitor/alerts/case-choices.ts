import * as z from 'zod'
import type { CaseChoiceQuery, CaseChoices } from '../../../contract/alerts.js'
import type { Sql } from '../../../platform/database/types.js'
import { pageOf, readCursor } from '../../../platform/http/cursor.js'

const EXCERPT = 200

export async function listCaseChoices(
  sql: Sql,
  projectId: number,
  { dataset, limit, cursor }: CaseChoiceQuery,
): Promise<CaseChoices> {
  const found = await sql.query<CaseChoices['items'][number] & { position: number }>(
    `SELECT id, position, left(coalesce(content #>> '{input,-1,content}', ''), $5) AS question,
            left(coalesce(content ->> 'note', ''), $5) AS note
     FROM "Case"
     WHERE "datasetId" = (SELECT id FROM "Dataset" WHERE "projectId" = $1 AND name = $2)
       AND NOT retired AND hold IS NULL AND ($3::int IS NULL OR position < $3)
     ORDER BY position DESC LIMIT $4`,
    [projectId, dataset, readCursor(z.int32(), cursor) ?? null, limit + 1, EXCERPT],
  )
  const { rows, nextCursor } = pageOf(found.rows, limit, ({ position }) => position)
  return { items: rows.map(({ id, question, note }) => ({ id, question, note })), nextCursor }
}
