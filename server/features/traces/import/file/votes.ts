import type { ImportBatch, ImportRow } from '../../../../contract/import.js'

const UP =
  /^(?:👍|✅|✓|✔|\+|(?:thumbs?)?up|upvoted?|y|yes|true|wahr|vrai|ja|oui|s[ií]|good|liked?|positive|helpful|好评?|点?赞|是|满意|有用|有帮助|喜欢)$/u
const DOWN =
  /^(?:👎|❌|(?:thumbs?)?down|downvoted?|n|no|false|falsch|faux|nein|non|bad|disliked?|negative|(?:not|un)helpful|差评?|点?踩|否|不好|不满意|没用|无用|没有?帮助|不喜欢)$/u
const NO_VOTE = /^(?:|none|null|nan|#?n\/?a|neutral|unrated|无|未评价?|中评|一般)$/u
const TICK = /^(?:x|👎|(?:thumbs?)?down|disliked?|点?踩)$/u
const DECORATION = /[\s_:-]|\p{Emoji_Modifier}|\p{Variation_Selector}/gu

type Scale = ImportBatch['thumbsScale']

/** A vote, a rating, no vote, or a value that is none of these. */
type Reading = 'up' | 'down' | number | null | { odd: string }

const wordOf = (cell: string) => cell.normalize('NFKC').toLowerCase().replace(DECORATION, '')

/** Spreadsheets may write a decimal comma, a true minus sign, or a quote mark before a sign. */
export function numberIn(cell = ''): number | undefined {
  const text = cell
    .normalize('NFKC')
    .replace(/^'/, '')
    .replace('−', '-')
    .replace(/,(?=\d\d?$)/, '.')
  return text.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined
}

export function readThumbs(cell: string, scale: Scale): Reading {
  const number = numberIn(cell)
  if (number !== undefined) {
    if (scale === 'rating') return number
    if (![-1, 0, 1].includes(number)) return { odd: cell }
    if (number === 0 && scale === 'signed') return null
    return number > 0 ? 'up' : 'down'
  }
  const word = wordOf(cell)
  if (UP.test(word)) return 'up'
  if (DOWN.test(word)) return 'down'
  return NO_VOTE.test(word) ? null : { odd: cell }
}

/** In a column such as "Thumbs down", yes is a vote down and no is no vote. */
export function readVote({ thumbs, thumbsDown }: ImportRow['cells'], scale: Scale): Reading {
  const given = thumbs ? readThumbs(thumbs, scale) : null
  if (!thumbsDown) return given
  const flag = readThumbs(thumbsDown, 'binary')
  if (flag === 'up' || TICK.test(wordOf(thumbsDown)) || numberIn(thumbsDown)) return 'down'
  if (flag !== 'down' && flag !== null) return flag
  return given === 'down' ? null : given
}

export function isOdd(reading: Reading): reading is { odd: string } {
  return typeof reading === 'object' && reading !== null
}

/** Works out from a column's values what its numbers mean. */
export function scaleFinder() {
  const seen = { votes: 0, others: 0, zero: false, minusOne: false }
  return {
    see(cell: string | undefined) {
      const number = numberIn(cell)
      if (number === undefined) return
      if ([-1, 0, 1].includes(number)) seen.votes += 1
      else seen.others += 1
      seen.zero ||= number === 0
      seen.minusOne ||= number === -1
    },
    hasOnlyOnes: () => seen.votes > 0 && !seen.zero && !seen.minusOne && seen.others === 0,
    scale(): Scale {
      // Ones alone could be single stars, so only a column with votes down can have a stray number.
      const hasDowns = seen.zero || seen.minusOne
      const strays = hasDowns && seen.votes >= 3 ? Math.ceil(seen.votes / 100) : 0
      if (seen.others > strays) return 'rating'
      return seen.minusOne ? 'signed' : 'binary'
    },
  }
}
