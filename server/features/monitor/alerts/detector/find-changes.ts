import type { Cell } from '../../rollups/cells.js'
import { shareOf, sumOf, type Counts, type History } from './history.js'
import { surpriseOf, withoutOutlier, type Direction } from './surprise.js'

export const DAY = 24
export const USUAL_DAYS = 7
const WINDOWS = [1, 6, DAY]
const LOOKS_A_WEEK = 7 * DAY
/** The most that the chance of any false alarm in a week may be. */
const WEEKLY_RISK = 0.05

export interface WatchedRate {
  metric: string
  worse: Direction
  /** Hours that its reports are given to arrive. */
  lag: number
}

export interface Rules {
  rates: WatchedRate[]
  minimumVolume: number
  minimumChange: number
  /** The surprise at which a change is believed. */
  threshold: number
}

/** Hours since the epoch. `to` is not included. */
export interface Window {
  from: number
  to: number
}

export interface Finding extends Window {
  watched: WatchedRate
  cell: Cell
  usualRate: number
  rate: number
  count: number
  surprise: number
}

/** Shares the week's risk among all the week's tests, which holds however they overlap. */
export function thresholdFor(cells: number, rates: number): number {
  return -Math.log(WEEKLY_RISK / (cells * rates * WINDOWS.length * LOOKS_A_WEEK))
}

/** The same hours of the days before, so that the daily cycle is no change. */
function daysBefore(history: History, metric: string, { from, to }: Window): Counts[] {
  const days: Counts[] = []
  for (let back = DAY; back <= USUAL_DAYS * DAY; back += DAY) {
    const day = history(metric, from - back, to - back)
    if (day.count > 0 && day.weight > 0) days.push(day)
  }
  return days
}

export function surpriseIn(history: History, { metric, worse }: WatchedRate, window: Window) {
  const days = withoutOutlier(daysBefore(history, metric, window), worse)
  return surpriseOf(history(metric, window.from, window.to), days, worse)
}

function isWellPast(rate: number, other: Counts, worse: Direction, change: number): boolean {
  const otherRate = shareOf(other)
  return worse === 'up' ? rate > otherRate * (1 + change) : rate < otherRate * (1 - change)
}

function judgeWindow(history: History, watched: WatchedRate, window: Window, rules: Rules) {
  const { metric, worse } = watched
  const { minimumVolume, minimumChange } = rules
  const recent = history(metric, window.from, window.to)
  if (recent.count < minimumVolume) return undefined
  const rate = shareOf(recent)

  // Busy rates drift by more than chance, so a change must also leave their usual range.
  const allDays = daysBefore(history, metric, window)
  const unpassed = allDays.filter(
    (day) => day.count >= recent.count / 2 && !isWellPast(rate, day, worse, minimumChange),
  )
  if (unpassed.length > 1) return undefined
  const days = withoutOutlier(allDays, worse)
  if (unpassed.some((day) => days.includes(day))) return undefined

  const usual = sumOf(days)
  if (usual.count < minimumVolume) return undefined
  if (!isWellPast(rate, usual, worse, minimumChange)) return undefined
  const surprise = surpriseOf(recent, days, worse)
  return { ...window, rate, usualRate: shareOf(usual), count: recent.count, surprise }
}

/** The rate's clearest change for the worse in the windows that end at `hour`, if it has one. */
export function findChange(
  history: History,
  { watched, cell, hour }: { watched: WatchedRate; cell: Cell; hour: number },
  rules: Rules,
): Finding | undefined {
  const to = hour - watched.lag
  let clearest: Finding | undefined
  for (const hours of WINDOWS) {
    const judged = judgeWindow(history, watched, { from: to - hours, to }, rules)
    if (judged && judged.surprise > (clearest?.surprise ?? rules.threshold)) {
      clearest = { watched, cell, ...judged }
    }
  }
  return clearest
}
