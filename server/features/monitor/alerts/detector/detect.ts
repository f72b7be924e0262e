import type { Cell } from '../../rollups/cells.js'
import {
  DAY,
  findChange,
  surpriseIn,
  thresholdFor,
  USUAL_DAYS,
  type Finding,
  type Rules,
} from './find-changes.js'
import { isSameCell, minus, overlapOf, shareOf, type History } from './history.js'

/** All traffic leads unless one segment value shows the change this much more clearly. */
const CLEARER = 4
/** Enough to say that a change, since proved, had begun. */
const HINT = -Math.log(0.01)
/** Rates of one cell that turn within these hours are taken to have one cause. */
const TOGETHER = 6

export type Change = Omit<Finding, 'surprise'>

/** What one incident is about. */
export interface Cause {
  /** The one that opened the incident comes first. */
  changes: [Change, ...Change[]]
  /** The last hour at which a look found it. */
  seen: number
}

export interface Look extends Omit<Rules, 'threshold'> {
  /** Since the epoch. The hours before it are complete. */
  hour: number
  cells: Cell[]
  read: (cell: Cell) => Promise<History>
}

const openedAt = ({ changes: [first] }: Cause) => first.to + first.watched.lag
const isAll = (cell: Cell) => Object.keys(cell).length === 0

const changesIn = ({ changes }: Cause, { watched }: Change) =>
  changes.filter((change) => change.watched.metric === watched.metric)

/** The finding's traffic, less that in which its rate is already known to have changed. */
async function unexplained({ read }: Look, finding: Finding, causes: Cause[]): Promise<History> {
  const whole = await read(finding.cell)
  const parts: History[] = []
  for (const { cell } of causes.flatMap((cause) => changesIn(cause, finding))) {
    const overlap = overlapOf(cell, finding.cell)
    if (overlap) parts.push(await read(overlap))
  }
  return (...span) => parts.reduce((rest, part) => minus(rest, part(...span)), whole(...span))
}

function beganWith(cause: Cause, finding: Finding, rest: History, hour: number): boolean {
  const [first] = cause.changes
  if (isSameCell(first.cell, finding.cell) && hour - openedAt(cause) <= TOGETHER) return true
  const isRelated = changesIn(cause, finding).length > 0 || overlapOf(first.cell, finding.cell)
  return Boolean(isRelated) && surpriseIn(rest, finding.watched, first) > HINT
}

/** Unfound for a day and more than halfway back, or unfound for so long that it is now usual. */
async function hasPassed({ read, hour }: Look, { changes, seen }: Cause): Promise<boolean> {
  if (hour - seen < DAY) return false
  if (hour - seen >= USUAL_DAYS * DAY) return true
  for (const { watched, cell, rate, usualRate } of changes) {
    const to = hour - watched.lag
    const now = shareOf((await read(cell))(watched.metric, to - DAY, to))
    if (Math.abs(now - rate) < Math.abs(now - usualRate)) return false
  }
  return true
}

async function findAll(look: Look, rules: Rules): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const cell of look.cells) {
    const history = await look.read(cell)
    for (const watched of look.rates) {
      const finding = findChange(history, { watched, cell, hour: look.hour }, rules)
      if (finding) findings.push(finding)
    }
  }
  const rank = ({ surprise, cell }: Finding) => surprise + (isAll(cell) ? CLEARER : 0)
  return findings.toSorted((first, second) => rank(second) - rank(first))
}

/**
 * One hourly look. Each finding, clearest first, is either accounted for by known causes, or joins
 * the cause that it began with, or is a new cause.
 */
export async function detect<Known extends Cause>(look: Look, known: Known[]) {
  const { hour } = look
  const rules = { ...look, threshold: thresholdFor(look.cells.length, look.rates.length) }
  const updated = structuredClone(known)
  const opened: Cause[] = []

  for (const finding of await findAll(look, rules)) {
    const causes = [...updated, ...opened]
    const same = causes.find((cause) =>
      changesIn(cause, finding).some(({ cell }) => isSameCell(cell, finding.cell)),
    )
    if (same) {
      same.seen = hour
      continue
    }
    const rest = await unexplained(look, finding, causes)
    if (!findChange(rest, { ...finding, hour }, rules)) continue
    const shared = causes.find((cause) => beganWith(cause, finding, rest, hour))
    if (shared) {
      shared.changes.push(finding)
      shared.seen = hour
    } else {
      opened.push({ changes: [finding], seen: hour })
    }
  }

  const ongoing: Known[] = []
  const passed: Known[] = []
  for (const cause of updated) ((await hasPassed(look, cause)) ? passed : ongoing).push(cause)
  return { opened, ongoing, passed }
}
