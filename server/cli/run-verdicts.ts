import { appendFile, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { jsonObjectIn } from '../features/datasets/index.js'
import type { Verdict, VerdictStore } from '../features/runs/judge/verdict-cache.js'
import { hideSecrets } from '../features/runs/runner/call-target.js'
import type { RunConfig } from './run-config.js'

const FILE_NAME = '.tellback-verdicts.jsonl'

const verdictLine = z.object({ key: z.string(), passed: z.boolean(), reason: z.string() })

/** Lines are only ever appended, each in one write, so that two runs can share the file. */
export async function openVerdictFile({ folder, secrets }: RunConfig): Promise<VerdictStore> {
  const path = join(folder, FILE_NAME)
  let hasWarned = false
  // The run is as right without the file, but the next one pays the judge again.
  function warn(error: Error): void {
    if (!hasWarned) console.error(`The judge's verdicts are not cached. ${error.message}`)
    hasWarned = true
  }

  const text = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') warn(error)
    return ''
  })
  const verdicts = new Map<string, Verdict>()
  for (const line of text.split('\n').filter(Boolean)) {
    const { data } = verdictLine.safeParse(jsonObjectIn(line))
    if (data) verdicts.set(data.key, { passed: data.passed, reason: data.reason })
  }

  return {
    get: async (key) => verdicts.get(key),
    async set(key, verdict) {
      verdicts.set(key, verdict)
      const line = JSON.stringify({ key, ...verdict, reason: hideSecrets(verdict.reason, secrets) })
      // The line break comes first, to end any line that a crash left unfinished.
      await appendFile(path, `\n${line}`).catch(warn)
    },
  }
}
