import { hash } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import type { Range } from './finding.js'
import type { Nesting } from './stretches.js'

interface Reading {
  /** In order. */
  edits: (Range & { text: string })[]
  /** Not worked out for a text's last piece. */
  after: Nesting
}

export type ReadPiece = (piece: string, before: Nesting, isLast: boolean) => Reading

/** Holds digests, offsets and placeholders, and no text that anybody wrote. */
export type PieceMemory = LRUCache<string, Reading>

/** Reading less than this costs no more than remembering it. */
const SHORTEST_PIECE = 128
/**
 * Between two objects of a JSON list, such as messages. No value, label or escape reaches across a
 * brace and a quote, and a project's pattern stops at every quote, so the two sides mask apart.
 */
const CUT = /\}, ?\{(?=")/g
const OUTSIDE: Nesting = { strings: [] }
const ENTRY_BYTES = 400
const ITEM_BYTES = 200

export function pieceMemory(bytes: number): PieceMemory {
  return new LRUCache({
    maxSize: bytes,
    sizeCalculation: ({ edits, after }, key) =>
      ENTRY_BYTES + key.length + ITEM_BYTES * (edits.length + after.strings.length),
  })
}

export function maskWhole(read: ReadPiece, source: string): string {
  return edited(source, read(source, OUTSIDE, true))
}

/** Agents send each message again with every call. `scope` stands for the project and its rules. */
export function pieceMasker(read: ReadPiece, memory: PieceMemory, scope: string) {
  const recall: ReadPiece = (piece, before, isLast) => {
    const key = hash('sha256', `${scope}${isLast}${spell(before)}:${piece}`, 'base64')
    const known = memory.get(key)
    if (known) return known
    const reading = read(piece, before, isLast)
    memory.set(key, reading)
    return reading
  }

  return (source: string): string => {
    if (source.length < SHORTEST_PIECE) return maskWhole(read, source)
    let masked = ''
    let copied = 0
    let nesting = OUTSIDE
    for (let start = 0; start < source.length;) {
      CUT.lastIndex = start + SHORTEST_PIECE
      const end = CUT.test(source) ? CUT.lastIndex : source.length
      const piece = source.slice(start, end)
      const reading = recall(piece, nesting, end === source.length)
      if (reading.edits.length > 0) {
        masked += source.slice(copied, start) + edited(piece, reading)
        copied = end
      }
      nesting = reading.after
      start = end
    }
    return masked + source.slice(copied)
  }
}

function spell({ textIsJson, strings }: Nesting): string {
  return `${textIsJson}${strings.map(({ quote, holdsJson }) => ` ${quote} ${holdsJson}`).join('')}`
}

function edited(source: string, { edits }: Reading): string {
  let result = ''
  let copied = 0
  for (const { start, end, text } of edits) {
    result += source.slice(copied, start) + text
    copied = end
  }
  return result + source.slice(copied)
}
