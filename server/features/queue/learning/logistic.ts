import { pace } from '../../../platform/text/pace.js'
import { BUCKETS, type Features } from './features.js'

const SWEEPS = 12
const COLUMNS_AT_ONCE = 500
/** The most that the logistic loss can curve. Steps sized by it never overshoot. */
const CURVATURE = 0.25

export interface Example {
  builtIn: number
  features: Features
  failed: boolean
  conversation: string
}

interface Row {
  target: number
  logOdds: number
  residual: number
}
type Column = { row: Row; value: number }[]

/**
 * Ridge logistic regression by coordinate descent, with the built-in score as its offset. The
 * intercept is free and is left out of the result: what all labelled traces share, such as a
 * thumbs-down, goes into it, and keeps its built-in weight.
 */
export async function fitWeights(examples: Example[], penalty: number): Promise<Float32Array> {
  const columns = new Map<number, Column>()
  const intercept: Column = []
  for (const { builtIn, features, failed } of examples) {
    const row = { target: Number(failed), logOdds: builtIn, residual: 0 }
    intercept.push({ row, value: 1 })
    for (const [bucket, value] of features) {
      const column = columns.get(bucket) ?? []
      columns.set(bucket, column)
      column.push({ row, value })
    }
    await pace()
  }
  // What was seen once says nothing of other traces.
  const shared = [...columns]
    .filter(([, column]) => column.length > 1)
    .toSorted(([a], [b]) => a - b)

  const weights = new Float32Array(BUCKETS)
  for (let sweep = 0; sweep < SWEEPS; sweep += 1) {
    centre(intercept)
    for (const [index, [bucket, column]] of shared.entries()) {
      if (index % COLUMNS_AT_ONCE === 0) await pace()
      const weight = weights[bucket] ?? 0
      weights[bucket] = weight + descend(column, weight, penalty)
    }
  }
  return weights
}

function centre(intercept: Column): void {
  for (let step = 0; step < SWEEPS; step += 1) {
    for (const { row } of intercept) row.residual = row.target - 1 / (1 + Math.exp(-row.logOdds))
    descend(intercept, 0, 0)
  }
}

/** Moves one weight's rows towards their targets, and returns the change in the weight. */
function descend(column: Column, weight: number, penalty: number): number {
  let slope = -penalty * weight
  let curve = penalty
  for (const { row, value } of column) {
    slope += row.residual * value
    curve += CURVATURE * value * value
  }
  const change = slope / curve
  for (const { row, value } of column) {
    row.logOdds += change * value
    row.residual -= CURVATURE * change * value
  }
  return change
}
