import { PLACEHOLDER } from '../../../contract/masking.js'

/** A text as a reader sees it: no JSON or common URL escapes, and no full-width forms. */
export interface PlainView {
  text: string
  /** Where a position lies in the original. It is never inside an escape. */
  sourceIndex(index: number): number
}

/** Stands in for each character of a placeholder, so that nothing is found in or cued by one. */
export const MASKED = '\u001a'

const ESCAPE = /\\(?:\\|u005[cC]){0,63}(u[0-9a-fA-F]{4}|[nrtbf"/])?|%(?:40|2[06Bb]|3[DdFf])/g
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\n', f: '\n' }
/** Not the full-width quote, which does not end a JSON string, nor the commonest punctuation. */
const VARIANT = /[\u00a0\u2009\u2010-\u2013\u202f\u2212\u3000（）＋－．０-９＠-Ｚ＿ａ-ｚ]/g
const FULL_WIDTH_OFFSET = 0xfee0

export function plainView(source: string): PlainView {
  const positions: number[] = []
  const shifts: number[] = []
  let text = source
  if (text.includes('\\') || text.includes('%')) {
    let shift = 0
    text = text.replace(ESCAPE, (escape, code: string | undefined, index: number) => {
      positions.push(index - shift)
      shift += escape.length - 1
      shifts.push(shift)
      return escape.startsWith('%') ? decodeURIComponent(escape) : unescaped(code)
    })
  }
  if (text.includes('[')) text = text.replace(PLACEHOLDER, ({ length }) => MASKED.repeat(length))
  return {
    text: text.replace(VARIANT, asciiFor),
    sourceIndex: (index) => index + (shifts[countBelow(positions, index) - 1] ?? 0),
  }
}

function unescaped(code = '\\'): string {
  if (code.length > 1) return String.fromCharCode(Number.parseInt(code.slice(1), 16))
  return ESCAPED[code] ?? code
}

function asciiFor(variant: string): string {
  const code = variant.charCodeAt(0)
  if (code > FULL_WIDTH_OFFSET) return String.fromCharCode(code - FULL_WIDTH_OFFSET)
  return variant.trim() ? '-' : ' '
}

function countBelow(sorted: number[], limit: number): number {
  let low = 0
  let high = sorted.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((sorted[middle] ?? limit) < limit) low = middle + 1
    else high = middle
  }
  return low
}
