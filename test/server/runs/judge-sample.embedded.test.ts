import { mean } from 'simple-statistics'
import { expect, test } from 'vitest'
import { stratifiedSample, withinBudget } from '../../../server/features/runs/judge/sample.js'

// Web is large and good, mail is small and bad, and refunds are high-risk.
const hour = Array.from({ length: 1000 }, (_, index) => {
  const channel = index % 250 === 1 ? 'mail' : 'web'
  const route = index % 10 === 0 ? 'refund' : 'chat'
  const fails = channel === 'mail' || index % 20 === 0 || index % 17 === 0
  return {
    key: String(index),
    segments: { channel, route },
    share: route === 'refund' ? 0.2 : 0.02,
    fails,
  }
})

function drawFrom(candidates, seed) {
  const sample = stratifiedSample(`judge ${seed} `)
  for (const candidate of candidates) sample.offer(candidate)
  return sample.chosen()
}
const draws = Array.from({ length: 300 }, (_, seed) => drawFrom(hour, seed))

test('the same traces give the same sample in any order', () => {
  expect(drawFrom(hour.toReversed(), 0).reverse()).toEqual(draws[0])
})

test('a small segment is due a trace a draw, and the rest get their shares', () => {
  const drawn = (isWanted) =>
    mean(draws.map((all) => all.filter(({ key }) => isWanted(hour[key].segments)).length))
  expect(drawn(({ channel }) => channel === 'mail')).toBeCloseTo(1, 0.6)
  expect(drawn(({ route }) => route === 'refund') / 100).toBeCloseTo(0.2, 1.7)
  expect(drawn(({ route, channel }) => route === 'chat' && channel === 'web') / 896).toBeCloseTo(
    0.02,
    2.5,
  )
})

test.each([1000, 12])('weights give the true number of failures under a budget of %i', (most) => {
  const kept = draws.map((all) => withinBudget(all, most))
  const estimates = kept.map((all) =>
    all.reduce((sum, { key, probability }) => sum + Number(hour[key].fails) / probability, 0),
  )
  expect(Math.max(...kept.map(({ length }) => length))).toBeLessThanOrEqual(most)
  const ratio = mean(estimates) / hour.filter(({ fails }) => fails).length
  expect(Math.abs(ratio - 1)).toBeLessThan(0.1)
})

test('a segment with a value for every trace does not take over the sample', () => {
  const tenants = hour.map(({ key }) => ({ key, segments: { tenant: key }, share: 0.02 }))
  expect(new Set(drawFrom(tenants, 0).map(({ probability }) => probability))).toEqual(
    new Set([0.02]),
  )
})
