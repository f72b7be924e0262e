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
  /model|prompt|variant|experiment|provider|(?<!con)version|release|build|commit|deploy|revision/i
const isOfSystem = ({ name }: Segment) => OF_THE_SYSTEM.test(name)

type Segment = Comparison<Tally>['segments'][number]
export type Finding = Omit<Explanation, 'before' | 'after' | 'unknown' | 'canary' | 'sentence'>

export const NO_FINDING: Finding = {
  cause: 'none',
  change: 0,
  mix: 0,
  within: 0,
  mixDrivers: [],
  withinDrivers: [],
  arrivals: [],
  rivals: [],
}

const barFor = (chance: number, tries = 1) => probit(1 - chance / 2 / Math.max(tries, 1))

export function findCause({ all, segments }: Comparison<Tally>): Finding {
  const change = changeOf(all)
  const smallest = SMALLEST_PART * Math.min(all.before.rate, all.after.rate)
  const hasMoved = (common: ReturnType<typeof commonChange>) =>
    common.z > barFor(FALSE_FINDINGS.overall) && Math.abs(common.change) > smallest
  const found = findShift(segments, all, smallest)
  const cancelsOut = found && hasMoved(found.common) && !hasMoved(commonChange([all]))
  if (cancelsOut && isRelabelling(found)) return { ...NO_FINDING, change, within: change }

  // Once the mix has shifted, only the segment that shifted compares like with like.
  const movedOverall = hasMoved(found?.common ?? commonChange([all]))
  const searched = found
    ? [found.segment]
    : segments.map((segment) => (movedOverall ? withUsualPast(segment, all) : segment))
  const withinDrivers = findStandouts(searched, all)
  const causes = found ? (['mix', 'both'] as const) : (['none', 'within'] as const)
  const mix = found?.mix ?? 0
  const mixDrivers = largest(found?.drivers.filter(({ effect }) => effect * mix > 0) ?? [])
  const arrivals = findArrivals(segments.filter(isOfSystem), all)
  const replaced = segments.filter((segment) => !isOfSystem(segment) && !carriesOver(segment, all))
  const rivals = found
    ? arrivals.filter((arrival) => mixDrivers.some((driver) => cameTogether(arrival, driver)))
    : findArrivals(movedOverall ? replaced : [], all)
  return {
    cause: causes[movedOverall || withinDrivers.length > 0 ? 1 : 0],
    change,
    mix,
    within: change - mix,
    mixDrivers,
    withinDrivers: largest(withinDrivers),
    arrivals: largest(arrivals),
    rivals: largest(rivals),
  }
}

/** Part of one value's traffic got a name of its own. That moves both rates, and not the whole. */
function isRelabelling({ segment, drivers }: { segment: Segment; drivers: Driver[] }): boolean {
  const moved = segment.strata.filter((stratum) => ownZ(stratum) > 2)
  return moved.length === 1 && drivers.some(({ isNew }) => isNew)
}

/** A new model or prompt has no past of its own, so it is set against what served before it. */
function withUsualPast(segment: Segment, all: Pair<Tally>): Segment {
  if (!isOfSystem(segment)) return segment
  const past = { ...all.before, weight: 0 }
  const strata = segment.strata.map((stratum) =>
    stratum.before.count === 0 ? { ...stratum, before: past } : stratum,
  )
  return { ...segment, strata }
}

/** Whether a new part of the system serves about the same traffic as a new source of it. */
function cameTogether(arrival: Driver, source: Driver): boolean {
  const growth = ({ before, after }: Driver) => after.share - before.share
  const isAlike = (one: number, other: number) => one / other > 0.6 && one / other < 1 / 0.6
  return (
    source.isNew &&
    isAlike(growth(arrival), growth(source)) &&
    isAlike(arrival.effect, source.effect)
  )
}

function carriesOver({ strata }: Segment, all: Pair<Tally>): boolean {
  return commonChange(strata).overlap >= LEAST_OVERLAP * overlapOf(all)
}

/** The segment whose shift in shares explains the most, if any does beyond noise. */
function findShift(segments: Segment[], all: Pair<Tally>, smallest: number) {
  const ofTraffic = segments.filter((segment) => !isOfSystem(segment) && carriesOver(segment, all))
  const bar = barFor(FALSE_FINDINGS.mix, ofTraffic.length)
  return ofTraffic
    .map((segment) => ({ segment, ...mixOf(segment.name, segment.strata, all) }))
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
