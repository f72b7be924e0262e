// Simulated traffic, answer by answer, looked at each hour by the real detector.
import { createCipheriv, createHash } from 'node:crypto'
import { alertSettings } from '../../server/contract/alerts.js'
import { detect } from '../../server/features/monitor/alerts/detector/detect.js'
import { historyOf } from '../../server/features/monitor/alerts/detector/history.js'
import { WATCHED_RATES } from '../../server/features/monitor/alerts/read-history.js'
import { rateOf } from '../../server/features/monitor/rates/rates.js'

/** The hours of traffic before the first look. */
export const START = 9 * 24

function zipf(count) {
  const sizes = Array.from({ length: count }, (_, rank) => 1 / (rank + 1))
  const total = sizes.reduce((sum, size) => sum + size)
  return sizes.map((size) => size / total)
}

/** The share of traffic of each of 50 values. Every answer has one value of each segment. */
const SEGMENTS = {
  channel: [0.55, 0.25, 0.1, 0.05, 0.05],
  model: [0.9, 0.1],
  route: zipf(8),
  tenant: zipf(35),
}
const SHARES = Object.values(SEGMENTS)
const CELLS = [
  {},
  ...Object.entries(SEGMENTS).flatMap(([name, shares]) =>
    shares.map((_, value) => ({ [name]: String(value) })),
  ),
]
export const SMALL_CHANNEL = { channel: '4' }

const OTHER_RATES = [0.05, 0.02, 0.01, 0.002, 0.0005]
const USUAL_RATES = WATCHED_RATES.map(({ metric, worse }, index) => {
  if (metric === 're_ask') return 0.1
  return worse === 'down' ? 0.3 : OTHER_RATES[index % OTHER_RATES.length]
})
const ANSWERS_A_CONVERSATION = 3
const ALL_RATES = 2 ** WATCHED_RATES.length - 1
const ANSWER_RATES = WATCHED_RATES.reduce(
  (bits, { metric }, index) => (rateOf(metric).base === 'answers' ? bits | (1 << index) : bits),
  0,
)

/** The benchmark takes billions of draws, more than a 32-bit generator has before it repeats. */
function drawsOf(seed) {
  const key = createHash('sha256').update(String(seed)).digest()
  const cipher = createCipheriv('aes-256-ctr', key, Buffer.alloc(16))
  const zeros = Buffer.alloc(1 << 16)
  let words = new Uint32Array()
  let used = 0
  return () => {
    if (used === words.length) [words, used] = [new Uint32Array(cipher.update(zeros).buffer), 0]
    return words[used++] / 2 ** 32
  }
}

function pick(shares, draw) {
  let value = 0
  while (value < shares.length - 1 && (draw -= shares[value]) > 0) value++
  return value
}

function simulateHours(random, hours, scenario) {
  const { perDay = 20_000, changes = [], weights = [1], rateCycle = 0, wobble = 0 } = scenario
  const matched = changes.map((change) => ({ ...change, matches: matcherOf(change.cell) }))
  const dayFactors = Array.from({ length: Math.ceil(hours / 24) }, () =>
    USUAL_RATES.map(() => 1 + wobble * (2 * random() - 1)),
  )
  return Array.from({ length: hours }, (_, hour) => {
    const cycle = Math.sin((2 * Math.PI * hour) / 24)
    const factors = dayFactors[Math.floor(hour / 24)]
    const usual = USUAL_RATES.map((rate, index) => rate * factors[index] * (1 - rateCycle * cycle))
    const begun = matched.filter(({ from = 0, to = Infinity }) => {
      return hour >= START + from && hour < START + to
    })
    return Array.from({ length: Math.round((perDay / 24) * (1 + 0.8 * cycle)) }, (__, position) => {
      const answer = {
        values: SHARES.map((shares) => pick(shares, random())),
        weight: weights[Math.floor(random() * weights.length)],
        counted: position % ANSWERS_A_CONVERSATION === 0 ? ALL_RATES : ANSWER_RATES,
        hits: 0,
      }
      const applying = begun.filter(({ matches }) => matches(answer))
      for (let index = 0; index < usual.length; index++) {
        let rate = usual[index]
        for (const change of applying) {
          if (change.metric === WATCHED_RATES[index].metric) rate = change.rate
        }
        if (random() < rate) answer.hits |= 1 << index
      }
      answer.hits &= answer.counted
      return answer
    })
  })
}

function matcherOf(cell) {
  const names = Object.keys(SEGMENTS)
  const wanted = Object.entries(cell).map(([name, value]) => [names.indexOf(name), Number(value)])
  return ({ values }) => wanted.every((pair) => values[pair[0]] === pair[1])
}

function historyIn(hours, cell) {
  const matches = matcherOf(cell)
  const inCell = hours.map((answers) => answers.filter(matches))
  return historyOf({ from: 0, to: hours.length }, (metric, hour) => {
    const bit = 1 << WATCHED_RATES.findIndex((rate) => rate.metric === metric)
    const counts = { count: 0, hits: 0, weight: 0, hitWeight: 0, squares: 0 }
    for (const { weight, counted, hits } of inCell[hour]) {
      if (!(counted & bit)) continue
      counts.count++
      counts.weight += weight
      counts.squares += weight * weight
      if (!(hits & bit)) continue
      counts.hits++
      counts.hitWeight += weight
    }
    return counts
  })
}

/** The incidents that open, each with the hours from the first look's start to its opening. */
export async function simulate(seed, looks, scenario = {}) {
  const hours = simulateHours(drawsOf(seed), START + looks, scenario)
  const histories = new Map()
  async function read(cell) {
    const key = JSON.stringify(cell)
    if (!histories.has(key)) histories.set(key, historyIn(hours, cell))
    return histories.get(key)
  }

  const rules = { ...alertSettings.parse({}), rates: WATCHED_RATES, cells: CELLS, read }
  const incidents = []
  let known = []
  for (let after = 1; after <= looks; after++) {
    const { opened, ongoing } = await detect({ ...rules, hour: START + after }, known)
    known = [...opened, ...ongoing]
    for (const { changes } of opened) {
      incidents.push({ after, metric: changes[0].watched.metric, cell: changes[0].cell })
    }
  }
  return incidents
}

/** Re-asks go from 10% to 20%, `from` hours after the first look's start. */
export const doubling = (cell, from = 0, to = Infinity) => {
  return { cell, metric: 're_ask', rate: 0.2, from, to }
}
