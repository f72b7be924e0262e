import { seededRandom } from '../../server/platform/random.js'
import { drawReplay, explainReplay, REPLAYS } from '../support/replays.js'

const SEEDS = 300

/** The share of seeded replays that get the true cause, by the number of answers in each period. */
export function run() {
  const table = {}
  for (const [name, replay] of Object.entries(REPLAYS)) {
    table[name] = {}
    for (const count of [1000, 3000, 10_000]) {
      const random = seededRandom(20_270_102)
      const causes = Array.from(
        { length: SEEDS },
        () => explainReplay(drawReplay(random, replay, count)).cause,
      )
      const right = causes.filter((cause) => cause === replay.cause).length
      table[name][count] = `${((100 * right) / SEEDS).toFixed(1)}%`
    }
  }
  console.table(table)
}
