import { probit } from 'simple-statistics'
import { logChoose } from '../../../platform/statistics/log-choose.js'

/** Of `cases` pairs, how many passed only in the baseline, and how many only in the candidate. */
export interface Flips {
  cases: number
  regressions: number
  fixes: number
}

const RISK = 0.05
const Z = probit(1 - RISK)
/** Above this, the corrected score test is as safe as the exact one, and much quicker. */
const MOST_FOR_EXACT = 1000
const FLIP_RATES_TRIED = 40
const TAIL_DEVIATIONS = 7
/** In points. A wider margin would pass almost anything. */
const WIDEST_OFFERED = 25

/** Tango's score: how far the net loss is below the margin, in standard errors. */
function scoreOf({ cases, regressions, fixes }: Flips, margin: number, correction = 0): number {
  const linear = (2 * cases - regressions + fixes) * margin - regressions - fixes
  const root = Math.sqrt(linear ** 2 + 8 * cases * fixes * margin * (1 - margin))
  const fixRate = (root - linear) / (4 * cases)
  const variance = cases * (2 * fixRate + margin * (1 - margin))
  return (cases * margin - regressions + fixes - correction) / Math.sqrt(variance)
}

/** The chance of each count of successes that is not negligible. */
function* binomial(trials: number, chance: number): Generator<[number, number]> {
  if (chance <= 0 || chance >= 1) return yield [chance <= 0 ? 0 : trials, 1]
  const mean = trials * chance
  const reach = TAIL_DEVIATIONS * (Math.sqrt(mean * (1 - chance)) + 1)
  const first = Math.max(Math.ceil(mean - reach), 0)
  const ways = logChoose(trials, first)
  let mass = Math.exp(ways + first * Math.log(chance) + (trials - first) * Math.log(1 - chance))
  for (let count = first; count <= Math.min(mean + reach, trials); count++) {
    yield [count, mass]
    mass *= ((trials - count) / (count + 1)) * (chance / (1 - chance))
  }
}

/** How often a candidate that is worse by exactly the margin would score this well. */
function chanceOfScore(seen: Flips, margin: number, fixRate: number): number {
  const { cases } = seen
  const least = scoreOf(seen, margin) - 1e-9
  let total = 0
  for (const [fixes, ofFixes] of binomial(cases, fixRate)) {
    for (const [regressions, mass] of binomial(cases - fixes, (fixRate + margin) / (1 - fixRate))) {
      if (scoreOf({ cases, regressions, fixes }, margin) < least) break
      total += ofFixes * mass
    }
  }
  return total
}

const scoresWell = (flips: Flips, margin: number) => scoreOf(flips, margin, 0.5) > Z

/**
 * Whether the candidate is no worse than the margin, at 95% confidence. The normal approximation
 * passes too often on few cases, so there the test is exact, whatever share of cases flips by chance.
 */
export function isWithinMargin(flips: Flips, margin: number): boolean {
  if (flips.cases === 0 || scoreOf(flips, margin) < Z) return false
  if (flips.cases > MOST_FOR_EXACT) return scoresWell(flips, margin)
  for (let step = 0; step <= FLIP_RATES_TRIED; step++) {
    // Closer together near 0, where the chance changes fastest.
    const fixRate = ((1 - margin) / 2) * (step / FLIP_RATES_TRIED) ** 2
    if (chanceOfScore(flips, margin, fixRate) > RISK) return false
  }
  return true
}

/** Whether regressions outnumber fixes beyond chance: the exact sign test. */
export function isWorse({ regressions, fixes }: Flips): boolean {
  let chance = 0
  for (const [count, mass] of binomial(regressions + fixes, 0.5)) {
    if (count >= regressions) chance += mass
  }
  return chance <= RISK
}

/** The narrowest margin above this one, in whole points, that these flips are within. */
export function narrowestMargin(flips: Flips, above: number): number | null {
  for (let points = Math.ceil(above * 100); points <= WIDEST_OFFERED; points++) {
    if (isWithinMargin(flips, points / 100)) return points / 100
  }
  return null
}

/** About how many cases would show which side of the margin it is on, if they flipped as these did. */
export function casesNeeded(flips: Flips, margin: number): number {
  const fewest = Math.ceil(Math.log(RISK) / Math.log(1 - margin))
  if (flips.regressions + flips.fixes === 0) return Math.max(fewest, flips.cases + 1)
  const looksWithin = flips.regressions - flips.fixes < 0.99 * margin * flips.cases
  for (let cases = Math.max(fewest, flips.cases + 1); ; cases = Math.ceil(cases * 1.05)) {
    const scaled = (count: number) => Math.round((count * cases) / flips.cases)
    const more = { cases, regressions: scaled(flips.regressions), fixes: scaled(flips.fixes) }
    if (looksWithin ? scoresWell(more, margin) : isWorse(more)) return cases
  }
}
