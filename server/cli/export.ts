import { mkdir, stat } from 'node:fs/promises'
import { basename, dirname, join, parse, sep } from 'node:path'
import { Command, Option } from 'commander'
import { split } from '../contract/cases.js'
import {
  exportFormat,
  exportPreview,
  labelExportFormat,
  labelExportPreview,
  type ExportFormat,
} from '../contract/datasets.js'
import { describeLeftOut, fileNameOf, FORMATS } from '../features/datasets/index.js'
import { StartError } from '../platform/start-error.js'
import { callServer } from './client.js'
import { nameHolds } from './name-holds.js'
import { downloadAll, explainFailure, isStream, type Download } from './save-downloads.js'

const MOST_ATTEMPTS = 3

interface Options {
  format: ExportFormat
  output?: string
  labels?: boolean
  allowEmpty?: boolean
  version?: string
  since?: string
  split?: string
}

export const exportCommand = new Command('export')
  .description("Download a dataset's cases, or the labels, from a running server")
  .argument('[dataset]', "the dataset's name")
  .addOption(
    new Option('--format <format>', 'the file format')
      .choices(exportFormat.options)
      .default('jsonl'),
  )
  .option('--output <path>', 'write to this file, or into this folder/, instead of standard output')
  .option('--version <number>', 'a frozen version instead of the working set')
  .option('--since <number>', 'only cases that are new or changed since this version')
  .option('--allow-empty', 'write the file even if it holds nothing')
  .addOption(new Option('--split <split>', 'only this split').choices(split.options))
  .addOption(
    new Option('--labels', 'the settled labels, as jsonl or csv').conflicts([
      'version',
      'since',
      'split',
    ]),
  )
  .action(async (dataset: string | undefined, options: Options) => {
    if (Boolean(dataset) === Boolean(options.labels)) {
      throw new StartError("Give either a dataset's name or --labels.")
    }
    await (dataset ? exportDataset(dataset, options) : exportLabels(options))
  })

function queryOf(values: object): URLSearchParams {
  const given = Object.entries(values).filter(([, value]) => value !== undefined)
  return new URLSearchParams(given.map(([key, value]): [string, string] => [key, String(value)]))
}

const getJson = async (path: string) => (await callServer('GET', path)).json()

function announce(count: number, noun: string, leftOut: string, allowEmpty?: boolean): void {
  if (count === 0 && !allowEmpty) {
    throw new StartError(
      `There are no ${noun}s to export, so nothing was written.${leftOut} Pass --allow-empty for an empty file.`,
    )
  }
  console.error(`Exporting ${count} ${noun}${count === 1 ? '' : 's'}.${leftOut}`)
}

async function exportLabels({ format, output, allowEmpty }: Options): Promise<void> {
  if (!labelExportFormat.safeParse(format).success) {
    throw new StartError(`Labels export as jsonl or csv, not ${format}.`)
  }
  const { labels, leftOut } = labelExportPreview.parse(
    await getJson('/api/v1/labels/export/preview'),
  )
  announce(labels, 'settled label', describeLeftOut(leftOut), allowEmpty)
  const folder = await folderNamed(output)
  const file = folder ? join(folder, fileNameOf('labels', FORMATS[format])) : output
  await downloadAll([{ path: `/api/v1/labels/export?${queryOf({ format, allowEmpty })}`, file }])
}

async function exportDataset(name: string, { output, ...choices }: Options): Promise<void> {
  const { drops, isSetup, companions = [] } = FORMATS[choices.format]
  const address = `/api/v1/datasets/${encodeURIComponent(name)}/export`
  const preview = async () =>
    exportPreview.parse(await getJson(`${address}/preview?${queryOf(choices)}`))

  let latest = await preview()
  if (latest.leftOut.onHold > 0) await nameHolds(name)
  if (!isSetup) announce(latest.cases, 'case', describeLeftOut(latest.leftOut), choices.allowEmpty)
  const folder = await folderNamed(output)
  const file = folder ? join(folder, fileNameOf(name, FORMATS[choices.format])) : output
  const downloads: Download[] = [{ path: `${address}?${queryOf(choices)}`, file }]

  let mustMatch = false
  for (const format of companions) {
    if (!file || (await isStream(file))) {
      console.error(`Its companion, ${format}, was not written. Give --output a file or folder.`)
      continue
    }
    const beside = companionPath(file, name, format)
    if (FORMATS[format].isKept && (await stat(beside).catch(() => null))) {
      console.error(`Kept ${beside}. The tests are in ${file}.`)
      continue
    }
    const mainFile = folder ? undefined : basename(file)
    downloads.push({
      path: `${address}?${queryOf({ ...choices, format, mainFile })}`,
      file: beside,
    })
    mustMatch ||= !FORMATS[format].isSetup
  }

  async function stillMatch(): Promise<boolean> {
    const { digest } = latest
    if (mustMatch) latest = await preview()
    return latest.digest === digest
  }
  for (let attempt = 1; !(await downloadAll(downloads, stillMatch)); attempt += 1) {
    if (attempt === MOST_ATTEMPTS) {
      throw new StartError('The cases kept changing, so nothing was written. Export a version.')
    }
    announce(latest.cases, 'case', describeLeftOut(latest.leftOut), choices.allowEmpty)
  }
  if (!isSetup && latest.withReferences > 0) {
    console.error(
      `Cases that hold a reference in place of an image, audio or a file: ${latest.withReferences}.`,
    )
  }
  if (drops.length > 0) console.error(`${choices.format} leaves out: ${drops.join('; ')}.`)
}

/** Other files refer to a setup file by its name. A companion of cases is named after its file. */
function companionPath(file: string, dataset: string, format: ExportFormat): string {
  const companion = FORMATS[format]
  const name = companion.isSetup
    ? fileNameOf(dataset, companion)
    : `${parse(file).name}.companion.jsonl`
  return join(dirname(file), name)
}

/** The output as a folder, if it is one or ends like one. */
async function folderNamed(output: string | undefined): Promise<string | undefined> {
  if (!output) return undefined
  if (output.endsWith('/') || output.endsWith(sep)) {
    await mkdir(output, { recursive: true }).catch(explainFailure)
  }
  const found = await stat(output).catch(() => null)
  return found?.isDirectory() ? output : undefined
}
