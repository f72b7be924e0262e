import { randomUUID } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { realpath, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { StartError } from '../platform/start-error.js'
import { callServer } from './client.js'

export interface Download {
  path: string
  /** With none, it goes to standard output. */
  file?: string
}

/** A device or a pipe, which can be written to but not replaced. */
export async function isStream(file: string): Promise<boolean> {
  const found = await stat(file).catch(() => null)
  return /^\/dev\/(std|fd\/)/.test(file) || (found !== null && !found.isFile())
}

/** Replaces no file until all have arrived whole and `isRight` agrees. Returns whether it did. */
export async function downloadAll(
  downloads: Download[],
  isRight = async () => true,
): Promise<boolean> {
  const staged: { file: string; draft: string; target: string }[] = []
  try {
    for (const { path, file } of downloads) {
      const { body } = await callServer('GET', path)
      if (!body) throw new StartError('The server sent no file.')
      if (!file || (await isStream(file))) {
        await pipeline(body, file ? createWriteStream(file) : process.stdout).catch(explainFailure)
        continue
      }
      const target = await realpath(file).catch(() => file)
      const draft = join(dirname(target), `.tellback-${randomUUID()}`)
      staged.push({ file, draft, target })
      const earlier = await stat(target).catch(() => null)
      await pipeline(body, createWriteStream(draft, { mode: earlier?.mode })).catch(explainFailure)
    }
    if (!(await isRight())) return false
    for (const { file, draft, target } of staged) {
      await rename(draft, target).catch(explainFailure)
      console.error(`Wrote ${file}`)
    }
    return true
  } finally {
    for (const { draft } of staged) await rm(draft, { force: true })
  }
}

export function explainFailure(error: NodeJS.ErrnoException): void {
  // A reader such as `head` closes the pipe when it has had enough.
  if (error.code !== 'EPIPE') throw new StartError(`The export failed: ${error.message}`)
}
