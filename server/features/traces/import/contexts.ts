import type { ImportRow } from '../../../contract/import.js'
import type { Step } from '../../../contract/traces.js'
import { MOST_DOCUMENTS, readDocuments } from '../messages/documents.js'
import { textOf } from '../messages/values.js'
import { pythonAsJson } from './python-list.js'
import { RowFault } from './row-fault.js'

/** JSON, a list as pandas prints one, or else one passage. */
function itemsIn(cell: string): unknown[] {
  try {
    return [JSON.parse(pythonAsJson(cell)) ?? []].flat()
  } catch {
    return [cell]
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
