import type { CostQuery, CostReport } from '../../../contract/cost.js'
import type { Sql } from '../../../platform/database/types.js'
import { MOST_SEGMENTS_AT_ONCE } from '../rollups/cells.js'
import { readRollups, readTotals } from '../rollups/read-rollups.js'
import { readSegments } from '../rollups/segment-values.js'
import { nameOf, remainderOf, totalOf, type Sums } from '../rollups/sums.js'
import { priceFinderFor } from './pricer.js'
import { chargesOf, spendingOf, sumsBy, type Charge } from './spending.js'

const RESOLVED = nameOf('resolved', 'hitWeight')

type Row = CostReport['rows'][number]

export async function readCost(sql: Sql, projectId: number, query: CostQuery): Promise<CostReport> {
  const { environment, segments: filter, by, from, to } = query
  const period = { from, to }
  const isFull = Object.keys(filter).length >= MOST_SEGMENTS_AT_ONCE
  const segments = await readSegments(sql, projectId, environment, period)
  const splits = segments.filter(({ name }) => !isFull && !isOfCall(name) && !(name in filter))
  const split = isOfCall(by) ? undefined : segments.find(({ name }) => name === by)
  const values = (split?.values ?? []).filter((value) => value === (filter[by] ?? value))

  const cells = [filter, ...values.map((value) => ({ ...filter, [by]: value }))]
  const request = { projectId, environment, period, cells }
  const priceOf = await priceFinderFor(sql, projectId)
  const usage = await readRollups(sql, { ...request, family: 'usage' })
  const counts = await readTotals(sql, { ...request, family: 'counts', names: [RESOLVED] })
  const charges = usage.map((rollups) => chargesOf(rollups, priceOf))
  const [whole = {}, ...parts] = charges.map((ofCell, index) =>
    totalOf([counts[index] ?? {}, ...ofCell.map(({ sums }) => sums)]),
  )
  const all = charges[0] ?? []

  const rows = isOfCall(by) ? rowsByCall(all, by) : rowsBySegment(values, whole, parts)
  return {
    total: spendingOf(whole, whole[RESOLVED] ?? 0),
    by,
    choices: ['model', 'operation', ...splits.map(({ name }) => name)],
    rows: rows.filter(({ calls }) => calls > 0).sort(dearestFirst),
    capped: split?.capped ?? false,
    unpriced: unpricedModels(all),
  }
}

/** One answer can call several models, so these split its calls, where a segment splits answers. */
function isOfCall(name: string): name is 'model' | 'operation' {
  return name === 'model' || name === 'operation'
}

function rowsByCall(charges: Charge[], by: 'model' | 'operation'): Row[] {
  return Array.from(sumsBy(charges, by), ([value, sums]) => ({
    value: value || null,
    ...spendingOf(sums, null),
  }))
}

function rowsBySegment(values: string[], whole: Sums, parts: Sums[]): Row[] {
  return [...parts, remainderOf(whole, parts)].map((sums, index) => ({
    value: values[index] ?? null,
    ...spendingOf(sums, sums[RESOLVED] ?? 0),
  }))
}

function dearestFirst(a: Row, b: Row): number {
  return (b.cost ?? -1) - (a.cost ?? -1) || b.calls - a.calls
}

function unpricedModels(charges: Charge[]): CostReport['unpriced'] {
  return Array.from(sumsBy(charges, 'model'), ([model, { unpriced = 0 }]) => ({
    model,
    calls: Math.round(unpriced),
  }))
    .filter(({ model, calls }) => model && calls > 0)
    .sort((a, b) => b.calls - a.calls)
}
