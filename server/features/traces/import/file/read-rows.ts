import type { ImportFault, ImportLayout, ImportRow } from '../../../../contract/import.js'
import {
  COLUMNS_NEEDED,
  headerNamed,
  readColumns,
  rowOf,
  type Column,
  type ColumnChoices,
  type Columns,
} from './columns.js'
import { csvRows } from './csv-rows.js'
import { jsonLinesRows, jsonRows } from './json-rows.js'
import { withoutNaN } from './not-a-number.js'
import { FileError, readText, type FileRow, type Source, type Warning } from './source.js'
import { xlsxRows } from './xlsx-rows.js'

const HEAD_LENGTH = 32_000

export interface ReadOptions {
  encoding: string
  columns?: ColumnChoices
}

export interface ReadRow extends Columns {
  layout: ImportLayout
  row: ImportRow
}

/** A row whose columns make no layout comes with them, for the user to map. */
export type Read = ReadRow | (ImportFault & { columns?: Column[] }) | Warning

async function* textRows(
  name: string,
  text: AsyncGenerator<string>,
  choices: ColumnChoices,
): AsyncGenerator<FileRow> {
  let head = ''
  while (head.length < HEAD_LENGTH) {
    const piece = await text.next()
    if (piece.done) break
    head += piece.value
  }
  async function* whole() {
    yield head
    yield* text
  }
  const isLines = /\.(?:jsonl|ndjson)$/i.test(name)
  const startsAsJson = /^\s*(?:\{|\[\s*[[\]{])/.test(head)
  const spansLines = /^\s*(?:[[{]\s*\n|\[\s*\{.*\]\s*$)/.test(head)
  if (!head.trim()) return
  if (isLines && !spansLines) yield* jsonLinesRows(withoutNaN(whole()))
  else if (startsAsJson || /\.json$/i.test(name)) yield* jsonRows(withoutNaN(whole()))
  else yield* csvRows(head, text, choices)
}

/** One row of a product's export may hold a whole chat. */
function productRows(
  found: Omit<ReadRow, 'row'>,
  row: ImportRow,
  cells: Map<string, string>,
): Read[] {
  const { product, columns } = found
  if (!product) return [{ ...found, row }]
  const { line } = row
  const readable = columns.filter(({ readAs }) => readAs).map(({ header }) => header)
  const cell = (name: string) => cells.get(headerNamed(name, readable) ?? '')
  try {
    const rows = product.rowsOf(row, cell).map((one) => ({ ...found, row: one }))
    if (rows.length === 0) return [{ line, reason: `has no messages in ${product.name}'s format` }]
    const warning = product.warningOf?.(row)
    return warning ? [...rows, { line, warning }] : rows
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error
    return [{ line, reason: `is not in ${product.name}'s format: ${error.message}` }]
  }
}

/** Each row of a file of any format, with its cells named by what they mean. */
export async function* readRows(
  source: Source,
  { encoding, columns: choices = {} }: ReadOptions,
  onBytes: (count: number) => void,
): AsyncGenerator<Read> {
  if (/\.(?:xls|xlsb|ods|numbers)$/i.test(source.name)) {
    throw new FileError('workbook', 'Save this workbook as .xlsx or CSV, and import that.')
  }
  if (/\.zip$/i.test(source.name)) {
    throw new FileError('broken', 'Unpack the archive, and import a file from it.')
  }
  const text = readText(source, encoding, onBytes)
  const isWorkbook = /\.xls[xm]$/i.test(source.name)
  const rows = isWorkbook ? xlsxRows(source, choices) : textRows(source.name, text, choices)
  let last: { signature: string; found: Columns } | undefined
  try {
    for await (const read of rows) {
      if (!('cells' in read)) {
        yield read
        continue
      }
      const { line, cells, sheet, nth } = read
      const headers = [...cells.keys()]
      const signature = JSON.stringify(headers)
      if (last?.signature !== signature) last = { signature, found: readColumns(headers, choices) }
      const { layout, columns } = last.found
      const row = { ...rowOf(line, cells, columns), sheet, nth }
      if (layout) yield* productRows({ ...last.found, layout }, row, cells)
      else
        yield {
          line,
          columns,
          reason: `has the keys ${signature.slice(0, 200)}. ${COLUMNS_NEEDED}`,
        }
    }
  } finally {
    await text.return(undefined)
  }
}
