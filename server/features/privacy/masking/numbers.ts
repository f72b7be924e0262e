import { isCardNumber, isResidentId } from './checksums.js'
import { findingOf, matchesOf, type Finding } from './finding.js'
import { labelReader, type NumberLabel } from './number-labels.js'
import { INTERNATIONAL, internationalNumberIn, NATIONAL, phoneIn, phoneValue } from './phones.js'

/** Every number worth a closer look lies in such a run. */
const RUN = /\d(?:[ ().-]{0,2}\d){6}[\d ().+-]*/g
/** The commonest run by far. */
const LONE_DATE = /^\d{4}-\d\d-\d\d\D*$/
/** How much text around a run can bear on its shape. */
const BEFORE = 12
const AFTER = 3
const SHORTEST_CARD = 14

/** Not the tail of a word, an id, a decimal, a price or a negative number. */
const START =
  /(?:(?<![\w$¥￥€£]|\d\.|[A-Za-z\d:,[ ]-|[\r\n\t]-|\de\+)|(?<=\b(?:tel|phone|mobile|[vw]x)[-_]?)|(?<=\d{11}-))/
    .source
const END = /(?:(?!\w|\.\d|-[\da-f])|(?=x\d|ext))/.source
const standingAlone = (shape: string) => new RegExp(`(?=[\\d(+])${START}(?:${shape})${END}`, 'gi')

const RESIDENT_ID = standingAlone(/\d{6}[ -]?\d{4}[ -]?\d{4}[ -]?\d{3}[\dx]/.source)
const CARDS = [
  /\d{14,19}|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{4}(?:(?: {1,2}|[.-])\d{4}){3}/,
  /\d{4}(?:[ -]\d{4}){3}[ -]\d{3}|\d{6} \d{13}/,
].map(({ source }) => standingAlone(source))
const NATIONAL_PHONE = standingAlone(NATIONAL)
const INTERNATIONAL_PHONE = new RegExp(`(?<!\\d[eE]?)${INTERNATIONAL}(?!\\d)`, 'g')
const ANY_PHONE = standingAlone(/\(?\d(?:[ ().-]{0,2}\d){6,14}/.source)

const DATE_OR_DECIMAL =
  /^(?:(?:19|20)\d\d([.-]?)[01]\d\1[0-3]\d(?!\d)|\d\d?[.-]\d\d?[.-]\d{4}(?!\d)|\d+\.\d+$|\d{1,3}(?:\.\d{1,3}){3}$)/

type Candidates = (pattern: RegExp) => Iterable<RegExpExecArray>
type LabelOf = (match: RegExpExecArray) => NumberLabel

/** Payment cards, Chinese resident ids and phone numbers. */
export function findNumbers(text: string): Finding[] {
  const findings: Finding[] = []
  let readLabel: ReturnType<typeof labelReader> | undefined
  for (const run of matchesOf(RUN, text)) {
    if (LONE_DATE.test(run[0])) continue
    const offset = Math.max(0, run.index - BEFORE)
    const runStart = run.index - offset
    const runEnd = runStart + run[0].length
    const excerpt = text.slice(offset, offset + runEnd + AFTER)
    const candidates = (pattern: RegExp) => matchesOf(pattern, excerpt, runStart - '(+'.length)
    const labelOf = ({ index, 0: written }: RegExpExecArray) => {
      readLabel ??= labelReader(text)
      return readLabel(offset + index, offset + index + written.length)
    }
    const found = [
      ...(run[0].length < SHORTEST_CARD ? [] : checksummedAmong(candidates, labelOf)),
      ...(excerpt.includes('+') ? internationalAmong(candidates) : []),
      ...nationalAmong(candidates, labelOf),
    ]
    for (const finding of found) {
      finding.start += offset
      finding.end += offset
      findings.push(finding)
    }
  }
  return findings
}

function* checksummedAmong(candidates: Candidates, labelOf: LabelOf) {
  for (const match of candidates(RESIDENT_ID)) {
    const id = match[0].replace(/[ -]/g, '').toUpperCase()
    if (isResidentId(id)) yield findingOf('resident-id', match, id)
  }
  for (const shape of CARDS) {
    for (const match of candidates(shape)) {
      const digits = match[0].replace(/\D/g, '')
      if (isCardNumber(digits) && labelOf(match) !== 'other') yield findingOf('card', match, digits)
    }
  }
}

function* internationalAmong(candidates: Candidates) {
  for (const match of candidates(INTERNATIONAL_PHONE)) {
    const written = internationalNumberIn(match[0])
    if (written) yield phoneAt(match, written)
  }
}

function* nationalAmong(candidates: Candidates, labelOf: LabelOf) {
  const shaped = new Set<number>()
  for (const match of candidates(NATIONAL_PHONE)) {
    shaped.add(match.index)
    // No order number has its first digits in brackets.
    if (match[0].includes(')') || labelOf(match) !== 'other') yield phoneAt(match)
  }
  for (const match of candidates(ANY_PHONE)) {
    if (shaped.has(match.index) || DATE_OR_DECIMAL.test(match[0])) continue
    const label = labelOf(match)
    if (label === 'other' || label === 'id') continue
    const written = phoneIn(match[0], label)
    if (written) yield phoneAt(match, written)
  }
}

function phoneAt({ index, 0: whole }: RegExpExecArray, written = whole): Finding {
  return { kind: 'phone', value: phoneValue(written), start: index, end: index + written.length }
}
