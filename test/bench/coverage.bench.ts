// `npm run bench -- coverage`: how often the failure rate's interval holds the true rate.
import { seededRandom } from '../../server/platform/random.js'
import { RANKS_READ, sizeFromRanks } from '../../server/platform/statistics/size-from-ranks.js'
import { weighStrata } from '../../server/platform/statistics/strata.js'
import { weightedShare } from '../../server/platform/statistics/weighted-share.js'
import { wilson } from '../../server/platform/statistics/wilson.js'

const RUNS = 1000
const LEAST_COVERAGE = 0.93
const MOST_WIDTH = 1.2
const RANDOM_SHARE = 0.2
const LATE_SHARE = 0.1
const FLAGGED = { failure: 0.6, pass: 0.05 }
const PERIODS = [
  { size: 600, rate: 0.3 },
  { size: 3000, rate: 0.08 },
  { size: 1500, rate: 0.2 },
  { size: 400, rate: 0.35 },
  { size: 2500, rate: 0.12 },
]

/** `arrives` is the share of the claims made before the trace is held. */
const SCENARIOS = {
  'backlog, 250 claims': { claims: 250, arrives: () => 0 },
  'backlog, 1,500 claims': { claims: 1500, arrives: () => 0 },
  'week by week, 1,500 claims': {
    claims: 1500,
    arrives: (period, random) => (period + random.between(0, 999) / 1000) / PERIODS.length,
  },
}

function trafficOf({ claims, arrives }, random) {
  return PERIODS.flatMap(({ size, rate }, period) =>
    Array.from({ length: size }, () => {
      const failed = random.chance(rate)
      const due = Math.floor(arrives(period, random) * claims)
      return {
        period,
        failed,
        flagged: random.chance(failed ? FLAGGED.failure : FLAGGED.pass),
        rank: random.between(-(2 ** 31), 2 ** 31 - 1),
        heldFrom: random.chance(LATE_SHARE) ? random.between(due, claims - 1) : due,
        labelled: false,
        drawn: false,
      }
    }),
  )
}

/** The random lane: draws in rank order, passing labelled traces, up to one that needs a label. */
function claimAtRandom(byRank, claim) {
  for (const trace of byRank) {
    if (trace.drawn || trace.heldFrom > claim) continue
    trace.drawn = true
    if (!trace.labelled) return trace
  }
}

function review(traffic, claims, random) {
  const byRank = traffic.toSorted((a, b) => a.rank - b.rank)
  const newestFlagged = traffic.filter(({ flagged }) => flagged).toReversed()
  for (let claim = 0; claim < claims; claim++) {
    const served = random.chance(RANDOM_SHARE)
      ? claimAtRandom(byRank, claim)
      : newestFlagged.find((trace) => !trace.labelled && trace.heldFrom <= claim)
    if (served) served.labelled = true
  }
  return byRank
}

function estimate(byRank) {
  const strata = PERIODS.map((_, period) => {
    const traces = byRank.filter((trace) => trace.period === period)
    const lowest = traces.slice(0, RANKS_READ)
    return {
      size: sizeFromRanks(lowest.length, lowest.at(-1).rank),
      sample: traces
        .filter(({ drawn }) => drawn)
        .map(({ failed }) => ({ failed, samplingRate: 1 })),
    }
  })
  const sample = weighStrata(strata)
  return { size: sample.length, ...weightedShare(sample, ({ failed }) => failed) }
}

const failedShare = (traces) => traces.filter(({ failed }) => failed).length / traces.length
const widthOf = ({ low, high }) => high - low

function simulate(scenario, random) {
  const traffic = trafficOf(scenario, random)
  const found = estimate(review(traffic, scenario.claims, random))
  const truth = failedShare(traffic)
  return {
    coverage: Number(found.low <= truth && truth <= found.high),
    width: widthOf(found) / widthOf(wilson(found.rate, found.size)),
    size: found.size,
    rate: found.rate,
    truth,
    everyLabel: failedShare(traffic.filter(({ labelled }) => labelled)),
  }
}

export function reportCoverage() {
  const percent = (share) => `${(100 * share).toFixed(1)}%`
  console.log(`The failure rate's 95% interval, over ${RUNS} runs`)
  const results = Object.entries(SCENARIOS).map(([name, scenario]) => {
    const random = seededRandom(20_240_607)
    const runs = Array.from({ length: RUNS }, () => simulate(scenario, random))
    const mean = (field) => runs.reduce((sum, run) => sum + run[field], 0) / RUNS
    const met = mean('coverage') >= LEAST_COVERAGE && mean('width') <= MOST_WIDTH
    const widest = Math.max(...runs.map(({ width }) => width))
    console.log(
      `  ${name}: covers ${percent(mean('coverage'))},`,
      `width ${mean('width').toFixed(2)} of Wilson's (widest ${widest.toFixed(2)}): ${met ? 'met' : 'MISSED'}`,
      `\n    sample ${Math.round(mean('size'))}, estimate ${percent(mean('rate'))},`,
      `truth ${percent(mean('truth'))}, from every label ${percent(mean('everyLabel'))}`,
    )
    return met
  })
  return results.every(Boolean)
}

export function run() {
  if (!reportCoverage()) process.exitCode = 1
}
