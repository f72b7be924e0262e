const AMOUNT = /^([\d.,]+)[ -]([a-z]{3,}?)s?$/

/** With one character width, and single spaces. */
export function plainText(text: string): string {
  return text.normalize('NFKC').replaceAll(/\s+/g, ' ').trim()
}

const literally = (text: string) => text.replaceAll(/[^\w\u0080-\uffff]/g, '\\$&')

/**
 * In any letter case, character width and spacing. A number is matched whole, so "130 days" does
 * not say "30 days", but "a 30-day window" does.
 */
export function saysPhrase(text: string, wanted: string): boolean {
  const phrase = plainText(wanted).toLowerCase()
  const [, number, unit] = AMOUNT.exec(phrase) ?? []
  const words = number ? String.raw`${literally(number)}[ -]${unit}s?(?![a-z])` : literally(phrase)
  const before = /^\d/.test(phrase) ? String.raw`(?<!\d[.,]?)` : ''
  const after = /\d$/.test(phrase) ? String.raw`(?!\d|[.,]0*[1-9]|,\d)` : ''
  return new RegExp(before + words + after).test(plainText(text).toLowerCase())
}
