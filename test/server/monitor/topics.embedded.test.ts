import { expect, test } from 'vitest'
import { seededRandom } from '../../../server/platform/random.js'
import { growingTopics } from '../../../server/features/monitor/topics/growing-topics.js'
import { inventQuestions } from '../../support/invented-questions.js'

const random = seededRandom(4242)
const usual = () => random.between(1, 6)

test('periods that differ only by chance list no topic', async () => {
  for (let round = 0; round < 5; round++) {
    const earlier = inventQuestions(random, 100, usual)
    expect(await growingTopics(earlier, inventQuestions(random, 150, usual))).toEqual([])
  }
})

test('a topic that grows is told from one that is new', async () => {
  const later = () => random.pick([1, 1, 7, usual(), usual()])
  const topics = await growingTopics(
    inventQuestions(random, 200, usual),
    inventQuestions(random, 200, later),
  )
  const found = topics.map(({ exampleKeys, isNew }) => [exampleKeys[0].split(':')[0], isNew])
  expect(Object.fromEntries(found)).toEqual({ 1: false, 7: true })
})

test('a topic has not grown because the host now samples the others', async () => {
  const later = () => (random.chance(0.5) ? 1 : random.between(2, 6))
  const sampled = inventQuestions(random, 200, later, (topic) => (topic === 1 ? 1 : 5))
  expect(await growingTopics(inventQuestions(random, 200, usual), sampled)).toEqual([])
})
