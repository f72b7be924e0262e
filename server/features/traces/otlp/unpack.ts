import { cutsOf, type Cut, type PackedAttributes, type PackedPart, type Pieces } from './pack.js'
import type { Attributes, StoredPart } from './span.js'

/** However long they are, the histories of this many of the last spans are read. */
const ALWAYS_READ = 3

/** Spans that are read without their histories: the length left out, by span id. */
export type Abridged = Map<string, number>

/** The spans whose histories do not fit in `bytes`. The newest are the first to fit. */
export function spansPast(bytes: number, parts: PackedPart[]): Abridged {
  const spans = parts
    .flatMap((part) => part.spans)
    .map((span) => ({ span, length: historyLength(cutsOf(span)) }))
    .filter(({ length }) => length > 0)
    .sort((one, other) => other.span.endMs - one.span.endMs)
  const past = new Map(spans.map(({ span, length }) => [span.spanId, length]))
  let left = bytes
  for (const [place, { span, length }] of spans.entries()) {
    if (place >= ALWAYS_READ && length > left) continue
    left -= length
    past.delete(span.spanId)
  }
  return past
}

export function historyLength(cuts: Cut[]): number {
  return cuts.reduce((sum, { history = 0 }) => sum + history, 0)
}

/** The keys that `unpackParts` starts from. */
export function refsOf(parts: PackedPart[], abridged: Abridged = new Map()): string[] {
  const cuts = parts.flatMap(({ spans, logs }) => [
    ...spans.flatMap((span) =>
      cutsOf(span).filter((cut) => isRead(cut, abridged.has(span.spanId))),
    ),
    ...logs.flatMap(cutsOf),
  ])
  return [...new Set(cuts.flatMap(({ refs }) => refs))]
}

/** The parts as they were packed, but that the `abridged` spans lack their histories. */
export function unpackParts(
  parts: PackedPart[],
  pieces: Pieces,
  abridged: Abridged = new Map(),
): StoredPart[] {
  function textOf(key: string): string {
    const piece = pieces.get(key)
    if (!piece) throw new Error(`The stored spans lack their piece ${key}`)
    return piece.text || piece.refs.map(textOf).join('')
  }

  function unpack(packed: PackedAttributes, isAbridged = false): Attributes {
    const entries = packed.flatMap((entry) => {
      if (Array.isArray(entry)) return [entry]
      if (!isRead(entry, isAbridged)) return []
      const attributes: Attributes = JSON.parse(`{${entry.refs.map(textOf).join('')}${entry.tail}}`)
      return Object.entries(attributes)
    })
    return Object.fromEntries(entries)
  }

  return parts.map((part) => ({
    ...part,
    spans: part.spans.map((span) => ({
      ...span,
      attributes: unpack(span.attributes, abridged.has(span.spanId)),
      events: span.events.map(({ name, attributes }) => ({
        name,
        attributes: unpack(attributes, abridged.has(span.spanId)),
      })),
    })),
    logs: part.logs.map((log) => ({
      ...log,
      body: unpack(log.body).body ?? null,
      attributes: unpack(log.attributes),
    })),
  }))
}

function isRead({ history }: Cut, isAbridged: boolean): boolean {
  return !history || !isAbridged
}
