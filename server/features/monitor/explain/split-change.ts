import { sumSimple as sum } from 'simple-statistics'
import type { Driver } from '../../../contract/monitor.js'
import type { Tally } from '../rates/rates.js'
import type { Pair, Stratum } from './read-comparison.js'

/** Fewer answers than this say little about a rate. */
export const FEWEST = 30
/** A value is new if its share has grown this many times. */
const NEW_GROWTH = 10

/** How much a stratum says about a change in its rate. */
export function overlapOf({ before, after }: Pair<Tally>): number {
  return before.size && after.size ? 1 / (1 / before.size + 1 / after.size) : 0
}

export const changeOf = ({ before, after }: Pair<Tally>) => after.rate - before.rate

function varianceOf({ rate, size }: Tally): number {
  const shrunk = (rate * size + 1) / (size + 2)
  return (shrunk * (1 - shrunk)) / size
}

/** The change that the strata have in common, and how far it is from noise (Mantel and Haenszel). */
export function commonChange(strata: Pair<Tally>[]) {
  const shared = strata.filter((stratum) => overlapOf(stratum) > 0)
  const overlap = sum(shared.map(overlapOf))
  const excess = sum(shared.map((stratum) => overlapOf(stratum) * changeOf(stratum)))
  const spread = sum(
    shared.map((stratum) => {
      const { before, after } = stratum
      const rate =
        (before.rate * before.size + after.rate * after.size) / (before.size + after.size)
      return overlapOf(stratum) * rate * (1 - rate)
    }),
  )
  if (spread === 0) return { change: 0, variance: 0, z: 0, overlap }
  const z = Math.max(Math.abs(excess) - 0.5, 0) / Math.sqrt(spread)
  return { change: excess / overlap, variance: spread / overlap ** 2, z, overlap }
}

/** One stratum's own change, on Anscombe's scale, where noise stays normal at low counts. */
export function ownZ(stratum: Pair<Tally>): number {
  const angle = ({ rate, size }: Tally) =>
    Math.asin(Math.sqrt((rate * size + 3 / 8) / (size + 3 / 4)))
  if (Math.min(stratum.before.size, stratum.after.size) < FEWEST) return 0
  return 2 * Math.abs(angle(stratum.after) - angle(stratum.before)) * Math.sqrt(overlapOf(stratum))
}

export function driverOf(segment: string, stratum: Stratum<Tally>, all: Pair<Tally>): Driver {
  const standing = ({ weight, rate, count }: Tally, whole: Tally) => ({
    share: weight / whole.weight,
    rate: count > 0 ? rate : null,
    count,
  })
  const [before, after] = [standing(stratum.before, all.before), standing(stratum.after, all.after)]
  const isNew = after.share > NEW_GROWTH * before.share
  return { segment, value: stratum.value, before, after, effect: 0, isNew }
}

/**
 * How far the rate would have moved had only the shares of one segment's values changed. A value
 * with no past of its own is given the rate that it has now, less what happened to all the others.
 */
export function mixOf(segment: string, strata: Stratum<Tally>[], all: Pair<Tally>) {
  const common = commonChange(strata)
  const shareNoise = 1 / all.before.size + 1 / all.after.size
  let variance = 0
  const drivers = strata.map((stratum) => {
    const driver = driverOf(segment, stratum, all)
    const { before, after } = stratum
    const hasNoPast = before.size < after.size && (before.size < FEWEST || driver.isNew)
    const gap = (hasNoPast ? after.rate - common.change : before.rate) - all.before.rate
    const shift = driver.after.share - driver.before.share
    variance += shift ** 2 * (hasNoPast ? varianceOf(after) + common.variance : varianceOf(before))
    variance += ((driver.after.share + driver.before.share) / 2) * gap ** 2 * shareNoise
    return { ...driver, effect: shift * gap }
  })
  const mix = sum(drivers.map(({ effect }) => effect))
  return { mix, z: variance > 0 ? Math.abs(mix) / Math.sqrt(variance) : 0, drivers, common }
}
