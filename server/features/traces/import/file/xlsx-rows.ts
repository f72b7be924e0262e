import { readColumns, type ColumnChoices } from './columns.js'
import { FileError, type FileRow, type Source } from './source.js'
import { findHeader, MOST_TITLE_LINES, rowReader } from './table-rows.js'

const LARGEST_WORKBOOK = 200_000_000
const TOO_LARGE = 'The workbook unpacks to over 200 MB. Save it as CSV, and import that.'

/** A workbook cannot be streamed, so it is unpacked once for all readings. */
const unpacked = new WeakMap<Source, ReturnType<typeof sheetsOf>>()

/** A spreadsheet's dates have no zone, and the library gives them as UTC. */
function textOf(value: unknown): string {
  if (!(value instanceof Date)) return String((value as string | boolean | null) ?? '')
  const seconds = Math.round(value.getTime() / 1000)
  return new Date(seconds * 1000).toISOString().slice(0, 19)
}

/**
 * Packs the workbook's XML again, uncompressed. That bounds its size, and keeps the reader from
 * starting a worker, which the console's content security policy forbids.
 */
async function inflated(source: Source): Promise<Uint8Array> {
  const { unzipSync, zipSync } = await import('fflate')
  const bytes = new Uint8Array(await new Response(source.stream()).arrayBuffer())
  let size = 0
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!/\.(?:xml|rels)$/.test(name)) return false
      size += originalSize
      if (size > LARGEST_WORKBOOK) throw new FileError('workbook', TOO_LARGE)
      return true
    },
  })
  return zipSync(parts, { level: 0 })
}

async function sheetsOf(source: Source) {
  if (source.size > LARGEST_WORKBOOK) throw new FileError('workbook', TOO_LARGE)
  const { default: readWorkbook } = await import('read-excel-file/universal')
  try {
    const bytes = (await inflated(source)).buffer as ArrayBuffer
    const sheets = await readWorkbook(bytes, { trim: false, parseNumber: (written) => written })
    return sheets.map(({ sheet, data }) => ({ sheet, rows: data.map((row) => row.map(textOf)) }))
  } catch (error) {
    if (error instanceof FileError) throw error
    const advice = 'Save it as .xlsx with no password, or as CSV.'
    throw new FileError('workbook', `The workbook cannot be opened. ${advice}`)
  }
}

/** The rows of every sheet that has the needed columns. A line is a row's number in its sheet. */
export async function* xlsxRows(source: Source, choices: ColumnChoices): AsyncGenerator<FileRow> {
  if (!unpacked.has(source)) unpacked.set(source, sheetsOf(source))
  const tables = ((await unpacked.get(source)) ?? []).flatMap(({ sheet, rows }) => {
    const lines = rows.slice(0, MOST_TITLE_LINES).map((names, at) => ({ names, line: at + 1 }))
    const header = findHeader(lines, choices)
    if (!header) return []
    return { ...header, sheet, rows, isKnown: Boolean(readColumns(header.names, choices).layout) }
  })
  const knownCount = tables.filter(({ isKnown }) => isKnown).length
  for (const [index, { sheet, rows, names, line, isKnown }] of tables.entries()) {
    if (knownCount > 0 && !isKnown) {
      yield { line, warning: `the sheet "${sheet}" lacks the needed columns, and was not read` }
      continue
    }
    const headers = names.map((name, at) => {
      const isUnnamed = !name.trim() && rows.slice(line).some((row) => row[at]?.trim())
      return isUnnamed ? `Column ${at + 1}` : name
    })
    // Each sheet numbers its rows from 1.
    const place = { nth: index, sheet: knownCount > 1 ? sheet : undefined }
    const toRow = rowReader(line, headers, choices)
    for (const [at, values] of rows.slice(line).entries()) {
      yield* toRow(line + at + 1, values).map((row) => ({ ...row, ...place }))
    }
  }
}
