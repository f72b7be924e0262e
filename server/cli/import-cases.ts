import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import type * as z from 'zod'
import { importedCase } from '../contract/cases.js'
import { addedCases } from '../contract/datasets.js'
import { restoreLongIntegers } from '../contract/long-integers.js'
import { readText, type Source } from '../features/traces/import/file/index.js'
import { describeIssues } from '../platform/http/problem.js'
import { StartError } from '../platform/start-error.js'
import { callServer } from './client.js'

const BATCH_CASES = 500
const BATCH_CHARACTERS = 1_000_000

interface Batch {
  /** As written, so that the server can name the fields that it does not know. */
  cases: unknown[]
  firstLine: number
  characters: number
}

/** Reads the file twice, so that nothing is sent from one that turns out to be garbled. */
export async function importCaseFile(
  source: Source,
  dataset: string,
  { encoding, preview }: { encoding: string; preview?: boolean },
): Promise<string> {
  let count = 0
  try {
    for await (const { cases } of batchesOf(source, encoding)) count += cases.length
  } catch (error) {
    throw new StartError(`Nothing was imported. ${reasonOf(error)}`)
  }
  if (count === 0) throw new StartError('Nothing was imported. The file has no cases.')
  if (preview) return `Nothing was stored. Cases in the file: ${count}.`

  const address = `/api/v1/datasets/${encodeURIComponent(dataset)}/cases/import`
  const total = { added: 0, refreshed: 0, unchanged: 0, onHold: 0 }
  for await (const { cases, firstLine } of batchesOf(source, encoding)) {
    const response = await callServer('POST', address, { cases }).catch((error: unknown) => {
      throw new StartError(`Nothing was imported from line ${firstLine} on. ${reasonOf(error)}`)
    })
    const { added, refreshed, unchanged, onHold = 0 } = addedCases.parse(await response.json())
    total.added += added
    total.refreshed += refreshed
    total.unchanged += unchanged
    total.onHold += onHold
  }
  const holds = total.onHold > 0 ? ` On hold: ${total.onHold}.` : ''
  return `Cases added: ${total.added}, replaced: ${total.refreshed}, unchanged: ${total.unchanged}.${holds}`
}

async function* batchesOf(source: Source, encoding: string): AsyncIterable<Batch> {
  const text = Readable.from(readText(source, encoding, () => {}))
  let batch: Batch = { cases: [], firstLine: 1, characters: 0 }
  let number = 0

  for await (const line of createInterface({ input: text, crlfDelay: Infinity })) {
    number += 1
    if (line.trim() === '') continue
    const written = readLine(line, number)
    checkLine(importedCase, written, number)
    batch.cases.push(written)
    batch.characters += line.length
    if (batch.cases.length < BATCH_CASES && batch.characters < BATCH_CHARACTERS) continue
    yield batch
    batch = { cases: [], firstLine: number + 1, characters: 0 }
  }
  if (batch.cases.length > 0) yield batch
}

export function parseCaseLine<Parsed>(schema: z.ZodType<Parsed>, line: string, number: number) {
  return checkLine(schema, readLine(line, number), number)
}

function readLine(line: string, number: number): unknown {
  try {
    return restoreLongIntegers(line, JSON.parse(line))
  } catch {
    throw new StartError(`Line ${number} is not JSON. Each case takes one line.`)
  }
}

function checkLine<Parsed>(schema: z.ZodType<Parsed>, value: unknown, number: number) {
  const parsed = schema.safeParse(value)
  if (!parsed.success) throw new StartError(`Line ${number}: ${describeIssues(parsed.error)}`)
  return parsed.data
}

function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
