import type { ImportRow } from '../../../contract/import.js'
import type { Step } from '../../../contract/traces.js'
import { MOST_DOCUMENTS, readDocuments } from '../messages/documents.js'
import { textOf } from '../messages/values.js'
import { RowFault } from './row-fault.js'

const PYTHON_LIST = /^\[\s*['"].*['"]\s*\]$/s
const PYTHON_TEXT = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/gs
const ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|.)/gs
const ESCAPED: Record<string, string> = { n: '\n', t: '\t', r: '\r' }

function unescaped(_whole: string, code: string): string {
  if (code.length > 1) return String.fromCharCode(Number.parseInt(code.slice(1), 16))
  return ESCAPED[code] ?? code
}

/** JSON, a list of texts as pandas prints one, or else one passage. */
function itemsIn(cell: string): unknown[] {
  try {
    return [JSON.parse(cell) ?? []].flat()
  } catch {
    if (!PYTHON_LIST.test(cell)) return [cell]
    const quoted = [...cell.matchAll(PYTHON_TEXT)]
    return quoted.map(([, single, double]) => (single ?? double)?.replace(ESCAPE, unescaped))
  }
}

/** The retrieval that a row's `contexts` came from. */
export function retrievalOf(row: ImportRow): Step[] {
  const { contexts } = row.cells
  if (!contexts) return []
  const items = itemsIn(contexts)
  if (items.length > MOST_DOCUMENTS)
    throw new RowFault(row, `has more than ${MOST_DOCUMENTS} contexts`)
  // An object of no known shape is shown as it is.
  const documents = readDocuments(items)?.map((document, index) => ({
    ...document,
    content: document.content ?? textOf(items[index]),
  }))
  return [{ kind: 'retrieval', name: 'contexts', documents }]
}
