// npm run bench -- alerts [SCENARIO] [RUNS]
import { isDeepStrictEqual } from 'node:util'
import { median } from 'simple-statistics'
import { doubling, simulate, SMALL_CHANNEL } from '../support/alert-simulation.js'

const WEEK = 168

async function quietWeeks(runs, scenario = {}) {
  let quiet = 0
  for (let seed = 1; seed <= runs; seed++) {
    if ((await simulate(seed, WEEK, scenario)).length === 0) quiet++
  }
  return `${quiet} of ${runs} weeks quiet`
}

async function catches(runs, cell) {
  const delays = []
  let named = 0
  let single = 0
  for (let seed = 1; seed <= runs; seed++) {
    const from = seed % 24
    const all = await simulate(10_000 + seed, from + 72, { changes: [doubling(cell, from)] })
    const incidents = all.filter(({ metric, after }) => metric === 're_ask' && after > from)
    const [first] = incidents
    if (first && first.after - from <= 24) delays.push(first.after - from)
    if (isDeepStrictEqual(first?.cell, cell)) named++
    if (incidents.length === 1) single++
  }
  return (
    `of ${runs} runs, ${delays.length} caught within a day (median ${median(delays)} h), ` +
    `${named} named the traffic, and ${single} had one incident in three days`
  )
}

const SCENARIOS = {
  steady: (runs = 100) => quietWeeks(runs),
  drifting: (runs = 40) => quietWeeks(runs, { rateCycle: 0.4, wobble: 0.2 }),
  small: (runs = 40) => quietWeeks(runs, { perDay: 1000 }),
  sampled: (runs = 20) => quietWeeks(runs, { weights: [1, 1, 1, 50] }),
  segment: (runs = 96) => catches(runs, SMALL_CHANNEL),
  everywhere: (runs = 24) => catches(runs, {}),
}

export async function run([only, runs]) {
  for (const name of only ? [only] : Object.keys(SCENARIOS)) {
    console.log(`${name}: ${await SCENARIOS[name](runs && Number(runs))}`)
  }
}
