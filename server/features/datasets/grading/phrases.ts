import { PLACEHOLDER } from '../../../contract/masking.js'

const LONGEST_MASKED = 100
/** So many equal characters around the masked values make it the same answer. */
const ENOUGH_UNMASKED = 200
const CHINESE_DIGIT = '[一二两三四五六七八九十百千万]'
const EMPHASIS = /(\*{1,3}|_{2}|`)(?=\S)([^*`]{1,200}?)\1/g
const AMOUNT = /^([\d.,]+)[ -]([a-z]{3,}?)s?$/

/** With one character width, and single spaces. */
export function plainText(text: string): string {
  return text.normalize('NFKC').replaceAll(/\s+/g, ' ').trim()
}

/** Whether masking could have made a long stored text from this one. */
export function isMaskedFrom(text: string, stored: string): boolean {
  const [first = '', ...pieces] = plainText(stored).replace(PLACEHOLDER, '\0').split('\0')
  const given = plainText(text)
  if (pieces.length === 0 || (first + pieces.join('')).length < ENOUGH_UNMASKED) return false
  if (!given.startsWith(first)) return false
  let end = first.length
  for (const [index, piece] of pieces.entries()) {
    const isLast = index === pieces.length - 1
    const start = isLast ? given.length - piece.length : given.indexOf(piece, end + 1)
    if (start <= end || start - end > LONGEST_MASKED || !given.startsWith(piece, start))
      return false
    end = start + piece.length
  }
  return true
}

const literally = (text: string) => text.replaceAll(/[^\w\u0080-\uffff]/g, '\\$&')

/** Without the differences of typesetting that a reader does not notice. */
function asRead(text: string): string {
  return plainText(text)
    .toLowerCase()
    .replaceAll('\u2010', '-')
    .replaceAll(/(?<=\p{L})’(?=\p{L})/gu, "'")
    .replaceAll(/(?<=\p{sc=Han}) | (?=\p{sc=Han})/gu, '')
}

/** What must not come just before a phrase that starts with a number. */
function numberStart(phrase: string): string {
  if (/^\d/.test(phrase)) return String.raw`(?<!\d[.,]?)`
  return new RegExp(`^${CHINESE_DIGIT}`).test(phrase) ? `(?<!${CHINESE_DIGIT})` : ''
}

/**
 * In any letter case, character width, spacing and emphasis. A number is matched whole, so
 * "130 days" does not say "30 days", but "a 30-day window" does.
 */
export function saysPhrase(text: string, wanted: string): boolean {
  const phrase = asRead(wanted)
  const [, number, unit] = AMOUNT.exec(phrase) ?? []
  const words = number ? String.raw`${literally(number)}[ -]${unit}s?(?![a-z])` : literally(phrase)
  const after = /\d$/.test(phrase) ? String.raw`(?!\d|[.,]0*[1-9]|,\d)` : ''
  const pattern = new RegExp(numberStart(phrase) + words + after)
  // A phrase may be about the Markdown itself.
  return [text, text.replace(EMPHASIS, '$2')].some((one) => pattern.test(asRead(one)))
}
