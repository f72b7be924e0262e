import { isInteger, isSafeNumber, parse } from 'lossless-json'
import type { AddedCases } from '../../../server/contract/datasets.js'
import { api, messageOf } from '../../platform/api.js'
import { datasetPath } from './addresses.js'
import { caseStrings } from './case-strings.js'

const MOST_CASES = 500
/** A character takes up to three bytes, and a request may hold a mebibyte. */
const MOST_CHARACTERS = 300_000

interface Batch {
  firstLine: number
  characters: number
  cases: object[]
}

async function linesOf(file: File): Promise<string[]> {
  const bytes = await file.arrayBuffer()
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).split('\n')
  } catch {
    throw new Error(caseStrings.notUtf8)
  }
}

/** An id too long for a number is kept as text, with every digit. */
const numberOrId = (digits: string) =>
  isInteger(digits) && !isSafeNumber(digits) ? digits : Number(digits)

function parseLine(line: string, number: number): object {
  try {
    if (line.trimStart().startsWith('{')) return parse(line, null, numberOrId) as object
  } catch (cause) {
    throw new Error(caseStrings.notJson(number), { cause })
  }
  throw new Error(caseStrings.notJson(number))
}

function batchesOf(lines: string[]): Batch[] {
  const batches: Batch[] = []
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue
    let batch = batches.at(-1)
    if (
      !batch ||
      batch.cases.length === MOST_CASES ||
      batch.characters + line.length > MOST_CHARACTERS
    ) {
      batch = { firstLine: index + 1, characters: 0, cases: [] }
      batches.push(batch)
    }
    batch.cases.push(parseLine(line, index + 1))
    batch.characters += line.length
  }
  return batches
}

export function sumOf(replies: AddedCases[]): AddedCases {
  const sum = (count: keyof AddedCases) =>
    replies.reduce((total, reply) => total + (reply[count] ?? 0), 0)
  return {
    added: sum('added'),
    refreshed: sum('refreshed'),
    unchanged: sum('unchanged'),
    onHold: sum('onHold'),
  }
}

/** Every line is parsed before any is sent. */
export async function importCases(name: string, file: File): Promise<AddedCases> {
  const batches = batchesOf(await linesOf(file))
  if (batches.length === 0) throw new Error(caseStrings.emptyFile)
  const replies: AddedCases[] = []
  let sent = 0
  for (const { firstLine, cases } of batches) {
    try {
      replies.push(await api.post(`${datasetPath(name)}/cases/import`, { cases }))
      sent += cases.length
    } catch (cause) {
      const refusal = caseStrings.refused(firstLine, messageOf(cause))
      throw new Error(sent ? `${refusal} ${caseStrings.importedBefore(sent)}` : refusal, { cause })
    }
  }
  return sumOf(replies)
}
