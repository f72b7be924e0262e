import type { Context } from '../../platform/context.js'
import type { Sql } from '../../platform/database/types.js'
import type { JobHandler } from '../../platform/jobs/run-batch.js'
import { countVariantUsers } from './experiments/count-users.js'
import { rollUp } from './rollups/roll-up.js'

/** Brings all that the monitor keeps of these traces up to date. Gives the projects that changed. */
export async function updateMonitor(sql: Sql, traceKeys: string[]): Promise<Set<number>> {
  const changes = await rollUp(sql, traceKeys)
  await countVariantUsers(sql, changes)
  return new Set(changes.flatMap(({ before, after }) => (after ?? before)?.projectId ?? []))
}

export function rollupJob({ realtime }: Context): JobHandler<string> {
  return async (sql, traceKeys) => {
    const projectIds = await updateMonitor(sql, traceKeys)
    return () => projectIds.forEach((projectId) => realtime.changed(projectId, 'monitor'))
  }
}
