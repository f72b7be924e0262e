// This folder runs in both the command line and the console, so it uses nothing of Node's.
import type {
  ImportBatch,
  ImportFault,
  ImportGroup,
  ImportLayout,
  ImportReply,
  ImportRow,
} from '../../../../contract/import.js'
import { checksumOfFile } from './checksum.js'
import type { Column } from './columns.js'
import { gather } from './groups.js'
import { readRows, type ReadOptions } from './read-rows.js'
import { FileError, LONGEST_ROW, TOO_LONG, type Source, type Warning } from './source.js'
import { checkColumns, survey } from './survey.js'

export { FileError, type Source }
export { MEANINGS, plainName, type Column, type ColumnChoices, type Meaning } from './columns.js'
export { readText } from './source.js'

const BATCH_GROUPS = 200
const BATCH_CHARACTERS = 1_000_000
const PREVIEW_ROWS = 200
const MOST_FAULTS_LISTED = 1000
const NO_COUNTS = { traces: 0, votes: 0, scores: 0, added: 0, unchanged: 0, changed: 0, removed: 0 }

export interface ImportOptions extends ReadOptions, Pick<ImportBatch, 'dateOrder' | 'timeZone'> {
  /** Reads the first rows and stores nothing. */
  preview: boolean
  send(batch: ImportBatch): Promise<ImportReply>
  onProgress?(share: number): void
  signal?: AbortSignal
}

export interface ImportResult extends ImportReply {
  layout?: ImportLayout
  /** The product whose export it is. */
  product?: string
  columns: Column[]
  /** The order that the file's own dates show. */
  foundDateOrder?: ImportBatch['dateOrder']
  warnings: Warning[]
  warningCount: number
  thumbsScale: ImportBatch['thumbsScale']
  /** `faults` lists only the first thousand. */
  faultCount: number
  /** Rows, of which one fault may leave out several. */
  leftOut: number
}

/** Surveys the file first, so that nothing is sent from one that turns out to be garbled. */
export async function importFile(source: Source, options: ImportOptions): Promise<ImportResult> {
  const { timeZone, preview } = options
  const most = preview ? PREVIEW_ROWS : Infinity
  const { groupSizes, ...found } = await survey(rowsOf(source, options, [0, 0.2]), most)
  checkColumns(found, options.columns)
  const dateOrder = options.dateOrder ?? found.foundDateOrder

  const file = {
    name: source.name.replace(/.*[/\\]/, '').slice(0, 256),
    checksum: await checksumOfFile(source, options.signal),
  }
  const counts = { ...NO_COUNTS, faultCount: 0, leftOut: 0, usedTimeZone: false, importId: null }
  const result: ImportResult = { ...found, ...counts, faults: [], samples: [] }
  let groups: ImportGroup[] = []
  let characters = 0
  async function send() {
    if (groups.length === 0) return
    const { thumbsScale } = found
    addReply(
      result,
      await options.send({ file, groups, dateOrder, timeZone, thumbsScale, preview }),
    )
    groups = []
    characters = 0
  }

  for await (const group of gather(rowsOf(source, options, [0.2, 1], most), groupSizes)) {
    if (group === 'repeated') {
      result.unchanged += 1
      continue
    }
    if ('reason' in group) {
      addFault(result, group)
      continue
    }
    const { length } = JSON.stringify(group)
    if (length > LONGEST_ROW) {
      const { rows } = group
      addFault(result, {
        line: rows[0].line,
        sheet: rows[0].sheet,
        reason: `its conversation ${TOO_LONG}`,
        rows: rows.length,
      })
      continue
    }
    groups.push(group)
    characters += length
    if (groups.length >= BATCH_GROUPS || characters >= BATCH_CHARACTERS) await send()
  }
  await send()
  if (!found.layout && result.faultCount === 0) {
    throw new FileError('empty', 'The file has no rows.')
  }
  result.faults.sort((one, other) => one.line - other.line)
  return result
}

async function* rowsOf(
  source: Source,
  options: ImportOptions,
  [from, to]: [number, number],
  most = Infinity,
) {
  let bytes = 0
  let count = 0
  const rows = readRows(source, options, (read) => {
    options.signal?.throwIfAborted()
    bytes += read
    options.onProgress?.(from + ((to - from) * bytes) / (source.size || 1))
  })
  let last: ImportRow | undefined
  for await (const row of rows) {
    if ('row' in row) {
      const next = last?.line === row.row.line ? (last.nth ?? 0) + 1 : 0
      row.row.nth = Math.max(next, row.row.nth ?? 0)
      last = row.row
    }
    yield row
    count += 1
    if (count === most) return
  }
}

function addReply(result: ImportResult, reply: ImportReply): void {
  for (const name of Object.keys(NO_COUNTS) as (keyof typeof NO_COUNTS)[])
    result[name] += reply[name]
  result.importId ??= reply.importId
  result.usedTimeZone ||= reply.usedTimeZone
  if (result.samples.length === 0) result.samples = reply.samples
  for (const fault of reply.faults) addFault(result, fault)
}

function addFault(result: ImportResult, fault: ImportFault): void {
  result.faultCount += 1
  result.leftOut += fault.rows ?? 1
  if (result.faults.length < MOST_FAULTS_LISTED) result.faults.push(fault)
}
