import type { Comparison, Interval } from '../../../contract/experiments.js'
import { wilson, Z } from '../../../platform/statistics/wilson.js'

export const LEAST_USERS = 100
const FALSE_WINNERS = 0.05
const FALSE_SPLIT_WARNINGS = 0.01
/** Makes the boundary tightest at about 2,000 users a variant. */
const MIXTURE_SIZE = 120
/** Below this share of the mean's square, a variance is what rounding left in the running sums. */
const ROUNDING = 1e-9

/** Over users, each of whom has one value: their own mean. */
export interface Moments {
  users: number
  sum: number
  squares: number
}

const meanOf = ({ users, sum }: Moments) => sum / users

function varianceOf(moments: Moments): number {
  const { users, sum, squares } = moments
  const variance = (squares - sum ** 2 / users) / Math.max(1, users - 1)
  return Math.max(variance, ROUNDING * meanOf(moments) ** 2, ROUNDING ** 2)
}

const around = (value: number, margin: number) => ({
  value,
  low: value - margin,
  high: value + margin,
})

/**
 * Robbins' normal mixture boundary, in standard errors. A mean strays past it at any time at all,
 * however often it is looked at, with a chance of at most `risk`.
 */
function boundary(size: number, risk: number): number {
  const growth = size / MIXTURE_SIZE
  return Math.sqrt((1 + 1 / growth) * Math.log((1 + growth) / risk ** 2))
}

/** An ordinary 95% interval. A rate's is Wilson's, at the sample size that its variance implies. */
export function meanInterval(moments: Moments, isRate: boolean): Interval | null {
  if (moments.users < 2) return null
  const error = varianceOf(moments) / moments.users
  if (!isRate) return around(meanOf(moments), Z * Math.sqrt(error))
  const value = Math.min(1, Math.max(0, meanOf(moments)))
  const isSteady = moments.users < LEAST_USERS || value === 0 || value === 1
  const { low, high } = wilson(value, isSteady ? moments.users : (value * (1 - value)) / error)
  return { value, low, high }
}

/** An interval that holds for all of the baseline's `rivals` together, at every look. */
export function differenceInterval(
  baseline: Moments,
  variant: Moments,
  { rivals, isRate }: { rivals: number; isRate: boolean },
): Interval | null {
  if (Math.min(baseline.users, variant.users) < LEAST_USERS) return null
  const size = 1 / (1 / baseline.users + 1 / variant.users)
  // One more user with a hit keeps a rate that has not occurred yet from looking certain.
  const prior = isRate ? 1 : 0
  const pooled = varianceOf({
    users: baseline.users + variant.users + prior,
    sum: baseline.sum + variant.sum + prior,
    squares: baseline.squares + variant.squares + prior,
  })
  // With a rare or skewed metric, a small variant's own variance is too low when its mean is, and
  // the pooled one is too low when its mean is high.
  const apart = varianceOf(baseline) / baseline.users + varianceOf(variant) / variant.users
  const error = Math.sqrt(Math.max(apart, pooled / size))
  return around(meanOf(variant) - meanOf(baseline), error * boundary(size, FALSE_WINNERS / rivals))
}

interface Arm {
  name: string
  users: number
  expectedShare: number
}

function isSplitOff(arms: Arm[]): boolean {
  const total = arms.reduce((sum, { users }) => sum + users, 0)
  return arms.some(({ users, expectedShare }) => {
    const variance = total * expectedShare * (1 - expectedShare)
    const allowed = Math.sqrt(variance) * boundary(total, FALSE_SPLIT_WARNINGS / arms.length)
    // The extra user is for a variant so small that it expects hardly any.
    return Math.abs(users - total * expectedShare) > allowed + 1
  })
}

/** `differences` are those of the primary metric, in the order of `arms`. The baseline is first. */
export function decide(
  arms: Arm[],
  differences: (Interval | null)[],
  better: 'up' | 'down',
): Pick<Comparison, 'verdict' | 'winner'> {
  if (isSplitOff(arms)) return { verdict: 'split_off', winner: null }
  const sign = better === 'up' ? 1 : -1
  const gains = arms.flatMap(({ name }, index) => {
    const difference = differences[index]
    if (!difference) return []
    const isClear = difference.low > 0 || difference.high < 0
    return [{ name, gain: isClear ? sign * difference.value : 0 }]
  })
  const [best] = gains.toSorted((one, other) => other.gain - one.gain)
  if (!best) return { verdict: 'too_little_data', winner: null }
  if (best.gain > 0) return { verdict: 'winner', winner: best.name }
  const allLost = best.gain < 0 && gains.length === arms.length - 1
  return allLost
    ? { verdict: 'winner', winner: arms[0]?.name ?? null }
    : { verdict: 'undecided', winner: null }
}
