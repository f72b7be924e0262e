import { hash } from 'node:crypto'
import type { Event } from '../../../contract/events.js'
import type {
  ImportBatch,
  ImportFault,
  ImportGroup,
  ImportReply,
  ImportSample,
} from '../../../contract/import.js'
import { actorOf } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Sql } from '../../../platform/database/types.js'
import { parseJsonBody } from '../../../platform/http/json-body.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import type { ProjectCaller } from '../../../platform/http/route.js'
import { liftFiles } from '../attachments/lift.js'
import { traceKeyOf } from '../keys.js'
import { deleteScores, writeScores } from '../scores.js'
import type { Screen, ScreenFor } from '../screen.js'
import { traceWriter } from '../store-traces.js'
import { entryMaker, type Read } from './entries.js'
import { lockImports, releaseRows, type DropTraces } from './imports.js'
import { placeEntries } from './place-entries.js'
import { planChanges } from './plan-changes.js'
import { readChat, type Imported, type Reading } from './read-chat.js'
import { readLangfuseScore, readLangfuseTrace } from './read-langfuse.js'
import { RowFault } from './row-fault.js'
import { timeReader } from './times.js'

const SAMPLES = 5
const SAMPLE_LENGTH = 200
const LONGEST_TIME = 80

const READERS = {
  conversations: readChat,
  messages: readChat,
  questions: readChat,
  langfuse_traces: readLangfuseTrace,
  langfuse_observations: readLangfuseTrace,
  langfuse_scores: readLangfuseScore,
}

interface StoredVote {
  index: number
  traceKey: string
  event: Event
  verified: boolean
}

export interface ImportStores {
  screenFor: ScreenFor
  writeEvents(
    sql: Sql,
    sender: { projectId: number },
    events: StoredVote[],
    screen: Screen,
  ): Promise<void>
  dropTraces: DropTraces
}

const OPEN_IMPORT = `
  INSERT INTO "Import" ("projectId", checksum, name, actor, "importedAt") VALUES ($1, $2, $3, $4, $5)
  ON CONFLICT ("projectId", checksum) DO UPDATE
    SET name = EXCLUDED.name, actor = EXCLUDED.actor, "importedAt" = EXCLUDED."importedAt", removed = false
  RETURNING id`
const FIND_IMPORT = 'SELECT id FROM "Import" WHERE "projectId" = $1 AND checksum = $2'
const RECORD_ROWS = `
  INSERT INTO "ImportedRow"
  SELECT DISTINCT ON ("traceKey", "scoreId") * FROM jsonb_populate_recordset(NULL::"ImportedRow", $1::jsonb)
  ON CONFLICT ("importId", "traceKey", "scoreId") DO UPDATE
    SET place = EXCLUDED.place, name = EXCLUDED.name, "answerDigest" = EXCLUDED."answerDigest",
        "writtenTime" = EXCLUDED."writtenTime"`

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

function faultOf({ rows }: ImportGroup, reason: string): ImportFault {
  const { line, sheet } = rows[0]
  return { line, sheet, reason, ...(rows.length > 1 && { rows: rows.length }) }
}

function sampleOf(text: string): string {
  return liftFiles(text, new Map()).slice(0, SAMPLE_LENGTH)
}

function samplesOf({ group, draft, votes, lines }: Read): ImportSample[] {
  return (draft?.turns ?? []).map(({ id, startedAt, question, answer }, index) => ({
    line: lines?.[index] ?? group.rows[0].line,
    id,
    time: startedAt?.toISOString() ?? null,
    question: question && sampleOf(question),
    answer: answer && sampleOf(answer),
    thumbs: votes.find(({ traceId }) => traceId === id)?.value ?? null,
  }))
}

/** A batch that names no file is an import by itself. */
function fileOf({ file, groups }: ImportBatch) {
  return file ?? { name: 'API', checksum: hash('sha256', JSON.stringify(groups)) }
}

export async function importBatch(
  context: Context,
  stores: ImportStores,
  caller: ProjectCaller,
  batch: ImportBatch,
): Promise<ImportReply> {
  const { db, clock, jobs, metrics } = context
  const { projectId } = caller
  const { preview } = batch
  const reading = { times: timeReader(batch), thumbsScale: batch.thumbsScale }
  const outcomes = batch.groups.map((group) => readGroup(group, reading))
  const reads = outcomes.filter((outcome) => 'group' in outcome)
  const screen = await stores.screenFor(projectId)
  const entries = reads.map(entryMaker(context, projectId, screen))
  const { name, checksum } = fileOf(batch)
  const now = clock.now()

  async function importIdOf(sql: Sql): Promise<number> {
    const opening = [projectId, checksum, screen.mask(name), actorOf(caller), now]
    const { rows } = await (preview || entries.length === 0
      ? sql.query<{ id: number }>(FIND_IMPORT, [projectId, checksum])
      : sql.query<{ id: number }>(OPEN_IMPORT, opening))
    return rows[0]?.id ?? 0
  }

  if (!preview) jobs.refuseWhenBehind()
  const { importId, changes, refused, removed } = await inBatchTransaction(db.pool, async (sql) => {
    if (!preview) await lockImports(sql, projectId)
    const importId = await importIdOf(sql)
    const target = { projectId, importId, checksum, screen }
    const { placed, refused, stale } = await placeEntries(sql, target, entries)
    const changes = await planChanges(context, sql, target, placed)
    if (preview) return { importId, changes, refused, removed: 0 }

    await traceWriter(context)(sql, projectId, changes.drafts)
    // Under the lock, or another import would take these traces for unvoted rows of its own.
    const votes = changes.votes.map((event, index) => {
      return { index, traceKey: traceKeyOf(projectId, event.traceId), event, verified: true }
    })
    await stores.writeEvents(sql, { projectId }, votes, screen)
    await deleteScores(sql, changes.staleScores, now)
    await writeScores(sql, projectId, changes.scores, now)
    await sql.query(RECORD_ROWS, [JSON.stringify(changes.rows)])
    const keys = stale.map(({ key }) => key)
    const released = await releaseRows(sql, stores.dropTraces, { importId, keys, now })
    return { importId, changes, refused, removed: released.traces }
  })
  if (!preview) {
    metrics.stored.inc({ kind: 'event' }, changes.votes.length)
    metrics.stored.inc({ kind: 'trace' }, changes.drafts.flatMap(({ turns }) => turns).length)
    jobs.wake()
  }

  const leftOut = new Set([...refused.keys()].map(({ group }) => group))
  const shown = preview ? reads.filter(({ group }) => !leftOut.has(group)) : []
  return {
    ...changes.counts,
    removed,
    importId: importId || null,
    usedTimeZone: reading.times.usedTimeZone,
    faults: [
      ...outcomes.filter((outcome) => 'reason' in outcome),
      ...[...refused].map(([{ group }, reason]) => faultOf(group, reason)),
    ],
    samples: shown.slice(0, SAMPLES).flatMap(samplesOf).slice(0, SAMPLES),
  }
}
