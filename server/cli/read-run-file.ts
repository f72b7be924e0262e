import { readFile } from 'node:fs/promises'
import { runFile, type RunFile } from '../contract/runs.js'
import { describeIssues } from '../platform/http/problem.js'
import { StartError } from '../platform/start-error.js'

export async function readRunFile(path: string): Promise<RunFile> {
  const json = await readFile(path)
    .then((bytes): unknown => JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes)))
    .catch((error: Error) => {
      throw new StartError(`Cannot read ${path} as JSON in UTF-8: ${error.message}`)
    })
  const parsed = runFile.safeParse(json)
  if (parsed.success) return parsed.data
  throw new StartError(`${path} is not a run file: ${describeIssues(parsed.error)}`)
}
