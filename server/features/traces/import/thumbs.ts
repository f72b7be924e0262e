import { LONGEST_COMMENT } from '../../../contract/common.js'
import type { ImportBatch, ImportRow } from '../../../contract/import.js'
import type { ScoreInput } from '../../../contract/traces.js'
import { quoted, RowFault } from './row-fault.js'

const UP =
  /^(?:👍|✅|\+|(?:thumbs?)?up|upvoted?|y|yes|true|good|liked?|positive|helpful|好评?|点?赞|是|满意|有用|有帮助|喜欢)$/u
const DOWN =
  /^(?:👎|❌|(?:thumbs?)?down|downvoted?|n|no|false|bad|disliked?|negative|(?:not|un)helpful|差评?|点?踩|否|不好|不满意|没用|无用|没有?帮助|不喜欢)$/u
const NO_VOTE = /^(?:|none|null|nan|n\/?a|neutral|unrated|无|未评价?|中评|一般)$/u
const DECORATION = /[\s_:-]|\p{Emoji_Modifier}|\p{Variation_Selector}/gu

export interface ImportedVote {
  traceId: string
  value: 'up' | 'down'
  comment?: string
}

/** A row's thumbs and comment. A rating, or a comment with no vote, is kept as a score. */
export function readFeedback(row: ImportRow, traceId: string, scale: ImportBatch['thumbsScale']) {
  const { thumbs = '', comment } = row.cells
  if (comment && comment.length > LONGEST_COMMENT) {
    throw new RowFault(row, 'the comment is longer than 10,000 characters')
  }
  const votes: ImportedVote[] = []
  const scores: ScoreInput[] = []
  const value = thumbs ? valueOf(row, thumbs, scale) : null
  if (typeof value === 'string') votes.push({ traceId, value, comment })
  else if (value !== null || comment) {
    scores.push({
      id: 'import',
      traceId,
      name: value === null ? 'comment' : 'rating',
      value,
      comment,
    })
  }
  return { votes, scores }
}

function valueOf(row: ImportRow, cell: string, scale: ImportBatch['thumbsScale']) {
  const number = Number(cell)
  if (Number.isFinite(number)) {
    if (scale === 'rating') return number
    if (number === 0 && scale === 'signed') return null
    return number > 0 ? 'up' : 'down'
  }
  const word = cell.normalize('NFKC').toLowerCase().replace(DECORATION, '')
  if (UP.test(word)) return 'up'
  if (DOWN.test(word)) return 'down'
  if (NO_VOTE.test(word)) return null
  throw new RowFault(row, `the thumbs value ${quoted(cell)} is neither up nor down`)
}
