import type { Share } from '../../contract/failure-rate.js'

/** The 97.5th percentile of the standard normal distribution. */
export const Z = 1.959964

/** Wilson's 95% score interval for a rate seen in a sample. The size need not be whole. */
export function wilson(rate: number, size: number): Share {
  const pull = Z ** 2 / size
  const centre = (rate + pull / 2) / (1 + pull)
  const margin = (Z * Math.sqrt((rate * (1 - rate) + pull / 4) / size)) / (1 + pull)
  return {
    rate,
    low: rate === 0 ? 0 : centre - margin,
    high: rate === 1 ? 1 : centre + margin,
  }
}
