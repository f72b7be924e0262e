import * as z from 'zod'
import type { AddedBatch, AddedCases, LabelFilter } from '../../contract/datasets.js'
import type { Models } from '../../platform/database/types.js'
import { pageOf, readCursor } from '../../platform/http/cursor.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { filedUnder, readSettled } from '../labels/index.js'
import { traceKeyOf } from '../traces/index.js'
import { CASES_AT_ONCE, type DatasetAddress } from './datasets.js'
import { storeCases } from './store-cases.js'

const MOST_IDS_NAMED = 20

/** Adds every trace, in the order given, or throws so that the transaction adds none. */
export async function addTraces(
  tx: Models,
  address: DatasetAddress,
  traceIds: string[],
  now: Date,
): Promise<AddedCases> {
  const idsByKey = new Map(traceIds.map((id) => [traceKeyOf(address.projectId, id), id]))
  const settled = await readSettled(tx, { traceKey: { in: [...idsByKey.keys()] } })
  const byKey = new Map(settled.map((judgment) => [judgment.traceKey, judgment]))
  const unlabelled = [...idsByKey].filter(([key]) => !byKey.has(key)).map(([, id]) => id)
  refuseAny(unlabelled, 'no_settled_label', 'These traces have no settled label')

  const judgments = [...idsByKey.keys()].flatMap((key) => byKey.get(key) ?? [])
  const { missingTraceIds, ...counts } = await storeCases(tx, address, judgments, {
    by: 'name',
    now,
  })
  refuseAny(missingTraceIds, 'trace_not_arrived', 'These traces are labelled but have not arrived')
  return counts
}

/** Adds one batch of the settled judgments that match, oldest first. */
export async function addMatching(
  tx: Models,
  address: DatasetAddress,
  { verdict, category, cursor }: LabelFilter,
  now: Date,
): Promise<AddedBatch> {
  const where = {
    projectId: address.projectId,
    firstLabelId: { gt: readCursor(z.int32(), cursor) },
    verdict,
    ...filedUnder(category),
  }
  const found = await readSettled(tx, where, CASES_AT_ONCE + 1)
  const { rows, nextCursor } = pageOf(found, CASES_AT_ONCE, ({ firstLabelId }) => firstLabelId)
  return { ...(await storeCases(tx, address, rows, { by: 'filter', now })), nextCursor }
}

function refuseAny(traceIds: string[], code: string, fault: string): void {
  if (traceIds.length === 0) return
  const named = traceIds.slice(0, MOST_IDS_NAMED).join(', ')
  const unnamed = traceIds.length - MOST_IDS_NAMED
  const rest = unnamed > 0 ? ` and ${unnamed} more` : ''
  throw new HttpProblem(422, code, `${fault}: ${named}${rest}. Nothing was added.`)
}
