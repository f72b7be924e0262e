import { readFile } from 'node:fs/promises'
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import * as z from 'zod'
import { caseContent, check, evalCase, MOST_CHECKS, split, type Case } from '../contract/cases.js'
import { datasetVersionList } from '../contract/dataset-versions.js'
import { MOST_RESULTS } from '../contract/runs.js'
import { datasetHashOf, hashOf } from '../features/datasets/index.js'
import { FileError, readText } from '../features/traces/import/file/index.js'
import { StartError } from '../platform/start-error.js'
import { callServer } from './client.js'
import { parseCaseLine } from './import-cases.js'
import { nameHolds } from './name-holds.js'
import type { RunConfig } from './run-config.js'

/** An exported line, or one written by hand. Its keys keep the order that a version hashes. */
const caseLine = z.strictObject({
  ...evalCase.shape,
  id: z.union([z.string().min(1).max(256), z.int().transform(String)]).optional(),
  input: caseContent.shape.input.min(1),
  checks: z.array(check.strict()).max(MOST_CHECKS).default([]),
  split: split.default('test'),
  stale: z.boolean().default(false),
  retired: z.boolean().default(false),
})

/** A file wins over the server. Beside one, `dataset` and `version` only name the run. */
export async function loadCases({ cases: file, dataset = '', version }: RunConfig) {
  if (file) {
    const bytes = await readFile(file).catch((error: Error) => {
      throw new StartError(`Cannot read ${file}. ${error.message}`)
    })
    const cases = await readCaseLines(new File([bytes], file))
    return { cases, datasetHash: datasetHashOf(cases), datasetVersion: version }
  }
  const address = `/api/v1/datasets/${encodeURIComponent(dataset)}`
  const listed = await callServer('GET', `${address}/versions`)
  const { versions } = datasetVersionList.parse(await listed.json())
  const frozen = version ? versions.find(({ number }) => number === version) : versions[0]
  if (version && !frozen) throw new StartError(`The dataset ${dataset} has no version ${version}.`)
  const selection = frozen ? `&version=${frozen.number}` : ''
  const exported = await callServer(
    'GET',
    `${address}/export?format=jsonl&allowEmpty=true${selection}`,
  )
  const lines = new File([await exported.blob()], dataset)
  // Before the lines are read, since holds may be why there are none.
  if (!frozen) await nameHolds(dataset)
  const cases = await readCaseLines(lines)
  if (frozen) {
    await nameHolds(dataset, new Set(cases.map(({ id }) => id)))
    return { cases, datasetHash: frozen.hash, datasetVersion: frozen.number }
  }
  console.error(
    `The dataset ${dataset} has no version, so this runs its working set. Freeze one to keep later runs comparable.`,
  )
  return { cases, datasetHash: datasetHashOf(cases), datasetVersion: undefined }
}

async function readCaseLines(source: File): Promise<Case[]> {
  const { name } = source
  const cases = new Map<string, Case>()
  let number = 0
  try {
    const input = Readable.from(readText(source, 'utf-8', () => {}))
    for await (const line of createInterface({ input })) {
      number += 1
      if (line.trim() === '') continue
      const one = readCase(line, number)
      if (one.retired) continue
      if (cases.has(one.id)) throw new Error(`Line ${number} repeats the case ${one.id}.`)
      cases.set(one.id, one)
      if (cases.size > MOST_RESULTS) throw new Error(`A run takes at most ${MOST_RESULTS} cases.`)
    }
  } catch (error) {
    const isEncoding = error instanceof FileError && error.code === 'encoding'
    const reason = error instanceof Error ? error.message : String(error)
    throw new StartError(`Cannot read ${name}. ${isEncoding ? 'Save it as UTF-8.' : reason}`)
  }
  if (cases.size === 0) throw new StartError(`${name} has no cases.`)
  return [...cases.values()]
}

function readCase(line: string, number: number): Case {
  const { id, ...content } = parseCaseLine(caseLine, line, number)
  return { id: id ?? hashOf(JSON.stringify(content)).slice(0, 16), ...content }
}
