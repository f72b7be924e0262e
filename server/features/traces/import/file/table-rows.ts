import { readColumns, type ColumnChoices } from './columns.js'
import { FileError, type FileRow } from './source.js'

export const MOST_TITLE_LINES = 30

/**
 * Of the ways to read a table's first lines, the first with columns that mean something. Failing
 * that the widest, whose columns the user can then map.
 */
export function findHeader<Line extends { names: string[] }>(
  lines: Line[],
  choices: ColumnChoices,
): Line | undefined {
  const widthOf = ({ names }: Line) => names.filter((name) => name.trim()).length
  const known = lines.find(({ names }) => readColumns(names, choices).layout)
  return known ?? lines.toSorted((one, other) => widthOf(other) - widthOf(one))[0]
}

/** Gives a function that names a line's cells by the header. */
export function rowReader(headerLine: number, names: string[], choices: ColumnChoices) {
  const headers = names.map((name) => name.trim())
  const known = readColumns(headers, choices)
  const twice = known.columns.find(
    ({ header, readAs }, index) => readAs && headers.indexOf(header) !== index,
  )
  if (twice) throw new FileError('broken', `two columns are named ${twice.header}`, headerLine)
  const fewest = 1 + Math.max(...known.needed.map((name) => headers.indexOf(name)))
  const most = 1 + headers.findLastIndex(Boolean)

  return (line: number, values: string[]): FileRow[] => {
    const filled = 1 + values.findLastIndex((value) => value.trim())
    const repeatsHeader = headers.every((header, index) => header === values[index]?.trim())
    if (filled === 0 || repeatsHeader) return []
    if (filled > most || values.length < fewest) {
      const counts = `has ${values.length} cells and the header has ${most}`
      return [{ line, reason: `${counts}. Put quotes around text that holds the separator` }]
    }
    const cells = headers.map((header, index) => {
      const value = values[index] ?? ''
      return [header || (value.trim() && `Column ${index + 1}`), value] as const
    })
    return [{ line, cells: new Map(cells) }]
  }
}
