import { judgeSettings } from '../../../contract/judges.js'
import type { Context } from '../../../platform/context.js'
import { describeEndpoint } from '../../../platform/model/endpoint.js'
import { readSettings } from '../../../platform/settings.js'

export const JUDGE_SETTINGS = { name: 'judges', schema: judgeSettings }

/** Not cached: once an admin turns judging off, no replica may send another trace. */
export async function readJudging(context: Context, projectId: number) {
  const settings = await readSettings(context.db.pool, JUDGE_SETTINGS, projectId)
  const endpoint = await describeEndpoint(context, projectId)
  return { ...settings, model: endpoint.baseUrl ? settings.model || endpoint.model : null }
}
