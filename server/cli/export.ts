import { createReadStream, createWriteStream } from 'node:fs'
import { mkdir, mkdtemp, rm, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join, sep } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { Command, Option } from 'commander'
import { split } from '../contract/cases.js'
import { exportFormat, labelExportFormat, type ExportFormat } from '../contract/datasets.js'
import { fileNameOf, FORMATS } from '../features/datasets/index.js'
import { StartError } from '../platform/start-error.js'
import { callServer } from './client.js'
import { nameHolds } from './name-holds.js'

interface Options {
  format: ExportFormat
  output?: string
  labels?: boolean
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

async function exportLabels({ format, output }: Options): Promise<void> {
  if (!labelExportFormat.safeParse(format).success) {
    throw new StartError(`Labels export as jsonl or csv, not ${format}.`)
  }
  const folder = await folderNamed(output)
  const file = folder ? join(folder, fileNameOf('labels', FORMATS[format])) : output
  await download(`/api/v1/labels/export?format=${format}`, file)
}

async function exportDataset(name: string, { format, output, ...selection }: Options) {
  const filters = Object.entries(selection).map(([key, value]) => [key, String(value)])
  const pathOf = (part: ExportFormat) => {
    const query = new URLSearchParams([['format', part], ...(part === format ? filters : [])])
    return `/api/v1/datasets/${encodeURIComponent(name)}/export?${query}`
  }
  const folder = await folderNamed(output)
  const fileOf = (part: ExportFormat) =>
    folder ? join(folder, fileNameOf(name, FORMATS[part])) : output

  await download(pathOf(format), fileOf(format))
  if (output && format === 'promptfoo') {
    const grader = fileNameOf(name, FORMATS['promptfoo-grader'])
    await download(pathOf('promptfoo-grader'), join(folder ?? dirname(output), grader))
  }
  if (folder && format === 'promptfoo') {
    await download(pathOf('promptfoo-prompt'), fileOf('promptfoo-prompt'))
    const config = join(folder, 'promptfooconfig.yaml')
    // By the second export it names the user's own provider.
    if (await stat(config).catch(() => null)) {
      console.error(`Kept ${config}. The tests are in ${fileOf(format)}.`)
    } else {
      await download(pathOf('promptfoo-config'), config)
    }
  }
  if (!selection.version) await nameHolds(name)
  const { drops } = FORMATS[format]
  if (drops.length > 0) console.error(`${format} leaves out: ${drops.join('; ')}.`)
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

async function download(path: string, file: string | undefined): Promise<void> {
  const { body } = await callServer('GET', path)
  if (!body) throw new StartError('The server sent no file.')
  await (file ? saveWhole(body, file) : pipeline(body, process.stdout)).catch(explainFailure)
  if (file) console.error(`Wrote ${file}`)
}

function explainFailure(error: NodeJS.ErrnoException): void {
  // A reader such as `head` closes the pipe when it has had enough.
  if (error.code !== 'EPIPE') throw new StartError(`The export failed: ${error.message}`)
}

/** A download that breaks off must not replace the last good export with half of a new one. */
async function saveWhole(body: AsyncIterable<Uint8Array>, file: string): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'tellback-export-'))
  const download = join(folder, 'download')
  try {
    await pipeline(body, createWriteStream(download))
    await pipeline(createReadStream(download), createWriteStream(file))
  } finally {
    await rm(folder, { recursive: true })
  }
}
