import { probit } from 'simple-statistics'
import type { Driver, Explanation } from '../../../contract/monitor.js'
import type { Tally } from '../rates/rates.js'
import type { Comparison, Pair } from './read-comparison.js'
import { changeOf, commonChange, driverOf, mixOf, overlapOf, ownZ } from './split-change.js'

/** How often each kind of finding may be noise, over all the segments or values that are tried. */
const FALSE_FINDINGS = { mix: 0.002, overall: 0.005, oneValue: 0.002 }
/** In heavy traffic, a part of the rate smaller than this can be certain and still not matter. */
const SMALLEST_PART = 0.03
/** A segment can hold the traffic steady only if its values carry over from one period to the next. */
const LEAST_OVERLAP = 0.1
/** A driver is named if it did this much of what the largest did. */
const NOTABLE = 0.25
const MOST_DRIVERS = 5
const ARRIVING_SHARE = 0.1

/** These describe the system, so a shift in them is never a change in the questions. */
const OF_THE_SYSTEM =
  /model|prompt|variant|experiment|provider|^(?:release|version|build|commit|deployment)$/i

type Segment = Comparison<Tally>['segments'][number]
export type Finding = Omit<Explanation, 'before' | 'after' | 'unknown' | 'sentence'>

const barFor = (chance: number, tries = 1) => probit(1 - chance / 2 / Math.max(tries, 1))

export function findCause({ all, segments }: Comparison<Tally>): Finding {
  const change = changeOf(all)
  const smallest = SMALLEST_PART * Math.min(all.before.rate, all.after.rate)
  const shifted = findShift(segments, all, smallest)
  const mix = shifted?.mix ?? 0

  // Once the mix has shifted, only the segment that shifted compares like with like.
  const overall = shifted?.common ?? commonChange([all])
  const movedOverall =
    overall.z > barFor(FALSE_FINDINGS.overall) && Math.abs(overall.change) > smallest
  const withinDrivers = findStandouts(shifted ? [shifted.segment] : segments, all)
  const movedWithin = movedOverall || withinDrivers.length > 0
  const causes = shifted ? (['mix', 'both'] as const) : (['none', 'within'] as const)
  return {
    cause: causes[movedWithin ? 1 : 0],
    change,
    mix,
    within: change - mix,
    mixDrivers: largest(shifted?.drivers.filter(({ effect }) => effect * mix > 0) ?? []),
    withinDrivers: largest(withinDrivers),
    arrivals: largest(findArrivals(segments, all)),
  }
}

/** The segment whose shift in shares explains the most, if any does beyond noise. */
function findShift(segments: Segment[], all: Pair<Tally>, smallest: number) {
  const ofTraffic = segments.filter(({ name }) => !OF_THE_SYSTEM.test(name))
  const bar = barFor(FALSE_FINDINGS.mix, ofTraffic.length)
  return ofTraffic
    .map((segment) => ({ segment, ...mixOf(segment.name, segment.strata, all) }))
    .filter(({ common }) => common.overlap >= LEAST_OVERLAP * overlapOf(all))
    .filter(({ mix, z }) => z > bar && Math.abs(mix) > smallest)
    .sort((first, second) => Math.abs(second.mix) - Math.abs(first.mix))[0]
}

/** The values that moved by themselves, in the one segment where that is clearest. */
function findStandouts(segments: Segment[], all: Pair<Tally>): Driver[] {
  const bar = barFor(FALSE_FINDINGS.oneValue, segments.flatMap(({ strata }) => strata).length)
  const candidates = segments.map(({ name, strata }) => {
    const moved = strata.filter((stratum) => ownZ(stratum) > bar)
    const together = commonChange(moved)
    const others = commonChange(strata.filter((stratum) => !moved.includes(stratum)))
    const noise = Math.sqrt(together.variance + others.variance)
    // Values that moved in opposite ways cancel out, so each is set against the others by itself.
    const gaps = moved.map((stratum) => Math.abs(changeOf(stratum) - others.change) / noise)
    const clarity = others.overlap > 0 || movedApart(moved) ? Math.max(0, ...gaps) : 0
    return { name, moved, clarity, isSole: others.z < barFor(FALSE_FINDINGS.overall) }
  })
  const [clearest] = candidates
    .filter(({ clarity }) => clarity > barFor(FALSE_FINDINGS.overall))
    .sort(
      (first, second) =>
        Number(second.isSole) - Number(first.isSole) || second.clarity - first.clarity,
    )
  if (!clearest) return []
  return clearest.moved.map((stratum) => {
    const driver = driverOf(clearest.name, stratum, all)
    return { ...driver, effect: driver.after.share * changeOf(stratum) }
  })
}

function movedApart(strata: Pair<Tally>[]): boolean {
  return new Set(strata.map((stratum) => Math.sign(changeOf(stratum)))).size > 1
}

function findArrivals(segments: Segment[], all: Pair<Tally>): Driver[] {
  return segments
    .filter(({ name }) => OF_THE_SYSTEM.test(name))
    .flatMap(({ name, strata }) => strata.map((stratum) => driverOf(name, stratum, all)))
    .filter(({ value, isNew, before, after }) => {
      return value !== null && (isNew || after.share - before.share > ARRIVING_SHARE)
    })
    .map((driver) => ({
      ...driver,
      effect: driver.after.share * ((driver.after.rate ?? 0) - all.before.rate),
    }))
}

function largest(drivers: Driver[]): Driver[] {
  const sorted = drivers.toSorted(
    (first, second) => Math.abs(second.effect) - Math.abs(first.effect),
  )
  const least = NOTABLE * Math.abs(sorted[0]?.effect ?? 0)
  return sorted.filter(({ effect }) => Math.abs(effect) >= least).slice(0, MOST_DRIVERS)
}
