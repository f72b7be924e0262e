import type { TokenizerAndRendererExtension, Tokens } from 'marked'

const DISPLAYED = String.raw`\$\$[^$]{1,4000}\$\$|\\\[[^]{1,4000}?\\\]`
const BRACKETED = String.raw`\\\([^]{1,2000}?\\\)`
/** No space inside either dollar, and no digit or letter after: `$5 to $9` and `$A/$B` are text. */
const DOLLARS = String.raw`\$(?![\s$,.;)])[^$\n\x60]{1,500}(?<![\s\\(,/-])\$(?![\w{(])`
/** `$5, or 4$` and `$5或者$` open with a price and go on in words. */
const PRICE = /^\$\d[\d,.]*(?:[^\\]*\s[a-z]{2,}\b|[^\\]*[^ -~])/i
/** `\[1\]` and `\[see below\]` are Markdown's way to write brackets. */
const ESCAPED_BRACKETS = /^\s*\\\[[\p{L}\d ,.]*\\\]\s*$/u

const BLOCK = new RegExp(String.raw`^ {0,3}(?:${DISPLAYED}) *(?:\n|$)`)
const INLINE = new RegExp(`^(?:${DISPLAYED}|${BRACKETED}|${DOLLARS})`)

function tokenOf(match: RegExpExecArray | null, isBlock: boolean) {
  if (!match || PRICE.test(match[0]) || ESCAPED_BRACKETS.test(match[0])) return undefined
  return { type: 'maths', raw: match[0], isBlock }
}

function renderer({ raw, isBlock }: Tokens.Generic): string {
  const maths = new Option(raw).innerHTML
  return isBlock ? `<p><tb-maths block>${maths}</tb-maths></p>` : `<tb-maths>${maths}</tb-maths>`
}

/** Takes TeX whole, before Markdown can read its stars, underscores and backslashes. */
export const mathsSyntax: TokenizerAndRendererExtension[] = [
  {
    name: 'maths',
    level: 'block',
    start: (source) => /\n {0,3}(?:\$\$|\\\[) *\n/.exec(source)?.index,
    tokenizer: (source) => tokenOf(BLOCK.exec(source), true),
    renderer,
  },
  {
    name: 'maths',
    level: 'inline',
    start: (source) => /\$|\\[[(]/.exec(source)?.index,
    tokenizer: (source) => tokenOf(INLINE.exec(source), false),
  },
]
