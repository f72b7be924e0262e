const WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|\p{L}[\p{L}\p{M}]*/gu
const RIGHT_TO_LEFT =
  /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}\p{Script=Adlam}]/u
const ADDRESS_OR_PLACEHOLDER = /https?:\S+|\[[\w-]{1,40}:[\w-]{1,40}\]/g
const BLOCKS = 'p, h3, ul, ol, li, blockquote, table, th, td'

/** By most of its words. `dir="auto"` goes by the first letter, which is often a product's name. */
function directionOf(text: string): 'ltr' | 'rtl' | undefined {
  const words = text.replace(ADDRESS_OR_PLACEHOLDER, '').match(WORD)
  if (!words) return undefined
  const rightToLeft = words.filter((word) => RIGHT_TO_LEFT.test(word)).length
  return rightToLeft * 2 >= words.length ? 'rtl' : 'ltr'
}

function proseOf(node: Node): string {
  if (node instanceof Text) return node.data
  if (node instanceof Element && node.matches('code, tb-maths')) return ''
  return Array.from(node.childNodes, proseOf).join(' ')
}

/** A block without words, such as a price in a table, follows the one around it. */
export function setDirections(fragment: DocumentFragment): void {
  if (!RIGHT_TO_LEFT.test(fragment.textContent)) return
  for (const block of fragment.querySelectorAll<HTMLElement>(BLOCKS)) {
    const direction = directionOf(proseOf(block))
    if (direction) block.dir = direction
  }
  for (const code of fragment.querySelectorAll<HTMLElement>('pre, code')) code.dir = 'ltr'
}
