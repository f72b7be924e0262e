import { CODE_SPAN } from '../../../platform/text/code-span.js'

const HAN = /\p{Script=Han}/gu

/** A text with its code blanked out, so that offsets still hold. */
export function prose(text: string): string {
  return text.replace(CODE_SPAN, (code) => ' '.repeat(code.length))
}

export function codeIn(text: string): string {
  return text.match(CODE_SPAN)?.join('') ?? ''
}

export function codePointCount(text: string): number {
  return Array.from(text).length
}

/** At 240 words a minute, which is about 24 Latin or 6 Chinese characters a second. */
export function readingTimeMs(text: string): number {
  const latin = text.replace(HAN, '').length
  return (latin / 24 + (text.length - latin) / 6) * 1000
}

/** One pattern from several, so that each can stand on a line of its own. */
export function anyOf(...patterns: RegExp[]): RegExp {
  // Word boundaries are several times slower in Unicode mode.
  const flags = patterns.some(({ unicode }) => unicode) ? 'iu' : 'i'
  return new RegExp(patterns.map(({ source }) => source).join('|'), flags)
}
