import type { Sql } from '../../../platform/database/types.js'
import { modelNameOf } from '../../traces/index.js'
import { partsOf, type Sums } from '../rollups/sums.js'

const TOKENS_PRICED = 1_000_000
/** Such as `-2024-07-18`, `-20240718`, `@20240718` or `-0718`. */
const SNAPSHOT_DATE = /[-@](?:20\d\d-?)?(?:0[1-9]|1[0-2])-?(?:0[1-9]|[12]\d|3[01])$/

export interface DatedPrice {
  model: string
  /** In UTC, counted from the epoch. */
  day: number
  input: number
  cachedInput: number | null
  cacheWrite: number | null
  output: number
}

/** `cost` covers the priced calls alone. The unknown ones lack a price or a token count. */
export interface Bill {
  cost: number
  pricedCalls: number
  unknownCalls: number
}

export type Pricer = (hour: number, usage: Sums) => Bill & { estimatedCalls: number }
export type PriceFinder = (model: string, hour: number) => DatedPrice | undefined

/** By model, and the latest of each model first. */
export async function readPrices(sql: Sql, projectId: number): Promise<DatedPrice[]> {
  const { rows } = await sql.query<DatedPrice>(
    `SELECT model, day, input, "cachedInput", "cacheWrite", output
     FROM "ModelPrice" WHERE "projectId" = $1 ORDER BY model, day DESC`,
    [projectId],
  )
  return rows
}

/** A dated snapshot takes its model's price while it has none of its own. */
export async function priceFinderFor(sql: Sql, projectId: number): Promise<PriceFinder> {
  const histories = new Map<string, DatedPrice[]>()
  for (const price of await readPrices(sql, projectId)) {
    const name = modelNameOf(price.model)
    const history = [...(histories.get(name) ?? []), price]
    histories.set(
      name,
      history.toSorted((one, other) => other.day - one.day),
    )
  }
  return (model, hour) => {
    const inForce = (name: string) => histories.get(name)?.find(({ day }) => day * 24 <= hour)
    const name = modelNameOf(model.toLowerCase())
    return inForce(name) ?? inForce(name.replace(SNAPSHOT_DATE, ''))
  }
}

/** The calls of each model and operation, from the rollups' `usage`. */
export function callsIn(usage: Sums) {
  const groups = new Map<string, { model: string; operation: string; sums: Sums }>()
  for (const [name, figure] of Object.entries(usage)) {
    const [model = '', operation = '', part = ''] = partsOf(name)
    const key = name.slice(0, -part.length)
    const group = groups.get(key) ?? { model, operation, sums: {} }
    group.sums[part] = figure
    groups.set(key, group)
  }
  return [...groups.values()]
}

export function billOf(sums: Sums, price: DatedPrice | undefined): Bill {
  const { calls = 0, uncounted = 0, input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = sums
  if (!price) return { cost: 0, pricedCalls: 0, unknownCalls: calls }
  const charges =
    Math.max(0, input - cacheRead - cacheWrite) * price.input +
    cacheRead * (price.cachedInput ?? price.input) +
    cacheWrite * (price.cacheWrite ?? price.input) +
    output * price.output
  return { cost: charges / TOKENS_PRICED, pricedCalls: calls - uncounted, unknownCalls: uncounted }
}

/** Prices usage as of its hour, so a later change of price leaves it alone. */
export async function pricerFor(sql: Sql, projectId: number): Promise<Pricer> {
  const priceOf = await priceFinderFor(sql, projectId)
  return (hour, usage) => {
    const total = { cost: 0, pricedCalls: 0, unknownCalls: 0, estimatedCalls: 0 }
    for (const { model, sums } of callsIn(usage)) {
      const bill = billOf(sums, priceOf(model, hour))
      total.cost += bill.cost
      total.pricedCalls += bill.pricedCalls
      total.unknownCalls += bill.unknownCalls
      total.estimatedCalls += sums.estimated ?? 0
    }
    return total
  }
}
