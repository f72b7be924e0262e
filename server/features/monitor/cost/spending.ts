import type { Spending } from '../../../contract/cost.js'
import { addSums, type Sums } from '../rollups/sums.js'
import { billOf, callsIn, type PriceFinder } from './pricer.js'

/** What one model was called for in one rollup, with its `cost`, `priced` and `unpriced` calls. */
export interface Charge {
  model: string
  operation: string
  sums: Sums
}

export function chargesOf(rollups: { hour: number; sums: Sums }[], priceOf: PriceFinder): Charge[] {
  return rollups.flatMap(({ hour, sums: usage }) =>
    callsIn(usage).map(({ model, operation, sums }) => {
      const price = priceOf(model, hour)
      const { cost, pricedCalls } = billOf(sums, price)
      const unpriced = price ? 0 : (sums.calls ?? 0)
      return { model, operation, sums: { ...sums, cost, priced: pricedCalls, unpriced } }
    }),
  )
}

export function sumsBy(charges: Charge[], key: 'model' | 'operation'): Map<string, Sums> {
  const totals = new Map<string, Sums>()
  for (const charge of charges) {
    totals.set(charge[key], addSums(totals.get(charge[key]) ?? {}, charge.sums))
  }
  return totals
}

export function spendingOf(sums: Sums, resolved: number | null): Spending {
  const { input = 0, output = 0, cacheRead = 0, cost = 0 } = sums
  // Weights for sampling leave fractions, and every real call weighs at least 1.
  const wholeCalls = (name: string) => Math.round(sums[name] ?? 0)
  const isPriced = wholeCalls('priced') > 0
  const isCounted = wholeCalls('calls') > wholeCalls('uncounted')
  const measured = input - (sums.cacheUnknown ?? 0)
  return {
    cost: isPriced ? cost : null,
    partial: wholeCalls('unpriced') + wholeCalls('uncounted') > 0,
    calls: wholeCalls('calls'),
    unpricedCalls: wholeCalls('unpriced'),
    uncountedCalls: wholeCalls('uncounted'),
    estimatedCalls: wholeCalls('estimated'),
    inputTokens: isCounted ? Math.round(input) : null,
    outputTokens: isCounted ? Math.round(output) : null,
    cacheHitRate: measured >= 0.5 ? Math.min(1, cacheRead / measured) : null,
    resolved: resolved === null ? null : Math.round(resolved),
    costPerResolved: isPriced && resolved ? cost / resolved : null,
  }
}
