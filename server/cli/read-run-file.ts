import { readFile } from 'node:fs/promises'
import { runFile, type RunFile } from '../contract/runs.js'
import { describeIssues } from '../platform/http/problem.js'
import { StartError } from '../platform/start-error.js'

export function readJsonFile(path: string): Promise<unknown> {
  return readFile(path)
    .then((bytes): unknown => JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes)))
    .catch((error: Error) => {
      throw new StartError(`Cannot read ${path} as JSON in UTF-8: ${error.message}`)
    })
}

export async function readRunFile(path: string): Promise<RunFile> {
  const parsed = runFile.safeParse(await readJsonFile(path))
  if (parsed.success) return parsed.data
  throw new StartError(`${path} is not a run file: ${describeIssues(parsed.error)}`)
}
