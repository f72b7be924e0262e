import type { Period, Scope, ScoreSummaries } from '../../../contract/monitor.js'
import type { Sql } from '../../../platform/database/types.js'
import { readSettings } from '../../../platform/settings.js'
import { DETECTION_SETTINGS, worseWayOf } from '../../signals/index.js'
import { readTotals } from '../rollups/read-rollups.js'
import { groupsIn } from '../rollups/sums.js'
import { distributionOf, estimateMean, estimateWorst } from './distribution.js'

export async function readScores(
  sql: Sql,
  projectId: number,
  query: Scope & Period,
): Promise<ScoreSummaries> {
  const { environment, segments } = query
  const [sums = {}] = await readTotals(sql, {
    projectId,
    environment,
    cells: [segments],
    period: query,
    family: 'scores',
  })
  const settings = await readSettings(sql, DETECTION_SETTINGS, projectId)
  const scores = groupsIn(sums, 'count').map((name) => {
    const worse = worseWayOf(name, settings)
    return {
      name,
      worse,
      mean: estimateMean(sums, name),
      worst: estimateWorst(sums, name, worse),
      distribution: distributionOf(sums, name),
    }
  })
  return { scores }
}
