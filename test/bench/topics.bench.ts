// `npm run bench -- topics [RUNS]`: how often a topic is listed, on full samples of invented questions.
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { growingTopics } from '../../server/features/monitor/topics/growing-topics.js'
import { seededRandom } from '../../server/platform/random.js'
import { inventQuestions } from '../support/invented-questions.js'

const SAMPLE = 2000
const NEW_TOPIC = 99

export async function run([count = '40']) {
  const runs = Number(count)
  const random = seededRandom(977)
  const usual = () => random.between(1, 20)
  const delays = monitorEventLoopDelay({ resolution: 1 })
  delays.enable()

  for (const share of [0, 0.02, 0.05]) {
    const later = () => (random.chance(share) ? NEW_TOPIC : usual())
    let found = 0
    let mistaken = 0
    const start = performance.now()
    for (let round = 0; round < runs; round++) {
      const topics = await growingTopics(
        inventQuestions(random, SAMPLE, usual),
        inventQuestions(random, SAMPLE, later),
      )
      const isPlanted = ({ exampleKeys }) =>
        exampleKeys.some((key) => key.startsWith(`${NEW_TOPIC}:`))
      if (topics.some(isPlanted)) found++
      if (!topics.every(isPlanted)) mistaken++
    }
    const each = Math.round((performance.now() - start) / runs)
    console.log(
      `new topic at ${100 * share}%: found in ${found} of ${runs} runs, another listed in ${mistaken}, ${each} ms a run`,
    )
  }
  console.log(`event loop delay, p99: ${Math.round(delays.percentile(99) / 1e6)} ms`)
}
