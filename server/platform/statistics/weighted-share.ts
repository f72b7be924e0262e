import type { Share } from '../../contract/failure-rate.js'
import { wilson } from './wilson.js'

/** A member of a sample, which stands for `weight` members of the population. */
export interface Weighted {
  weight: number
}

export function totalWeight(sample: Weighted[]): number {
  return sample.reduce((sum, { weight }) => sum + weight, 0)
}

/** Kish's effective size: that of an unweighted sample which would be as precise. */
export function effectiveSize(sample: Weighted[]): number {
  const squares = sample.reduce((sum, { weight }) => sum + weight ** 2, 0)
  return totalWeight(sample) ** 2 / squares
}

/** The share of the population that `counts`, from a sample that is not empty. */
export function weightedShare<Member extends Weighted>(
  sample: Member[],
  counts: (member: Member) => boolean,
): Share {
  const rate = totalWeight(sample.filter(counts)) / totalWeight(sample)
  return wilson(rate, effectiveSize(sample))
}
