import type { Event } from '../../../contract/events.js'
import type { ImportReply, ImportSample } from '../../../contract/import.js'
import { actorOf } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Sql } from '../../../platform/database/types.js'
import type { ProjectCaller } from '../../../platform/http/route.js'
import { withUnknownFields } from '../../../platform/http/unknown-fields.js'
import { liftFiles } from '../attachments/lift.js'
import { traceKeyOf } from '../keys.js'
import { deleteScores, writeScores } from '../scores.js'
import type { Screen, ScreenFor } from '../screen.js'
import { traceWriter } from '../store-traces.js'
import type { Read } from './entries.js'
import { lockImports, releaseRows, type DropTraces } from './imports.js'
import { placeEntries } from './place-entries.js'
import { planChanges } from './plan-changes.js'
import { faultOf, readBatchAside } from './read-batch.js'

const SAMPLES = 5
const SAMPLE_LENGTH = 200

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

export async function importBatch(
  context: Context,
  stores: ImportStores,
  caller: ProjectCaller,
  bytes: Buffer,
): Promise<ImportReply> {
  const { db, clock, jobs, metrics, secrets } = context
  const { projectId } = caller
  const screen = await stores.screenFor(projectId)
  const batch = await readBatchAside(bytes.length, secrets, screen, projectId, bytes)
  const { preview, entries } = batch
  const { name, checksum } = batch.file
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
  const shown = batch.previewed.filter(({ group }) => !leftOut.has(group))
  const reply = {
    ...changes.counts,
    removed,
    importId: importId || null,
    usedTimeZone: batch.usedTimeZone,
    faults: [...batch.faults, ...[...refused].map(([{ group }, reason]) => faultOf(group, reason))],
    samples: shown.slice(0, SAMPLES).flatMap(samplesOf).slice(0, SAMPLES),
  }
  return withUnknownFields(reply, batch.unknownFields)
}
