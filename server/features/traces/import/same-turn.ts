import { DateTime } from 'luxon'
import type { Screen } from '../screen.js'
import type { Entry, Turn } from './entries.js'
import type { Held } from './held-traces.js'

const WIDEST_ZONE_GAP_MS = 26 * 3_600_000
/** A time of day or an epoch, unlike a bare date, tells one event from its like. */
const CLOCK = /\d:\d\d|\d{10}|\d{5}\.\d/

export function standingVote({ vote }: Held) {
  return vote?.value === 'none' ? null : vote
}

export function hasSameVote({ vote }: Turn, held: Held): boolean {
  const standing = standingVote(held)
  return vote?.value === standing?.value && (vote?.comment || '') === (standing?.comment || '')
}

/** Whether an answer is the start of another, as when an export was made in mid-reply. */
export function isStartOf(start: string | null, whole: string | null): boolean {
  return whole !== null && (start === null || whole.startsWith(`${start}\n\n`))
}

/** Whether another zone or date order could turn one time into the other. */
function couldBeMisread(time: number, other: number): boolean {
  const date = DateTime.fromMillis(time, { zone: 'utc' })
  const swapped = [-1, 0, 1].map((days) => {
    const { year, month, day } = date.plus({ days })
    return DateTime.utc(year, day, month, 12)
  })
  return [date, ...swapped].some((one) => Math.abs(+one - other) <= WIDEST_ZONE_GAP_MS)
}

function hasSameTime(entry: Entry, turn: Turn, held: Held): boolean {
  const heldTime = +held.startedAt || null
  if (turn.time === heldTime) return true
  if (turn.time === null || heldTime === null) return entry.hasIds || entry.hasConversationId
  // With no record of how the time was written, its id has led here and its text is the same.
  if (held.marks.length === 0) return couldBeMisread(turn.time, heldTime)
  return held.marks.some(({ writtenTime }) => writtenTime && writtenTime === turn.writtenTime)
}

function hasSameText(turn: Turn, held: Held, screen: Screen): boolean {
  const marks = held.marks.filter(({ name }) => name === turn.name)
  if (marks.some(({ answerDigest }) => answerDigest === turn.answerDigest)) return true
  const masked = (text: string | null) => text && screen.mask(text)
  const [answer, heldAnswer] = [masked(turn.answer), masked(held.answer)]
  const isSameQuestion =
    held.marks.length > 0 ? marks.length > 0 : masked(held.question) === masked(turn.question)
  const isSameAnswer =
    answer === heldAnswer || isStartOf(heldAnswer, answer) || isStartOf(answer, heldAnswer)
  return isSameQuestion && isSameAnswer
}

/** Where nothing else tells two rows apart, their votes do, so that no complaint is lost. */
function couldHaveRevoted(entry: Entry, turn: Turn, held: Held): boolean {
  if (entry.hasIds || entry.hasConversationId || CLOCK.test(turn.writtenTime ?? '')) return true
  return !standingVote(held) || (!turn.vote && turn.time !== null)
}

/** Whether a turn of this file is one that another file brought. */
export function isSameTurn(entry: Entry, turn: Turn, held: Held, screen: Screen): boolean {
  if (turn.userHash && held.userHash && turn.userHash !== held.userHash) return false
  if (entry.hasGlobalIds) return true
  const isPlaced = entry.hasIds || turn.time !== null || turn.historyLength === held.historyLength
  return (
    isPlaced &&
    hasSameTime(entry, turn, held) &&
    hasSameText(turn, held, screen) &&
    (hasSameVote(turn, held) || couldHaveRevoted(entry, turn, held))
  )
}
