import * as z from 'zod'
import type { ImportRow } from '../../../contract/import.js'
import { step, type Step } from '../../../contract/traces.js'
import { checked } from './row-fault.js'

const PYTHON_LIST = /^\[\s*['"].*['"]\s*\]$/s
const PYTHON_TEXT = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/gs
const ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|.)/gs
const ESCAPED: Record<string, string> = { n: '\n', t: '\t', r: '\r' }

const texts = z.looseObject({
  content: z.string().optional(),
  text: z.string().optional(),
  page_content: z.string().optional(),
})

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

function documentOf(item: unknown) {
  if (typeof item === 'string') return { content: item }
  const fields = texts.safeParse(item).data
  const content = fields?.content ?? fields?.text ?? fields?.page_content
  return content === undefined ? { content: JSON.stringify(item) } : { ...fields, content }
}

/** The retrieval that a row's `contexts` came from. */
export function retrievalOf(row: ImportRow): Step[] {
  const { contexts } = row.cells
  if (!contexts) return []
  const documents = itemsIn(contexts).map(documentOf)
  return [checked(row, step, { kind: 'retrieval', name: 'contexts', documents })]
}
