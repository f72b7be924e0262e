import { LONGEST_COMMENT } from '../../../contract/common.js'
import type { ImportBatch, ImportRow } from '../../../contract/import.js'
import { OUTCOMES, scoreInput, type ScoreInput } from '../../../contract/traces.js'
import { cut } from '../../../platform/text/cut.js'
import { isOdd, numberIn, readThumbs, readVote } from './file/votes.js'
import { checked, RowFault } from './row-fault.js'

const SOLVED = /^(?:(?:re)?solved|已解决)$/i
const UNSOLVED = /^(?:(?:un|not )(?:re)?solved|未解决)$/i

export interface ImportedVote {
  traceId: string
  value: 'up' | 'down'
  comment?: string
  reasons?: string[]
}

/** A row's vote and scores. A rating, an odd vote, or a comment with no vote is kept as a score. */
export function readFeedback(row: ImportRow, traceId: string, scale: ImportBatch['thumbsScale']) {
  const { comment, reason, voter = 'user' } = row.cells
  if (comment && comment.length > LONGEST_COMMENT) {
    throw new RowFault(row, 'the comment is longer than 10,000 characters')
  }
  const votes: ImportedVote[] = []
  const scores = Object.entries(row.scores).map(([name, cell]) =>
    checked(row, scoreInput, { id: `import:${name}`, traceId, ...scoreOf(name, cell) }),
  )
  const keep = (score: Pick<ScoreInput, 'name' | 'value' | 'comment'>, id = 'import') =>
    scores.push({ id, traceId, ...score })
  const value = readVote(row.cells, scale)
  if (isOdd(value)) {
    const said = cut([value.odd, comment].filter(Boolean).join('\n\n'), LONGEST_COMMENT)
    keep({ name: 'comment', value: null, comment: said })
  } else if (typeof value !== 'string') {
    if (value !== null || comment)
      keep({ name: value === null ? 'comment' : 'rating', value, comment })
  } else if (voter === 'user') {
    votes.push({ traceId, value, comment, ...(reason && { reasons: [cut(reason, 64)] }) })
  } else {
    // Only an end user's thumb is a vote.
    const name = `${cut(voter, 64)}_thumbs`
    keep({ name, value: value === 'up', comment }, `import:${name}`)
  }
  return { votes, scores }
}

/** Where a row is one person's feedback, rows with one id are one turn with several voters. */
export function splitVoters(rows: ImportRow[]) {
  const byMessage = new Map<unknown, [ImportRow, ...ImportRow[]]>()
  for (const row of rows) {
    const key = (row.cells.voter && row.cells.id) ?? row
    const others = byMessage.get(key)
    // The user's own row comes first, as only it names the user.
    if (!others) byMessage.set(key, [row])
    else if (row.cells.voter === 'user') others.unshift(row)
    else others.push(row)
  }
  const furtherVotes = new Map([...byMessage.values()].map(([row, ...rest]) => [row, rest]))
  return { turnRows: [...furtherVotes.keys()], furtherVotes }
}

function scoreOf(name: string, cell: string): Pick<ScoreInput, 'name' | 'value' | 'comment'> {
  const text = cell.trim()
  if (name === 'outcome' || name === 'resolved') {
    if (SOLVED.test(text)) return { name: 'resolved', value: true }
    if (UNSOLVED.test(text)) return { name: 'resolved', value: false }
  }
  const isOutcome = OUTCOMES.some((outcome) => outcome === name)
  const answer = isOutcome ? readThumbs(text, 'binary') : null
  if (typeof answer === 'string') return { name, value: answer === 'up' }
  if (text.length > 256) return { name, value: null, comment: text }
  return { name, value: numberIn(text) ?? text }
}
