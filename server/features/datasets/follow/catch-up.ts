import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { enqueueSelected } from '../../../platform/jobs/enqueue.js'
import { changeDatasets, findDatasetId, lockDatasetById, type DatasetAddress } from '../datasets.js'
import { followCases } from './follow-cases.js'
import { CASES_WITH_JUDGMENTS, IS_BEHIND } from './standing.js'

/** Few, since on the embedded engine a label's save waits for the transaction. */
const FOLLOWED_AT_ONCE = 20

export type CaseScope = { projectId: number } | { datasetId: number } | { traceKeys: string[] }

interface Behind {
  projectId: number
  datasetId: number
  ids: string[]
  traceKeys: string[]
}

function conditionOf(scope: CaseScope): [sql: string, value: unknown] {
  if ('datasetId' in scope) return ['dataset.id = $1', scope.datasetId]
  if ('projectId' in scope) return ['dataset."projectId" = $1', scope.projectId]
  return ['kept."traceKey" = ANY($1::uuid[])', scope.traceKeys]
}

export async function findBehind(sql: Sql, scope: CaseScope): Promise<Behind[]> {
  const [condition, value] = conditionOf(scope)
  const { rows } = await sql.query<Behind>(
    `SELECT dataset."projectId", dataset.id AS "datasetId",
            array_agg(kept.id::text) AS ids, array_agg(kept."traceKey"::text) AS "traceKeys"
     FROM ${CASES_WITH_JUDGMENTS} WHERE ${condition} AND ${IS_BEHIND} GROUP BY dataset.id`,
    [value],
  )
  return rows
}

/**
 * Whatever reads or counts cases calls this first, outside a transaction. A label's save then never
 * waits for a dataset, and yet no reader sees a case that its judgment has left behind.
 */
export async function catchUp(context: Context, scope: CaseScope): Promise<void> {
  for (const { projectId, datasetId, ids } of await findBehind(context.db.pool, scope)) {
    for (let start = 0; start < ids.length; start += FOLLOWED_AT_ONCE) {
      await changeDatasets(context, projectId, async (tx) => {
        await lockDatasetById(tx, datasetId)
        await followCases(tx, ids.slice(start, start + FOLLOWED_AT_ONCE))
      })
    }
  }
}

/** Background work catches up too, so that readers seldom have to. */
export async function queueFollowers(sql: Sql, traceKeys: string[], now: Date): Promise<void> {
  const followed = `SELECT DISTINCT "traceKey" FROM "Case"
    WHERE "traceKey" = ANY($1::uuid[]) AND "labelId" IS NOT NULL`
  await sql.query(enqueueSelected('follow-judgments', followed, '$2'), [traceKeys, now])
}

/** Finds a dataset, and catches its cases up. */
export async function findCurrentDatasetId(context: Context, address: DatasetAddress) {
  const datasetId = await findDatasetId(context.db.prisma, address)
  await catchUp(context, { datasetId })
  return datasetId
}
