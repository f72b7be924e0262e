// `npm run bench -- experiments [RUNS]`: how often a comparison that is read daily calls a winner.
import { decide, differenceInterval } from '../../server/features/monitor/experiments/inference.js'
import { seededRandom } from '../../server/platform/random.js'

const DAYS = 28
const MOST_FALSE_WINNERS = 0.05
const MOST_ANSWERS_A_DAY = 200

/** `effect` multiplies the last variant's mean. `users` arrive over all the days. */
export const SCENARIOS = {
  'A/A, 10% rate, 50:50': { users: 4000, weights: [1, 1], rate: 0.1 },
  'A/A, 10% rate, four variants': { users: 4000, weights: [1, 1, 1, 1], rate: 0.1 },
  'A/A, 1% rate, 90:10': { users: 4000, weights: [9, 1], rate: 0.01 },
  'A/A, skewed latency, 90:10': { users: 4000, weights: [9, 1] },
  '10% to 7%, 4,000 users': { users: 4000, weights: [1, 1], rate: 0.1, effect: 0.7 },
  '10% to 8%, 4,000 users': { users: 4000, weights: [1, 1], rate: 0.1, effect: 0.8 },
  '10% to 8%, 10,000 users': { users: 10_000, weights: [1, 1], rate: 0.1, effect: 0.8 },
  'latency 15% lower, 4,000 users': { users: 4000, weights: [1, 1], effect: 0.85 },
}

/** The shares of runs that ever call a winner, ever call the last variant, or ever warn. */
export function simulate(scenario, runs, seed = 20_270_104) {
  const random = seededRandom(seed)
  const uniform = () => random.between(1, 2 ** 30) / (2 ** 30 + 1)
  const seen = Array.from({ length: runs }, () => runOnce(scenario, uniform))
  const share = (outcome) => seen.filter((run) => run[outcome]).length / runs
  return {
    anyWinner: share('anyWinner'),
    lastWins: share('lastWins'),
    splitWarning: share('splitWarning'),
    naiveWinner: share('naiveWinner'),
  }
}

function runOnce({ users, weights, rate, effect = 1 }, uniform) {
  const tickets = weights.flatMap((weight, index) => Array(weight).fill(index))
  const arms = weights.map((weight, index) => ({
    name: `variant ${index}`,
    expectedShare: weight / tickets.length,
    users: 0,
    sum: 0,
    squares: 0,
    perAnswer: { users: 0, sum: 0, squares: 0 },
  }))
  const last = arms.at(-1)
  const exponential = () => -Math.log(uniform())
  const visits = Array.from({ length: DAYS }, () => [])
  for (let count = 0; count < users; count++) {
    const arm = arms[tickets[Math.floor(uniform() * tickets.length)]]
    // Pareto activity makes a few users heavy, and a user's own level ties their answers together.
    const activity = Math.min(Math.floor(uniform() ** (-1 / 1.3)), MOST_ANSWERS_A_DAY)
    const level = exponential()
    const user = { arm, activity, level, answers: 0, total: 0 }
    const returns = 1 - 0.7 / Math.sqrt(activity)
    for (let day = Math.floor(uniform() * DAYS); day < DAYS; day += 1 + Math.floor(uniform() * 5)) {
      visits[day].push(user)
      if (uniform() > returns) break
    }
  }

  const answerOf = ({ arm, level }) => {
    const scale = arm === last ? effect : 1
    if (rate) return Number(uniform() < scale * rate * level)
    return scale * 1000 * (0.5 + level) * exponential() ** 1.5
  }
  const seen = { anyWinner: false, lastWins: false, splitWarning: false, naiveWinner: false }
  for (const visitors of visits) {
    for (const user of visitors) {
      if (user.answers > 0) add(user.arm, user.total / user.answers, -1)
      for (let count = 0; count < user.activity; count++) {
        const value = answerOf(user)
        user.answers++
        user.total += value
        add(user.arm.perAnswer, value, 1)
      }
      add(user.arm, user.total / user.answers, 1)
    }
    const test = { rivals: arms.length - 1, isRate: Boolean(rate) }
    const differences = arms.map((arm, index) =>
      index ? differenceInterval(arms[0], arm, test) : null,
    )
    const { verdict, winner } = decide(arms, differences, 'down')
    seen.anyWinner ||= verdict === 'winner'
    seen.lastWins ||= winner === last.name
    seen.splitWarning ||= verdict === 'split_off'
    seen.naiveWinner ||= arms
      .slice(1)
      .some((arm) => differsPerAnswer(arms[0].perAnswer, arm.perAnswer))
  }
  return seen
}

function add(moments, value, times) {
  moments.users += times
  moments.sum += times * value
  moments.squares += times * value ** 2
}

/** The usual z-test over answers, which shows that the traffic is hard enough to fool one. */
function differsPerAnswer(one, other) {
  const mean = ({ sum, users }) => sum / users
  const error = (arm) => (arm.squares / arm.users - mean(arm) ** 2) / arm.users
  return Math.abs(mean(one) - mean(other)) > 1.96 * Math.sqrt(error(one) + error(other))
}

export function run([runs = '2000']) {
  const percent = (share) => `${(100 * share).toFixed(1)}%`
  const rows = Object.entries(SCENARIOS).map(([name, scenario]) => {
    const result = simulate(scenario, Number(runs))
    if (!('effect' in scenario) && result.anyWinner > MOST_FALSE_WINNERS) process.exitCode = 1
    return [
      name,
      Object.fromEntries(Object.entries(result).map(([key, share]) => [key, percent(share)])),
    ]
  })
  console.table(Object.fromEntries(rows))
}
