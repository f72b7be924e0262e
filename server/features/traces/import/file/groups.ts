import {
  UNIQUE_ID_LENGTH,
  type ImportFault,
  type ImportGroup,
} from '../../../../contract/import.js'
import type { Read, ReadRow } from './read-rows.js'
import { splitSessions } from './sessions.js'

type Rows = AsyncIterable<Read>

export function groupKey({ layout, row: { cells } }: ReadRow): string | undefined {
  if (layout === 'langfuse_observations') return cells.traceId && `${layout} ${cells.traceId}`
  if (layout !== 'messages' && layout !== 'questions') return undefined
  return cells.conversation && `${layout} ${cells.conversation}`
}

/** A conversation's rows may lie anywhere in a file. They are held only until its last one. */
export async function* gather(
  rows: Rows,
  groupSizes: Map<string, number>,
): AsyncGenerator<ImportGroup | ImportFault | 'repeated'> {
  const open = new Map<string, ImportGroup>()
  const checkId = idChecker()
  for await (const read of rows) {
    if ('warning' in read) continue
    if ('reason' in read) {
      const { line, sheet, reason, rows: count } = read
      yield { line, sheet, reason, rows: count }
      continue
    }
    const key = groupKey(read) ?? ''
    let group = open.get(key)
    const repeat = checkId(read)
    if (repeat === 'new') {
      if (group) group.rows.push(read.row)
      else group = { layout: read.layout, rows: [read.row] }
    } else yield repeat

    const left = (groupSizes.get(key) ?? 1) - 1
    if (left > 0) {
      groupSizes.set(key, left)
      if (group) open.set(key, group)
    } else {
      groupSizes.delete(key)
      open.delete(key)
      if (group) yield* splitSessions(group)
    }
  }
  yield* [...open.values()].flatMap(splitSessions)
}

/** Tells a row that is merely repeated from another row that has its id. */
function idChecker() {
  const seen = new Map<string, { line: number; checksum: number }>()
  return ({ layout, row }: ReadRow): 'new' | 'repeated' | ImportFault => {
    const { line, sheet, cells, segments, scores } = row
    const id = layout === 'conversations' ? (cells.id ?? cells.conversation) : cells.id
    if (!id) return 'new'
    const checksum = checksumOf(JSON.stringify([cells, segments, scores]))
    const isLocal = layout === 'messages' || layout === 'langfuse_observations'
    // Row numbers start again in each sheet, and in each export that was pasted below another.
    const isNumber = id.length < UNIQUE_ID_LENGTH && !layout.startsWith('langfuse') && !cells.voter
    const owner = cells.id ? checksum : cells.user
    const scope = [isLocal && (cells.traceId ?? cells.conversation), isNumber && owner]
    const key = JSON.stringify([...scope, id, cells.voter])
    const first = seen.get(key)
    if (!first) {
      seen.set(key, { line, checksum })
      return 'new'
    }
    if (first.checksum === checksum) return 'repeated'
    const reason = `the id ${id.slice(0, 80)} is used by another row, on line ${first.line}`
    return { line, sheet, reason }
  }
}

// FNV-1a, since a page that is served without TLS has no Web Crypto.
function checksumOf(text: string): number {
  let sum = 0x811c9dc5
  for (let at = 0; at < text.length; at += 1) sum = Math.imul(sum ^ text.charCodeAt(at), 0x1000193)
  return sum
}
