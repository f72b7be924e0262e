// Every model call repeats the policy, the tools and the history. Long attributes are cut into
// pieces that are named by their content, so that a conversation stores each piece once.
import { hash } from 'node:crypto'
import type { Attributes, AttributeValue, LogRecord, Span, StoredPart } from './span.js'

/** Anything shorter costs more as a row than it saves. */
const SHORTEST_PIECE = 1024
/** The end of an indexed attribute, or of an object in a list, such as a message. */
const BOUNDARY = /\n|\}(?=, ?\{|\])/g
const INDEXED = /^(.+?\.)(\d+)\./
/** Each is looked for by itself, which is several times quicker than one pattern for all. */
const ROLES = [/\brole\\*["']/g, /Message\b(?<=\b(?:Human|AI|Tool)Message)/g, /"(?:human|ai)\\*"/g]
/** A reply or a tool's result has fewer. */
const ROLES_IN_HISTORY = 4
const KEYS_A_LIST = 16

/** Holds text, or the keys of other pieces. */
export interface Piece {
  text: string
  refs: string[]
}
export type Pieces = Map<string, Piece>

/** The JSON of one attribute or of an indexed list of them: that of its pieces, then `tail`. */
export interface Cut {
  refs: string[]
  tail: string
  /** Its length, if it is a list of messages. */
  history?: number
}

export type PackedAttributes = ([string, AttributeValue] | Cut)[]
type Packed<Holder> = Omit<Holder, 'attributes'> & { attributes: PackedAttributes }

export interface PackedSpan extends Omit<Packed<Span>, 'events'> {
  events: Packed<Span['events'][number]>[]
}

export interface PackedLog extends Omit<Packed<LogRecord>, 'body'> {
  body: PackedAttributes
}

export interface PackedPart extends Omit<StoredPart, 'spans' | 'logs'> {
  spans: PackedSpan[]
  logs: PackedLog[]
}

export function packParts(parts: StoredPart[]) {
  const pieces: Pieces = new Map()
  const pack = (attributes: Attributes) => packAttributes(attributes, pieces)
  const packed = parts.map((part): PackedPart => ({
    ...part,
    spans: part.spans.map((span) => ({
      ...span,
      attributes: pack(span.attributes),
      events: span.events.map(({ name, attributes }) => ({ name, attributes: pack(attributes) })),
    })),
    logs: part.logs.map((log) => ({
      ...log,
      body: pack({ body: log.body }),
      attributes: pack(log.attributes),
    })),
  }))
  return { packed, pieces }
}

export function cutsOf(record: PackedSpan | PackedLog): Cut[] {
  const inner = 'body' in record ? record.body : record.events.flatMap((one) => one.attributes)
  return [...record.attributes, ...inner].filter((entry): entry is Cut => !Array.isArray(entry))
}

function packAttributes(attributes: Attributes, pieces: Pieces): PackedAttributes {
  return groupIndexed(attributes).flatMap((entries): PackedAttributes => {
    if (entries.length === 1 && isShort(entries[0]?.[1])) return entries
    // JSON has no line breaks of its own, so these mark where an attribute ends.
    const json = entries
      .map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`)
      .join('\n,')
    return json.length < SHORTEST_PIECE ? entries : [cut(json, pieces)]
  })
}

function isShort(value: AttributeValue | undefined): boolean {
  return typeof value === 'string' ? value.length < SHORTEST_PIECE : typeof value !== 'object'
}

/** Each attribute alone, but those of one indexed list together and in its order. */
function groupIndexed(attributes: Attributes): [string, AttributeValue][][] {
  const groups = new Map<string, { index: number; entry: [string, AttributeValue] }[]>()
  for (const entry of Object.entries(attributes)) {
    const [, list, index = 0] = INDEXED.exec(entry[0]) ?? []
    const group = groups.get(list ?? entry[0]) ?? []
    group.push({ index: Number(index), entry })
    groups.set(list ?? entry[0], group)
  }
  return [...groups.values()].map((group) =>
    group.sort((one, other) => one.index - other.index).map(({ entry }) => entry),
  )
}

/** Cuts fall between messages, so a history that has grown begins with the same pieces. */
function cut(json: string, pieces: Pieces): Cut {
  let refs: string[] = []
  let start = 0
  while (json.length - start >= SHORTEST_PIECE) {
    BOUNDARY.lastIndex = start + SHORTEST_PIECE
    const end = BOUNDARY.test(json) ? BOUNDARY.lastIndex : json.length
    refs.push(add(pieces, { text: json.slice(start, end), refs: [] }))
    start = end
  }
  while (refs.length > 2 * KEYS_A_LIST) refs = gather(refs, pieces)
  return { refs, tail: json.slice(start), history: isHistory(json) ? json.length : undefined }
}

/** Lists of keys become pieces too, or each call of a long run would repeat all the keys. */
function gather(keys: string[], pieces: Pieces): string[] {
  const gathered: string[] = []
  let refs: string[] = []
  for (const key of keys) {
    refs.push(key)
    // The keys decide where a list ends, so lists stay the same when older messages are dropped.
    const isEnd = refs.length > 1 && Number(key.slice(-4)) % KEYS_A_LIST === 0
    if (!isEnd && refs.length < 2 * KEYS_A_LIST) continue
    gathered.push(add(pieces, { text: '', refs }))
    refs = []
  }
  return [...gathered, ...refs]
}

/** A key is 60 bits of a hash, which is ample within one conversation. */
function add(pieces: Pieces, piece: Piece): string {
  const digest = hash('sha256', piece.text || `\0${piece.refs.join()}`)
  const key = BigInt(`0x${digest.slice(0, 15)}`).toString()
  pieces.set(key, piece)
  return key
}

function isHistory(json: string): boolean {
  let found = 0
  for (const role of ROLES) {
    role.lastIndex = 0
    while (found < ROLES_IN_HISTORY && role.test(json)) found++
  }
  return found === ROLES_IN_HISTORY
}
