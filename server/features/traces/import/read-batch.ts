import { hash } from 'node:crypto'
import {
  importBatch,
  type ImportBatch,
  type ImportFault,
  type ImportGroup,
} from '../../../contract/import.js'
import { bodyChecker } from '../../../platform/http/checked-body.js'
import { parseJsonBody } from '../../../platform/http/json-body.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import type { Secrets } from '../../../platform/secrets.js'
import { threaded } from '../../../platform/threads/threads.js'
import type { Screen } from '../screen.js'
import { entryMaker, type Read } from './entries.js'
import { readChat, type Imported, type Reading } from './read-chat.js'
import { readLangfuseScore, readLangfuseTrace } from './read-langfuse.js'
import { RowFault } from './row-fault.js'
import { timeReader } from './times.js'

const LONGEST_TIME = 80

const READERS = {
  conversations: readChat,
  messages: readChat,
  questions: readChat,
  langfuse_traces: readLangfuseTrace,
  langfuse_observations: readLangfuseTrace,
  langfuse_scores: readLangfuseScore,
}

const checkBatch = bodyChecker(importBatch)

/** JSON inside a cell has not been through the body's checks of nesting, NUL and surrogates. */
function storable(imported: Imported): Imported {
  const copy = parseJsonBody(Buffer.from(JSON.stringify(imported))) as Imported
  for (const turn of copy.draft?.turns ?? []) turn.startedAt &&= new Date(turn.startedAt)
  return copy
}

function readGroup(group: ImportGroup, reading: Reading): Read | ImportFault {
  const { layout, rows } = group
  const writtenTimes = new Map<number, string>()
  const read: Reading['times']['read'] = (row, cell = row.cells.time, ...more) => {
    const time = reading.times.read(row, cell, ...more)
    if (time && cell) writtenTimes.set(+time, cell.slice(0, LONGEST_TIME))
    return time
  }
  try {
    const imported = READERS[layout](group, { ...reading, times: { ...reading.times, read } })
    return { ...storable(imported), group, writtenTimes }
  } catch (error) {
    const isTooDeep = error instanceof RangeError || error instanceof HttpProblem
    if (isTooDeep) return faultOf(group, 'is nested too deeply')
    if (!(error instanceof RowFault)) throw error
    const others =
      rows.length > 1 ? `. The ${rows.length} rows of its conversation are left out` : ''
    return { ...faultOf(group, error.message + others), line: error.line, sheet: error.sheet }
  }
}

export function faultOf({ rows }: ImportGroup, reason: string): ImportFault {
  const { line, sheet } = rows[0]
  return { line, sheet, reason, ...(rows.length > 1 && { rows: rows.length }) }
}

/** A batch that names no file is an import by itself. */
function fileOf({ file, groups }: ImportBatch) {
  return file ?? { name: 'API', checksum: hash('sha256', JSON.stringify(groups)) }
}

/** From a request's bytes to masked entries, and the rows that could not be read. */
export function readBatch(secrets: Secrets, screen: Screen, projectId: number, bytes: Uint8Array) {
  const { body: batch, unknownFields } = checkBatch(bytes)
  const reading = { times: timeReader(batch), thumbsScale: batch.thumbsScale }
  const outcomes = batch.groups.map((group) => readGroup(group, reading))
  const reads = outcomes.filter((outcome) => 'group' in outcome)
  return {
    file: fileOf(batch),
    preview: batch.preview,
    /** Not masked. */
    previewed: batch.preview ? reads : [],
    entries: reads.map(entryMaker(secrets, projectId, screen)),
    faults: outcomes.filter((outcome) => 'reason' in outcome),
    usedTimeZone: reading.times.usedTimeZone,
    unknownFields,
  }
}

export const readBatchAside = threaded(import.meta.url, readBatch)
