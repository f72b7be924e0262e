import { expect, test } from 'vitest'
import { sumOf } from '../../../server/features/monitor/alerts/detector/history.js'
import {
  surpriseOf,
  withoutOutlier,
} from '../../../server/features/monitor/alerts/detector/surprise.js'
import { doubling, simulate, SMALL_CHANNEL } from '../../support/alert-simulation.js'

const counts = (hits, count, each = 1) => {
  return { hits, count, weight: count * each, hitWeight: hits * each, squares: count * each ** 2 }
}
const chanceOf = (...given) => Math.exp(-surpriseOf(...given))

test("at low counts the chance is Fisher's, in either direction and at any even weight", () => {
  // All 3 hits fall among 50 of 1,050 answers.
  const exact = (50 * 49 * 48) / (1050 * 1049 * 1048)
  expect(chanceOf(counts(3, 50), [counts(0, 1000)], 'up') / exact).toBeCloseTo(1)
  expect(chanceOf(counts(3, 50, 100), [counts(0, 1000, 100)], 'up') / exact).toBeCloseTo(1)
  expect(chanceOf(counts(3, 4), [counts(1, 4)], 'up')).toBeCloseTo(17 / 70)
  expect(chanceOf(counts(1, 4), [counts(3, 4)], 'down')).toBeCloseTo(17 / 70)
})

test('one heavy trace, or a host that starts to sample its successes, is no surprise', () => {
  const usual = [counts(700, 70_000)]
  const heavy = sumOf([counts(100, 10_000), counts(1, 1, 100)])
  expect(chanceOf(heavy, usual, 'up')).toBeGreaterThan(0.05)
  const sampled = sumOf([counts(100, 100), counts(0, 990, 10)])
  expect(chanceOf(sampled, usual, 'up')).toBeGreaterThan(0.05)
})

test('an outage is left out of the usual days, and a weekend is not', () => {
  const weekdays = Array.from({ length: 5 }, () => counts(100, 1000))
  expect(withoutOutlier([...weekdays, counts(900, 1000)], 'up')).toEqual(weekdays)
  const week = [...weekdays, counts(200, 1000), counts(200, 1000)]
  expect(withoutOutlier(week, 'up')).toEqual(week)
  expect(chanceOf(counts(200, 1000), week, 'up')).toBeGreaterThan(0.01)
})

test('a week is quiet though rates follow the hour of the day and differ by day', async () => {
  expect(await simulate(1, 168, { perDay: 3000, rateCycle: 0.4, wobble: 0.2 })).toEqual([])
})

test('a doubling in 5% of traffic opens one incident for that segment within a day', async () => {
  const incidents = await simulate(2, 36, { changes: [doubling(SMALL_CHANNEL)] })
  expect(incidents).toMatchObject([{ metric: 're_ask', cell: SMALL_CHANNEL }])
  expect(incidents[0].after).toBeLessThanOrEqual(24)
})

test('one cause is one incident across segments and rates, and later causes are others', async () => {
  const outage = { cell: { channel: '1' }, metric: 'timeout', rate: 0.6 }
  const changes = [
    { ...outage, to: 3 },
    { ...outage, metric: 'handoff', to: 3 },
    { ...outage, cell: { channel: '0' }, from: 12, to: 15 },
    { ...outage, from: 75 },
  ]
  const incidents = await simulate(3, 84, { perDay: 4000, changes })
  expect(incidents.map(({ cell }) => cell.channel)).toEqual(['1', '0', '1'])
})
