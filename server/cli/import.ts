import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { Readable } from 'node:stream'
import { Presets, SingleBar } from 'cli-progress'
import { Command, InvalidArgumentError, Option } from 'commander'
import { importReply, type ImportBatch } from '../contract/import.js'
import {
  FileError,
  importFile,
  MEANINGS,
  plainName,
  type ColumnChoices,
  type ImportResult,
  type Source,
} from '../features/traces/import/file/index.js'
import { StartError } from '../platform/start-error.js'
import { callServer } from './client.js'
import { importCaseFile } from './import-cases.js'

const LOCAL_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone
const HINTS: Partial<Record<FileError['code'], string>> = {
  encoding: ', such as --encoding gbk or windows-1252.',
  columns: ' Say what they mean, as in --column "Asked=question".',
}

interface Flags extends Pick<ImportBatch, 'dateOrder' | 'timeZone'> {
  encoding: string
  segment?: string[]
  column?: ColumnChoices
  preview?: boolean
  dataset?: string
}

export const importCommand = new Command('import')
  .description("Import conversations, questions and answers, or another product's export")
  .argument('<file>', 'JSONL, JSON, CSV or xlsx')
  .option('--dataset <name>', 'read the file as JSONL cases, into this dataset')
  .option('--preview', 'show how the first rows are read, and store nothing')
  .option('--encoding <name>', 'such as gbk, big5 or utf-16le', knownEncoding, 'utf-8')
  .addOption(
    new Option('--date-order <order>', 'for dates like 01/02/2026').choices(['dmy', 'mdy']),
  )
  .option('--time-zone <zone>', 'for times that name none', LOCAL_ZONE)
  .option(
    '--segment <column>',
    'keep a further column as a segment; may be repeated',
    (column, earlier?: string[]) => [...(earlier ?? []), column],
  )
  .option(
    '--column <header=meaning>',
    `say what a column means; may be repeated. Meanings: ${MEANINGS.join(', ')}, ignore`,
    withColumn,
  )
  .action(runImport)

function withColumn(given: string, earlier?: ColumnChoices): ColumnChoices {
  const [, header, word = ''] = /^(.+)=([^=]*)$/s.exec(given) ?? []
  const meaning = MEANINGS.find((one) => plainName(one) === plainName(word))
  if (header && (meaning || word === 'ignore')) return { ...earlier, [header]: meaning ?? null }
  const meanings = `${MEANINGS.join(', ')} or ignore`
  throw new InvalidArgumentError(`Write it as "Asked=question". A meaning is ${meanings}.`)
}

function knownEncoding(name: string): string {
  try {
    return new TextDecoder(name).encoding
  } catch {
    throw new InvalidArgumentError('Use a name such as utf-8, gbk, big5 or utf-16le.')
  }
}

async function openSource(path: string): Promise<Source> {
  const found = await stat(path).catch((error: Error) => {
    throw new StartError(`Cannot read ${path}: ${error.message}`)
  })
  if (!found.isFile()) throw new StartError(`Cannot read ${path}: it is not a regular file.`)
  const stream = () => Readable.toWeb(createReadStream(path), { strategy: { highWaterMark: 1 } })
  return { name: path, size: found.size, stream: stream as Source['stream'] }
}

async function send(batch: ImportBatch) {
  const response = await callServer('POST', '/api/v1/imports', batch)
  return importReply.parse(await response.json())
}

async function runImport(path: string, flags: Flags): Promise<void> {
  const { segment = [], preview = false } = flags
  const segments = Object.fromEntries(segment.map((name) => [name, 'segment' as const]))
  const columns = { ...segments, ...flags.column }
  const source = await openSource(path)
  if (flags.dataset !== undefined) {
    console.log(await importCaseFile(source, flags.dataset, flags))
    return
  }
  const bar = new SingleBar({ format: '{bar} {percentage}%' }, Presets.shades_classic)
  if (!preview) bar.start(1, 0)
  const onProgress = (share: number) => bar.update(share)
  const result = await importFile(source, { ...flags, columns, preview, send, onProgress })
    .catch((error: unknown) => {
      if (!(error instanceof FileError)) throw error
      const hint = HINTS[error.code] ?? ''
      throw new StartError(printable(`Nothing was imported. ${error.message}${hint}`))
    })
    .finally(() => bar.stop())

  if (preview) printPreview(result)
  printSummary(result, flags)
  for (const one of result.warnings) console.error(printable(`${placeOf(one)}: ${one.warning}`))
  if (result.faultCount === 0) return
  for (const one of result.faults) console.error(printable(`${placeOf(one)}: ${one.reason}`))
  console.error(`Rows left out: ${result.leftOut}.`)
  process.exitCode = 1
}

function placeOf({ line, sheet }: { line: number; sheet?: string }): string {
  return sheet ? `${sheet}, line ${line}` : `Line ${line}`
}

/** A file's text must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ')
}

function printPreview({ layout, product, columns, samples }: ImportResult): void {
  if (layout) console.log(`Read as: ${product ?? layout.replace('_', ' ')}`)
  for (const { header, readAs } of columns) {
    if (header) console.log(printable(`  ${header} -> ${readAs ?? 'not imported'}`))
  }
  for (const { id, time, thumbs, question, answer } of samples) {
    console.log(
      `\n${printable([id, time, thumbs && `thumbs ${thumbs}`].filter(Boolean).join('  '))}`,
    )
    console.log(printable(`  Q: ${question ?? ''}`))
    console.log(printable(`  A: ${answer ?? ''}`))
  }
  console.log()
}

function printSummary(result: ImportResult, { preview, timeZone }: Flags): void {
  const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`
  const { traces, votes, scores } = result
  const counts = `${counted(traces, 'trace')}, ${counted(votes, 'vote')} and ${counted(scores, 'score')}`
  console.log(
    preview ? `Nothing was stored. The first rows hold ${counts}.` : `Imported ${counts}.`,
  )
  const { added, unchanged, changed, leftOut, removed } = result
  const fresh = preview ? 'new' : 'added'
  console.log(
    `${added} ${fresh}, ${unchanged} already there, ${changed} changed, ${leftOut} left out.`,
  )
  if (removed > 0)
    console.log(`Removed ${counted(removed, 'trace')} of this file's earlier reading.`)
  const unread = result.columns.flatMap(({ header, readAs }) => (header && !readAs ? header : []))
  if (unread.length > 0) console.log(printable(`Columns not read: ${unread.join(', ')}.`))
  if (result.usedTimeZone) {
    console.log(`Times with no zone were read in ${timeZone}. Choose another with --time-zone.`)
  }
  if (result.thumbsScale === 'rating') {
    console.log('The thumbs column holds ratings, which were read as scores.')
  }
}
