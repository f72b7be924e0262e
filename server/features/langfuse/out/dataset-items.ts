import { evalCase, type Case } from '../../../contract/cases.js'
import type { Context } from '../../../platform/context.js'
import { rowKey } from '../../../platform/database/row-key.js'
import type { Sql } from '../../../platform/database/types.js'
import { outputsOf, readUsableCases } from '../../datasets/index.js'
import { traceKeyOf } from '../../traces/index.js'
import { readPlaces } from './trace-places.js'

export interface Push {
  projectId: number
  name: string
  version?: number
}

/** Langfuse wants an item's id to be unique in its whole project. */
export function itemIdOf({ projectId, name }: Push, caseId: string): string {
  return `tellback-${rowKey(JSON.stringify([projectId, name, caseId]))}`
}

/** Each case as a dataset item, with a hash that tells whether it has changed. */
export async function itemsOf(sql: Sql, projectId: number, generation: string, cases: Case[]) {
  const keys = cases.map(({ origin }) => origin.traceId && traceKeyOf(projectId, origin.traceId))
  const places = await readPlaces(
    sql,
    keys.flatMap((key) => key || []),
    generation,
  )
  return cases.map((one, index) => {
    const { id, input, stale: _stale, retired: _retired, ...rest } = evalCase.parse(one)
    const expected = outputsOf(one)
    const item = {
      input,
      expectedOutput: expected.toolCall ? expected : (expected.answer ?? null),
      metadata: { tellback: { id, ...rest } },
      sourceTraceId: places.get(keys[index] ?? '')?.traceId,
    }
    return { caseId: id, item, digest: rowKey(JSON.stringify(item)) }
  })
}

/** Nothing if the case is retired, on hold, removed or not in the version. */
export async function readPushedCase(
  context: Context,
  push: Push,
  caseId: string,
): Promise<Case[]> {
  const models = context.db.prisma
  const { projectId, name, version } = push
  const dataset = { projectId, name }
  if (version !== undefined) {
    const found = await models.datasetVersion.findFirst({ where: { dataset, number: version } })
    if (!found) return []
    const frozen = await models.frozenCase.findMany({ where: { versionId: found.id, caseId } })
    return frozen.map(({ json }) => evalCase.parse(JSON.parse(json)))
  }
  const row = await models.case.findFirst({ where: { id: caseId, dataset, retired: false } })
  if (!row) return []
  return (await readUsableCases(context, row.datasetId, { ids: [caseId], limit: 1 })).cases
}
