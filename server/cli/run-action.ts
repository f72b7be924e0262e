import { access, constants, mkdir, stat, writeFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import * as z from 'zod'
import type { RunFile } from '../contract/runs.js'
import { promptfooOutput, runFromPromptfoo } from '../features/runs/runner/from-promptfoo.js'
import { describeIssues } from '../platform/http/problem.js'
import { StartError } from '../platform/start-error.js'
import { callServer } from './client.js'
import { readJsonFile, readRunFile } from './read-run-file.js'
import { readRunConfig } from './run-config.js'
import { runDataset } from './run-dataset.js'
import { summaryOf } from './run-summary.js'

export interface RunFlags {
  config: string
  output?: string
  name?: string
  promptVersion?: string
  upload?: boolean
  uploadOnly?: string
  fromPromptfoo?: string
  column?: number
}

/** Whether any case could be run. Failed cases are for the gate to judge. */
export async function run(flags: RunFlags): Promise<boolean> {
  if (flags.uploadOnly) {
    await upload(await readRunFile(flags.uploadOnly))
    return true
  }
  const { make, inputs, ...plan } = await planOf(flags)
  const output = flags.output ?? plan.output
  if (inputs.some((input) => input && resolve(input) === resolve(output))) {
    throw new StartError(
      `The run would overwrite ${output}, which it reads. Choose another --output.`,
    )
  }
  await requireWritable(output)

  const made = await make()
  const { name = made.name, promptVersion = made.promptVersion } = flags
  const finished = { ...made, name, promptVersion }
  await writeFile(output, `${JSON.stringify(finished, null, 2)}\n`).catch(cannotWrite(output))
  console.log([...summaryOf(finished), `Wrote ${output}`].join('\n'))
  if (flags.upload) await upload(finished)
  return finished.results.some(({ status }) => status !== 'error')
}

async function planOf({ config: path, fromPromptfoo, column }: RunFlags) {
  if (fromPromptfoo) {
    const make = () => importPromptfoo(fromPromptfoo, column)
    return { make, inputs: [fromPromptfoo], output: 'run.json' }
  }
  const config = await readRunConfig(path)
  return { make: () => runDataset(config), inputs: [path, config.cases], output: config.output }
}

async function importPromptfoo(path: string, column: number | undefined): Promise<RunFile> {
  const parsed = promptfooOutput.safeParse(await readJsonFile(path))
  if (parsed.success) return runFromPromptfoo(parsed.data, column)
  const faults = describeIssues(parsed.error)
  throw new StartError(`${path} is not what "promptfoo eval --output FILE.json" writes: ${faults}`)
}

function cannotWrite(path: string) {
  return (error: Error): never => {
    throw new StartError(`Cannot write ${path}: ${error.message}`)
  }
}

/** Before the run, which may take long and cost money. */
async function requireWritable(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true }).catch(cannotWrite(path))
  const found = await stat(path).catch(() => null)
  if (found?.isDirectory()) throw new StartError(`Cannot write ${path}: it is a folder.`)
  await access(found ? path : dirname(path), constants.W_OK).catch(cannotWrite(path))
}

async function upload(finished: RunFile): Promise<void> {
  const response = await callServer('POST', '/api/v1/runs', finished).catch((error: Error) => {
    throw new StartError(`The run was not uploaded. ${error.message} Try again with --upload-only.`)
  })
  const { url } = z.object({ url: z.string() }).parse(await response.json())
  console.log(`Uploaded to ${new URL(url, response.url).href}`)
}
