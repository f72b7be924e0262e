import * as z from 'zod'
import { sentTime } from '../../../contract/times.js'
import { canaryRun, type CanaryRun, type CanaryRunPage } from '../../../contract/canaries.js'
import type { Period } from '../../../contract/monitor.js'
import type { CanaryRun as Row } from '../../../generated/prisma/client.js'
import type { Models, Sql } from '../../../platform/database/types.js'
import { pageOf, readCursor } from '../../../platform/http/cursor.js'
import type { RunOutcomes } from './compare-periods.js'

/** Oldest first. */
export async function readCanaryRuns(sql: Sql, projectId: number, { from, to }: Period) {
  const { rows } = await sql.query<RunOutcomes & { at: Date }>(
    `SELECT at, setup, status, outcomes FROM "CanaryRun"
     WHERE "projectId" = $1 AND at >= $2 AND at < $3 ORDER BY at, id`,
    [projectId, new Date(from), new Date(to)],
  )
  return rows
}

export async function hasCanary(sql: Sql, projectId: number): Promise<boolean> {
  const { rows } = await sql.query('SELECT FROM "Canary" WHERE "projectId" = $1', [projectId])
  return rows.length > 0
}

/** Stored runs are pruned sooner than the history, and can be deleted. */
async function stillStored(models: Models, id?: number | null): Promise<number | null> {
  if (!id) return null
  return (await models.run.count({ where: { id, fingerprint: { not: null } } })) ? id : null
}

async function present(models: Models, row: Row): Promise<CanaryRun> {
  const { projectId, at, setup } = row
  const results = Object.values(z.record(z.string(), z.boolean()).parse(row.outcomes))
  const passed = results.filter(Boolean).length
  const baseline = await models.canaryRun.findFirst({
    where: { projectId, setup, status: 'ran', at: { lt: at } },
    orderBy: { at: 'desc' },
    select: { runId: true },
  })
  return canaryRun.parse({
    ...row,
    at: at.toISOString(),
    passed,
    failed: results.length - passed,
    passRate: row.status === 'ran' && results.length > 0 ? passed / results.length : null,
    runId: await stillStored(models, row.runId),
    baselineRunId: await stillStored(models, baseline?.runId),
  })
}

export async function listCanaryRuns(
  models: Models,
  projectId: number,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<CanaryRunPage> {
  const found = await models.canaryRun.findMany({
    where: { projectId, at: { lt: readCursor(sentTime, cursor) } },
    orderBy: { at: 'desc' },
    take: limit + 1,
  })
  const { rows, nextCursor } = pageOf(found, limit, ({ at }) => at)
  const items: CanaryRun[] = []
  for (const row of rows) items.push(await present(models, row))
  return { items, nextCursor }
}
