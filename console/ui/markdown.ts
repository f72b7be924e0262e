import DOMPurify from 'dompurify'
import { css } from 'lit'
import { Marked, type Token } from 'marked'
import { REFERENCE } from '../../server/contract/attachments.js'
import { setDirections } from './direction.js'
import { mathsSyntax } from './maths-syntax.js'
import './maths.js'
import { commonStrings } from './strings.js'

/** Parsing takes time that grows faster than the text, so longer text is shown as written. */
const LONGEST_PARSED = 30_000

const ALLOWED_TAGS =
  'p br hr strong em del code pre blockquote ul ol li a h3 table thead tbody tr th td tb-maths'.split(
    ' ',
  )

/** The stars of `2*3*4` and `x**2` are not emphasis. */
const PRODUCT = /^[a-z\d)]\*{1,2}[a-z\d(]/i

function escaped(text: string): string {
  return new Option(text).innerHTML
}

export function imageName({ text, href }: { text: string; href: string }): string {
  if (REFERENCE.test(href)) return `${href}${text}`
  return `${commonStrings.image}: ${text || href}`
}

const parser = new Marked({
  breaks: true,
  extensions: mathsSyntax,
  // A rule that gives undefined is off, and one that gives false is as usual.
  tokenizer: {
    // HTML in the source is ordinary text.
    html: () => undefined,
    tag: () => undefined,
    // `[1]: address` is how answers list their sources, and Markdown would hide it.
    def: () => undefined,
    // `~5` is "about 5".
    del: (source) => (source.startsWith('~~') ? false : undefined),
    emStrong: (source, _masked, before = '') =>
      PRODUCT.test(before + source.slice(0, 3)) ? undefined : false,
  },
  renderer: {
    image(image) {
      const name = escaped(imageName(image))
      return REFERENCE.test(image.href) ? name : `<code>${name}</code>`
    },
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
    heading({ tokens }) {
      return `<h3>${this.parser.parseInline(tokens)}</h3>`
    },
  },
})

export function asWritten(text: string): DocumentFragment {
  const paragraph = document.createElement('p')
  paragraph.className = 'as-written'
  paragraph.textContent = text
  const fragment = new DocumentFragment()
  fragment.append(paragraph)
  setDirections(fragment)
  return fragment
}

function parsed(text: string): { tokens: Token[]; markup: string } | undefined {
  if (text.length > LONGEST_PARSED) return undefined
  try {
    const tokens = parser.lexer(text)
    return { tokens, markup: parser.parser(tokens) }
  } catch {
    // Thousands of nested quotes or lists overflow the parser's stack.
    return undefined
  }
}

/** Untrusted Markdown as DOM: no raw HTML, no remote image, and links only to the web or to email. */
export function renderWithTokens(text: string): { fragment: DocumentFragment; tokens?: Token[] } {
  const result = parsed(text)
  if (!result) return { fragment: asWritten(text) }
  const fragment = DOMPurify.sanitize(result.markup, {
    ALLOWED_TAGS,
    ALLOWED_ATTR: ['href', 'start', 'block'],
    ADD_URI_SAFE_ATTR: ['start'],
    ALLOWED_URI_REGEXP: /^(?:https?|mailto):/i,
    RETURN_DOM_FRAGMENT: true,
  })
  if (!fragment) return { fragment: asWritten(text) }
  for (const link of fragment.querySelectorAll('a')) {
    link.target = '_blank'
    link.rel = 'noopener noreferrer'
    link.title = link.href
  }
  setDirections(fragment)
  return { fragment, tokens: result.tokens }
}

export function renderMarkdown(text: string): DocumentFragment {
  return renderWithTokens(text).fragment
}

/** For the element with the class `markdown` that holds the fragment. */
export const markdownStyles = css`
  .markdown {
    min-width: 0;
    font-size: 14px;
    line-height: 1.6;
    overflow-wrap: anywhere;
  }
  .as-written {
    white-space: pre-wrap;
  }
  .markdown :is(p, ul, ol, pre, table, blockquote, h3, hr) {
    margin: 0 0 8px;
  }
  .markdown > :last-child,
  .markdown li > :is(ul, ol) {
    margin-bottom: 0;
  }
  .markdown :is(ul, ol) {
    padding-inline: 22px;
  }
  .markdown h3 {
    font-size: 14px;
  }
  .markdown strong {
    font-weight: 600;
  }
  .markdown :not(pre) > code {
    padding: 1px 4px;
    border-radius: 4px;
    background: var(--bg-hover);
  }
  .markdown blockquote {
    padding-inline-start: 12px;
    border-inline-start: 2px solid var(--border-strong);
    color: var(--text-muted);
  }
  .markdown :is(th, td) {
    padding: 4px 8px;
  }
  .markdown :is(tb-maths, tb-attachment):has(mark) {
    border-radius: 2px;
    box-shadow: 0 0 0 2px var(--danger);
  }
  .markdown hr {
    border: 0;
    border-top: 1px solid var(--border);
  }
`
