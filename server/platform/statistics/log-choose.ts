import { gammaln } from 'simple-statistics'

/** The log of a binomial coefficient. Neither count need be whole. */
export function logChoose(size: number, chosen: number): number {
  return gammaln(size + 1) - gammaln(chosen + 1) - gammaln(size - chosen + 1)
}
