import { parse } from 'csv-parse/browser/esm'
import type { ColumnChoices } from './columns.js'
import { countLineEnds, LONGEST_ROW, splitLines, type FileRow } from './source.js'
import { findHeader, MOST_TITLE_LINES, rowReader } from './table-rows.js'

const DELIMITERS = [',', ';', '\t', '|']

/** Where the table starts, and its delimiter. */
function findStart(head: string, choices: ColumnChoices) {
  const lines = splitLines(head).slice(0, MOST_TITLE_LINES)
  const readings = lines.flatMap((text, index) => {
    const at = lines.slice(0, index).join('').length
    const used = DELIMITERS.filter((delimiter) => text.includes(delimiter))
    return (used.length > 0 ? used : [',']).map((delimiter) => {
      // A delimiter inside quotes separates nothing.
      const bare = text.replace(/"[^"]*"/g, (quoted) => quoted.replaceAll(delimiter, ' '))
      return { delimiter, line: index + 1, at, names: bare.split(delimiter) }
    })
  })
  return findHeader(readings, choices) ?? { delimiter: ',', line: 1, at: 0 }
}

/** A quote that is never closed takes in the rows below it, up to another cell's quote. */
function runsOn(value: string, raw: string): boolean {
  if (!value.startsWith('"') || !value.includes('\n')) return false
  return !raw.includes(`"${value.replaceAll('"', '""')}"`)
}

function strayQuote(line: number, values: string[]): FileRow {
  const rows = 1 + countLineEnds(values.join(''))
  const lost = `lines ${line} to ${line + rows - 1} are left out`
  return { line, rows, reason: `has a stray quote, so ${lost}. Close it, or write it twice` }
}

export async function* csvRows(
  head: string,
  rest: AsyncIterable<string>,
  choices: ColumnChoices,
): AsyncGenerator<FileRow> {
  const start = findStart(head, choices)
  const records: { line: number; values: string[]; runsOn: boolean }[] = []
  let line = start.line
  const parser = parse({
    delimiter: start.delimiter,
    record_delimiter: '\n',
    relax_quotes: true,
    relax_column_count: true,
    ltrim: true,
    max_record_size: LONGEST_ROW,
    raw: true,
    on_record(read: unknown) {
      const { record: values, raw } = read as { record: string[]; raw: string }
      records.push({ line, values, runsOn: values.some((value) => runsOn(value, raw)) })
      line += 1 + countLineEnds(values.join(''))
      return null
    },
  })
  let settle: (error?: Error | null) => void = () => {}
  parser.on('error', (error: Error) => settle(error))
  const feed = (text?: string) =>
    new Promise<Error | null | undefined>((resolve) => {
      settle = resolve
      if (text === undefined) parser.on('end', resolve).resume().end()
      else parser.write(text, resolve)
    })

  let toRow: ReturnType<typeof rowReader> | undefined
  for await (const text of pieces(head.slice(start.at), rest)) {
    const error = await feed(text)
    for (const record of records.splice(0)) {
      if (toRow && record.runsOn) yield strayQuote(record.line, record.values)
      else if (toRow) yield* toRow(record.line, record.values)
      else toRow = rowReader(record.line, record.values, choices)
    }
    if (error) {
      yield { line, reason: 'has an unclosed quote or is over 8 MB, so reading stopped here' }
      return
    }
  }
}

async function* pieces(head: string, rest: AsyncIterable<string>) {
  yield head
  yield* rest
  yield undefined
}
