import * as z from 'zod'
import type { pageQuery } from '../../../contract/common.js'
import type { ImportPage, ImportRemoval } from '../../../contract/import.js'
import { actorOf, recordAudit } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Sql } from '../../../platform/database/types.js'
import { readCursor, writeCursor } from '../../../platform/http/cursor.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import type { ProjectCaller } from '../../../platform/http/route.js'
import { deleteScores } from '../scores.js'

const ROWS_A_TRANSACTION = 300

/** Deletes traces with all that follows from them, and gives the keys that people's work spared. */
export type DropTraces = (sql: Sql, keys: string[]) => Promise<string[]>

/** A project's imports and removals take turns, so that two of them never claim one id. */
export async function lockImports(sql: Sql, projectId: number): Promise<void> {
  await sql.query('SELECT pg_advisory_xact_lock(hashtext($1))', [`imports:${projectId}`])
}

export async function listImports(
  { db }: Context,
  projectId: number,
  { limit, cursor }: z.output<typeof pageQuery>,
): Promise<ImportPage> {
  const after = readCursor(z.object({ id: z.int32() }), cursor)
  const found = await db.prisma.import.findMany({
    where: { projectId, removed: false, id: { lt: after?.id } },
    orderBy: { id: 'desc' },
    take: limit + 1,
  })
  const imports: ImportPage['imports'] = []
  for (const { id, name, actor, importedAt } of found.slice(0, limit)) {
    const count = (scoreId: string | { not: string }) =>
      db.prisma.importedRow.count({ where: { importId: id, scoreId } })
    const [traces, scores] = [await count(''), await count({ not: '' })]
    imports.push({ id, name, actor, importedAt: importedAt.toISOString(), traces, scores })
  }
  const last = found.length > limit ? imports.at(-1) : undefined
  return { imports, nextCursor: last ? writeCursor({ id: last.id }) : null }
}

const STANDING = `
  SELECT "traceKey", "scoreId", predates
    OR EXISTS (SELECT FROM "ImportedRow" other JOIN "Import" ON "Import".id = other."importId"
               WHERE other."traceKey" = own."traceKey" AND other."scoreId" = own."scoreId"
                 AND other."importId" <> $1 AND NOT removed)
    OR "scoreId" = '' AND EXISTS (SELECT FROM "Trace" WHERE key = "traceKey" AND source <> 'import' OFFSET 0)
    AS "isShared"
  FROM "ImportedRow" own WHERE "importId" = $1 AND "traceKey" = ANY($2::uuid[])`

/** Takes these traces, or the scores on them, out of an import. What else holds them keeps them. */
export async function releaseRows(
  sql: Sql,
  dropTraces: DropTraces,
  { importId, keys, now }: { importId: number; keys: string[]; now: Date },
): Promise<ImportRemoval> {
  if (keys.length === 0) return { traces: 0, scores: 0, labelled: 0, shared: 0 }
  const { rows } = await sql.query<{ traceKey: string; scoreId: string; isShared: boolean }>(
    STANDING,
    [importId, keys],
  )
  const own = rows.filter(({ isShared }) => !isShared)
  const traceKeys = own.flatMap(({ traceKey, scoreId }) => (scoreId ? [] : traceKey))
  const spared = await dropTraces(sql, traceKeys)
  const scores = own.flatMap(({ traceKey, scoreId }) => (scoreId ? { traceKey, id: scoreId } : []))
  await deleteScores(sql, scores, now)
  // A spared trace keeps its row, by which the same file would find it again.
  await sql.query(
    `DELETE FROM "ImportedRow"
     WHERE "importId" = $1 AND "traceKey" = ANY($2::uuid[]) AND "traceKey" <> ALL($3::uuid[])`,
    [importId, keys, spared],
  )
  return {
    traces: traceKeys.length - spared.length,
    scores: scores.length,
    labelled: spared.length,
    shared: rows.length - own.length,
  }
}

/** Works in short transactions. One that is cut off stays listed, and can be removed again. */
export async function removeImport(
  { db, clock, jobs, realtime }: Context,
  dropTraces: DropTraces,
  caller: ProjectCaller,
  importId: number,
): Promise<ImportRemoval> {
  const { projectId } = caller
  const where = { id: importId, projectId, removed: false }
  if (!(await db.prisma.import.findFirst({ where }))) {
    throw new HttpProblem(404, 'not_found', `There is no import ${importId}`)
  }
  const total = { traces: 0, scores: 0, labelled: 0, shared: 0 }

  async function removeSome(sql: Sql, after: string | null): Promise<string | null> {
    await lockImports(sql, projectId)
    const { rows } = await sql.query<{ traceKey: string }>(
      `SELECT DISTINCT "traceKey" FROM "ImportedRow"
       WHERE "importId" = $1 AND ($2::uuid IS NULL OR "traceKey" > $2)
       ORDER BY "traceKey" LIMIT ${ROWS_A_TRANSACTION}`,
      [importId, after],
    )
    const [keys, now] = [rows.map(({ traceKey }) => traceKey), clock.now()]
    const counts = await releaseRows(sql, dropTraces, { importId, keys, now })
    for (const name of Object.keys(total) as (keyof ImportRemoval)[]) total[name] += counts[name]
    if (keys.length === ROWS_A_TRANSACTION) return keys.at(-1) ?? null

    await sql.query(`UPDATE "Import" SET removed = true, name = '' WHERE id = $1`, [importId])
    const deed = { action: 'import.remove', subject: String(importId), detail: total }
    await recordAudit(sql, { ...deed, projectId, actor: actorOf(caller), at: now })
    return null
  }

  let after: string | null = null
  do {
    const from: string | null = after
    after = await inBatchTransaction(db.pool, (sql) => removeSome(sql, from))
  } while (after)
  jobs.wake()
  realtime.changed(projectId, 'queue')
  realtime.changed(projectId, 'monitor')
  return total
}
