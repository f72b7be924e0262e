import { passShare } from '../support/gate-simulation.js'

const RUNS = 10_000
const SIZES = [20, 50, 60, 100, 300, 1000, 2000]
const CANDIDATES = {
  'worse by the margin, none flipping': { loss: 0.05, flipping: 0 },
  'worse by the margin, 5% flipping': { loss: 0.05, flipping: 0.05 },
  'worse by the margin, 30% flipping': { loss: 0.05, flipping: 0.3 },
  'equal, 5% flipping': { loss: 0, flipping: 0.05 },
}

export function run() {
  const table = {}
  for (const [name, candidate] of Object.entries(CANDIDATES)) {
    const shares = SIZES.map((cases) => [cases, passShare({ ...candidate, cases, runs: RUNS })])
    table[name] = Object.fromEntries(
      shares.map(([cases, share]) => [cases, +(100 * share).toFixed(1)]),
    )
  }
  console.table(table)
}
