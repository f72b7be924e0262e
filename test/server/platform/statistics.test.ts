import { expect, test } from 'vitest'
import { seededRandom } from '../../../server/platform/random.js'
import { RANKS_READ, sizeFromRanks } from '../../../server/platform/statistics/size-from-ranks.js'
import { weighStrata } from '../../../server/platform/statistics/strata.js'
import { effectiveSize, weightedShare } from '../../../server/platform/statistics/weighted-share.js'
import { wilson } from '../../../server/platform/statistics/wilson.js'

const members = (size, failures, samplingRate = 1) =>
  Array.from({ length: size }, (_, index) => ({ failed: index < failures, samplingRate }))
const shareOf = (strata) => weightedShare(weighStrata(strata), ({ failed }) => failed)

// Newcombe (1998), Statistics in Medicine 17, 857-872: the worked examples of method 3.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])('the interval for %i of %i is the published one', (failures, size, low, high) => {
  const interval = wilson(failures / size, size)
  expect(interval.low).toBeCloseTo(low, 4)
  expect(interval.high).toBeCloseTo(high, 4)
})

test('periods that were sampled alike give the plain interval', () => {
  const share = shareOf([
    { size: 2000, sample: members(200, 70) },
    { size: 630, sample: members(63, 11) },
  ])
  expect(share.low).toBeCloseTo(0.2553, 4)
  expect(share.high).toBeCloseTo(0.3662, 4)
})

test('a period counts by its size, not by its labels', () => {
  const share = shareOf([
    { size: 9000, sample: members(10, 1) },
    { size: 1000, sample: members(90, 45) },
  ])
  expect(share.rate).toBeCloseTo(0.9 * 0.1 + 0.1 * 0.5)
})

test('a trace that the host sends one time in ten counts ten times', () => {
  const sample = [...members(10, 10), ...members(9, 0, 0.1)]
  expect(shareOf([{ size: 500, sample }]).rate).toBeCloseTo(0.1)
})

test('unequal weights shrink the effective size', () => {
  expect(effectiveSize([1, 1, 1, 3].map((weight) => ({ weight })))).toBe(3)
})

test('a size is exact below the ranks read, and within a tenth above', () => {
  expect(sizeFromRanks(RANKS_READ - 1, 0)).toBe(RANKS_READ - 1)
  const random = seededRandom(7)
  for (const size of [RANKS_READ, 3000, 100_000]) {
    const ranks = Int32Array.from({ length: size }, () => random.between(-(2 ** 31), 2 ** 31 - 1))
    const estimate = sizeFromRanks(RANKS_READ, ranks.sort()[RANKS_READ - 1])
    expect(Math.abs(estimate / size - 1)).toBeLessThan(0.1)
  }
})
