import { logChoose } from '../../../../platform/statistics/log-choose.js'
import { shareOf, sumOf, type Counts } from './history.js'

export type Direction = 'up' | 'down'

/** A day this far from the others was an incident itself, and says nothing of what is usual. */
const OUTLIER = -Math.log(1e-4)
const OUTLIER_RATIO = 1.5
const FEWEST_DAYS_FOR_OUTLIER = 4

interface Sample {
  size: number
  /** The share that went the bad way. */
  share: number
}

const badShare = (share: number, worse: Direction) => (worse === 'up' ? share : 1 - share)

function weighted(counts: Counts, worse: Direction): Sample {
  const size = counts.squares > 0 ? counts.weight ** 2 / counts.squares : 0
  return { size: Math.min(size, counts.count), share: badShare(shareOf(counts), worse) }
}

function stored({ count, hits }: Counts, worse: Direction): Sample {
  return { size: count, share: badShare(Math.min(1, hits / count), worse) }
}

/** Minus the log of Fisher's one-sided p-value, which holds at counts too low for a normal curve. */
function fisherSurprise(recent: Sample, usual: Sample, dispersion: number): number {
  if (!(recent.size > 0 && usual.size > 0 && recent.share > usual.share)) return 0
  const [size, usualSize] = [recent.size / dispersion, usual.size / dispersion]
  const [bad, usualBad] = [size * recent.share, usualSize * usual.share]
  const logFirstTerm =
    logChoose(size, bad) +
    logChoose(usualSize, usualBad) -
    logChoose(size + usualSize, bad + usualBad)

  let tail = 0
  for (let moved = 0, term = 1; term > tail * 1e-6; moved++) {
    tail += term
    term *= Math.max(0, size - bad - moved) / (bad + moved + 1)
    term *= Math.max(0, usualBad - moved) / (usualSize - usualBad + moved + 1)
  }
  return Math.max(0, -logFirstTerm - Math.log(tail))
}

/** How many times more the days differ than chance allows: answers are not independent draws. */
function dispersionOf(days: Counts[], worse: Direction): number {
  const { share } = weighted(sumOf(days), worse)
  if (days.length < 2 || share <= 0 || share >= 1) return 1
  const squares = days
    .map((day) => weighted(day, worse))
    .reduce((sum, day) => sum + day.size * (day.share - share) ** 2, 0)
  return Math.max(1, squares / (share * (1 - share)) / (days.length - 1))
}

/**
 * Minus the log of the chance of a window this much worse than the usual days. Both the weighted and
 * the stored counts must show it: one heavy trace sways the first, and a change of sampling the second.
 */
export function surpriseOf(recent: Counts, days: Counts[], worse: Direction): number {
  const usual = sumOf(days)
  const dispersion = dispersionOf(days, worse)
  return Math.min(
    fisherSurprise(weighted(recent, worse), weighted(usual, worse), dispersion),
    fisherSurprise(stored(recent, worse), stored(usual, worse), dispersion),
  )
}

export function withoutOutlier(days: Counts[], worse: Direction): Counts[] {
  if (days.length < FEWEST_DAYS_FOR_OUTLIER) return days
  const [worst, ...others] = days.toSorted(
    (first, second) => badShare(shareOf(second), worse) - badShare(shareOf(first), worse),
  )
  if (!worst) return days
  const ratio = shareOf(worst) / shareOf(others[0] ?? worst)
  const standsApart = worse === 'up' ? ratio > OUTLIER_RATIO : ratio < 1 / OUTLIER_RATIO
  return standsApart && surpriseOf(worst, others, worse) > OUTLIER ? others : days
}
