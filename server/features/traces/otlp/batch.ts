// Pure: turns masked parts into what `SpanBatch` and `SpanPiece` hold, and back.
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { rowKey } from '../../../platform/database/row-key.js'
import { COMMON_WORDS } from './common-words.js'
import { cutsOf, packParts, type PackedPart, type Pieces } from './pack.js'
import type { StoredPart } from './span.js'
import { historyLength, refsOf, unpackParts } from './unpack.js'

export interface BatchContent {
  digest: string
  packed: Uint8Array
  refs: string[]
  /** The length of the parts without their histories, and that of the histories. */
  bytes: number
  historyBytes: number
  /** Not a column. They are compressed once it is known which are new. */
  pieces: Pieces
}

export function packBatch(parts: StoredPart[]): BatchContent {
  const { packed, pieces } = packParts(parts)
  const json = JSON.stringify(packed)
  const cuts = packed.flatMap(({ spans, logs }) => [...spans, ...logs].flatMap(cutsOf))
  const lengthOf = (keys: string[]): number =>
    keys.reduce((sum, key) => {
      const { text = '', refs = [] } = pieces.get(key) ?? {}
      return sum + text.length + lengthOf(refs)
    }, 0)
  return {
    digest: rowKey(json),
    packed: compress(json),
    refs: refsOf(packed),
    bytes: json.length + lengthOf(cuts.flatMap(({ history, refs }) => (history ? [] : refs))),
    historyBytes: historyLength(cuts),
    pieces,
  }
}

export function unpackBatch({ packed, pieces }: BatchContent): StoredPart[] {
  return unpackParts(openPacked(packed), pieces)
}

export function openPacked(packed: Uint8Array): PackedPart[] {
  const parts: PackedPart[] = JSON.parse(expand(packed))
  return parts
}

/** Reads the `parts` column, which holds them whole. */
export function openPlain(json: string): PackedPart[] {
  const parts: StoredPart[] = JSON.parse(json)
  return parts.map((part) => ({
    ...part,
    spans: part.spans.map((span) => ({
      ...span,
      attributes: Object.entries(span.attributes),
      events: span.events.map((one) => ({ ...one, attributes: Object.entries(one.attributes) })),
    })),
    logs: part.logs.map((log) => ({
      ...log,
      body: [['body', log.body]],
      attributes: Object.entries(log.attributes),
    })),
  }))
}

/** PostgreSQL compresses no row under 2 kB, and most of these are. */
export function compress(text: string): Buffer {
  return deflateRawSync(text, { dictionary: COMMON_WORDS, chunkSize: 4000 })
}

export function expand(packed: Uint8Array): string {
  return inflateRawSync(packed, { dictionary: COMMON_WORDS, chunkSize: 4000 }).toString()
}
