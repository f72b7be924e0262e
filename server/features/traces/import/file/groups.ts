import type { ImportFault, ImportGroup } from '../../../../contract/import.js'
import type { Read, ReadRow } from './read-rows.js'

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
      yield { line: read.line, reason: read.reason }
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
      if (group) yield group
    }
  }
  yield* open.values()
}

/** Tells a row that is merely repeated from another row that has its id. */
function idChecker() {
  const seen = new Map<string, { line: number; checksum: number }>()
  return ({ layout, row: { line, cells } }: ReadRow): 'new' | 'repeated' | ImportFault => {
    const id = layout === 'conversations' ? (cells.id ?? cells.conversation) : cells.id
    if (!id) return 'new'
    const isLocal = layout === 'messages' || layout === 'langfuse_observations'
    const key = JSON.stringify([isLocal && (cells.traceId ?? cells.conversation), id, cells.voter])
    const checksum = checksumOf(JSON.stringify(cells))
    const first = seen.get(key)
    if (!first) {
      seen.set(key, { line, checksum })
      return 'new'
    }
    if (first.checksum === checksum) return 'repeated'
    return {
      line,
      reason: `the id ${id.slice(0, 80)} is used by another row, on line ${first.line}`,
    }
  }
}

// FNV-1a, since a page that is served without TLS has no Web Crypto.
function checksumOf(text: string): number {
  let sum = 0x811c9dc5
  for (let at = 0; at < text.length; at += 1) sum = Math.imul(sum ^ text.charCodeAt(at), 0x1000193)
  return sum
}
