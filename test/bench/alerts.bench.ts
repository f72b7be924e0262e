// npm run bench -- alerts [RUNS]
import { isDeepStrictEqual } from 'node:util'
import { median } from 'simple-statistics'
import { doubling, simulate, SMALL_CHANNEL } from '../support/alert-simulation.js'

const WEEK = 168

const QUIET = {
  'steady rates': {},
  '1,000 traces a day': { perDay: 1000 },
  'weights of 1, 1, 1 and 50': { weights: [1, 1, 1, 50] },
  'rates swing 40% by hour, 20% by day': { rateCycle: 0.4, wobble: 0.2 },
}

const CHANGES = { '5% of traffic': SMALL_CHANNEL, 'all traffic': {} }

/** The first row of each table gets all the runs, and the others a quarter. */
export async function run([given = '200']) {
  const runsAt = (row) => Math.ceil(Number(given) / (row === 0 ? 1 : 4))

  for (const [row, [name, scenario]] of Object.entries(QUIET).entries()) {
    let quiet = 0
    for (let seed = 1; seed <= runsAt(row); seed++) {
      if ((await simulate(seed, WEEK, scenario)).length === 0) quiet++
    }
    console.log(`No change, ${name}: ${quiet} of ${runsAt(row)} weeks quiet`)
  }

  for (const [row, [name, cell]] of Object.entries(CHANGES).entries()) {
    const delays = []
    let named = 0
    let single = 0
    for (let seed = 1; seed <= runsAt(row); seed++) {
      const from = seed % 24
      const all = await simulate(10_000 + seed, from + 72, { changes: [doubling(cell, from)] })
      const incidents = all.filter(({ metric, after }) => metric === 're_ask' && after > from)
      const [first] = incidents
      if (first && first.after - from <= 24) delays.push(first.after - from)
      if (isDeepStrictEqual(first?.cell, cell)) named++
      if (incidents.length === 1) single++
    }
    console.log(
      `10% to 20% in ${name}, ${runsAt(row)} runs: ${delays.length} caught within a day ` +
        `(median ${median(delays)} h), ${named} named it, ${single} had one incident in three days`,
    )
  }
}
