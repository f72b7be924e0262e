import { mediaTypeOf } from './media-types.js'

/** A file in base64, and where it stands in a text. */
export interface Encoded {
  start: number
  end: number
  base64: string
  statedType: string | undefined
}

const DATA_URI = String.raw`data:(?<type>[\w.+-]{1,40}\\{0,8}/[\w.+-]{1,100}(?:;[\w=.-]{1,60}){0,4})?;base64,`
/** How the common formats open, in both alphabets of base64. */
const KNOWN_OPENING = String.raw`(?<![\w+/-])(?=iVBORw0KGg|\\{0,8}[/_]9j\\{0,8}[/_]|R0lGOD|UklGR|SUQz|T2dnUw|ZkxhQw|GkXf|[/_]{2}[uOM]|JVBERi0)`
/** Bytes of any other format are known only by their field and a type beside it. */
const BYTES_FIELD = String.raw`(?<field>(?:data|bytes|base64|content)\\{0,8}["']: ?\\{0,8}["'])(?=[\w+/-]{64})`
const START = new RegExp(`${DATA_URI}|${KNOWN_OPENING}|${BYTES_FIELD}`, 'g')

/** Each start has one of these, and few texts do. They are several times quicker to look for. */
const HINTS = [
  /;base64,|iVBORw0KGg|R0lGOD|UklGR|SUQz|T2dnUw|ZkxhQw|GkXf|JVBERi0/,
  /9j[\\/_]|[/_]{2}[uOM]/,
  /["'][\w+/-]{8}[\w+/-]{56}/,
]

export function mayHoldFile(text: string): boolean {
  return HINTS.some((hint) => hint.test(text))
}

const NOT_BASE64 = /[^\w+/=-]/g
/** JSON writers escape `/`, `+` and `=`, once for each level of nesting. */
const ESCAPED = /\\{1,8}(?:\/|u00(2b|2f|3d))/iy
const LINE_BREAK = /(?:\r|\\{1,8}r)?(?:\n|\\{1,8}n)(?=[\w+/])/y
const WRAPPED_WIDTHS = [60, 64, 76]

const TYPE_FIELD =
  /(?:type\\*["']: ?\\*["'])((?:image|audio|video|application)\\*\/[\w.+;=-]+)|format\\*["']: ?\\*["']pcm16/i
const NEARBY = 160
const SHORTEST_ADDRESSED = 4
const SHORTEST_BARE = 16
/** A short data address of a type that is not media is more likely an example in an answer. */
const LONGEST_EXAMPLE = 256
const MEDIA = /^(?:image|audio|video)\/|\/pdf$/i

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index
  return pattern.exec(text)
}

function readBase64(text: string, start: number): { base64: string; end: number } {
  let base64 = ''
  let at = start
  for (;;) {
    const end = matchAt(NOT_BASE64, text, at)?.index ?? text.length
    base64 += text.slice(at, end)
    const escape = matchAt(ESCAPED, text, end)
    const isFullLine = WRAPPED_WIDTHS.includes(end - at) && text[end - 1] !== '='
    const joint = escape ?? (isFullLine ? matchAt(LINE_BREAK, text, end) : null)
    if (!joint) return { base64, end }
    if (escape) base64 += escape[1] ? String.fromCharCode(parseInt(escape[1], 16)) : '/'
    at = end + joint[0].length
  }
}

/** Only the same object is searched: the next block's type says nothing of these bytes. */
function typeBeside(text: string, start: number, end: number): string | undefined {
  const before = text.slice(Math.max(0, start - NEARBY), start).replace(/^.*[{}]/s, '')
  const after = text.slice(end, end + NEARBY).replace(/[{}].*/s, '')
  const found = TYPE_FIELD.exec(`${before} ${after}`)
  return found ? (found[1] ?? 'audio/pcm') : undefined
}

function isFile({ base64, statedType }: Encoded, isDataUri: boolean, isQuoted: boolean): boolean {
  const isLong = base64.length > LONGEST_EXAMPLE
  if (statedType && (isLong || MEDIA.test(statedType))) return true
  if (base64.startsWith('JVBERi0')) return isLong
  const type = mediaTypeOf(Buffer.from(base64.slice(0, 24), 'base64'))
  // Some formats open with so few fixed bytes that an id or an address can open alike.
  const isCertain = type === 'image/png' || type === 'audio/wav' || type === 'image/gif'
  return type !== undefined && (isLong || isDataUri || (isCertain && isQuoted))
}

/** Finds files in any text, so JSON is never parsed for them, however deep it is nested. */
export function* findEncoded(text: string): Generator<Encoded> {
  let from = 0
  for (let opening; (opening = matchAt(START, text, from));) {
    const { type, field } = opening.groups ?? {}
    const isDataUri = opening[0] !== '' && !field
    const bytesAt = opening.index + opening[0].length
    const { base64, end } = readBase64(text, bytesAt)
    from = Math.max(end, opening.index + 1)
    if (base64.length < (isDataUri ? SHORTEST_ADDRESSED : SHORTEST_BARE)) continue
    const statedType = (type ?? typeBeside(text, bytesAt, end))?.replaceAll('\\', '')
    const found = { start: isDataUri ? opening.index : bytesAt, end, base64, statedType }
    const isQuoted = bytesAt === 0 || /["']/.test(text.charAt(bytesAt - 1))
    if (isFile(found, isDataUri, isQuoted)) yield found
  }
}
