import { MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { rowKey } from '../../../platform/database/row-key.js'
import type { Models } from '../../../platform/database/types.js'
import { enqueueSelected } from '../../../platform/jobs/enqueue.js'
import { moveItems, type ItemMove } from '../../queue/index.js'
import { holdTaxonomy, readTaxonomy, type Taxonomy } from '../categories.js'
import { deriveJudgment, type DerivedJudgment } from './derive-judgment.js'
import { readOpinions, type TraceOpinions } from './read-opinions.js'

const TRACES_AT_ONCE = 500

const COLUMNS = `"traceId", "firstLabelId", state, verdict, "labelId", "labelRevision", annotator,
  "settledBy", note, correction, "correctCall", highlights, "failingStep", "categoryIds",
  "unsortedIds", filed, digest, "decidedAt", "waitingLabelId"`
const columnsOf = (table: string) => COLUMNS.replaceAll(/"?\w+"?/g, `${table}.$&`)

// Followers are woken only for a judgment that differs, and are due at once, whatever the time.
const STORE = `
  WITH stored AS (
    INSERT INTO "Judgment" AS judgment ("traceKey", "projectId", ${COLUMNS})
    SELECT "traceKey", $1, ${COLUMNS} FROM json_populate_recordset(NULL::"Judgment", $2::text::json)
    ON CONFLICT ("traceKey") DO UPDATE SET (${COLUMNS}) = (${columnsOf('EXCLUDED')})
    WHERE (${columnsOf('judgment')}) IS DISTINCT FROM (${columnsOf('EXCLUDED')})
    RETURNING "traceKey"
  ), gone AS (
    DELETE FROM "Judgment" WHERE "traceKey" = ANY($3::uuid[]) RETURNING "traceKey"
  ), changed AS (
    SELECT * FROM stored UNION ALL SELECT * FROM gone
  ), ranking AS (${enqueueSelected('refit', 'SELECT $1::int FROM changed LIMIT 1', `'epoch'`)})
  ${enqueueSelected('labels-changed', 'SELECT "traceKey" FROM changed', `'epoch'`)}`

/**
 * Derives these traces' judgments again, stores them, and makes their items match. Call it in the
 * transaction that changed an input, with the item locked or the taxonomy being changed.
 */
export async function rejudge(tx: Models, projectId: number, traceKeys: string[]): Promise<void> {
  if (traceKeys.length === 0) return
  await holdTaxonomy(tx, projectId)
  const taxonomy = await readTaxonomy(tx, projectId)
  for (let start = 0; start < traceKeys.length; start += TRACES_AT_ONCE) {
    const traces = await readOpinions(tx, traceKeys.slice(start, start + TRACES_AT_ONCE))
    await storeJudgments(tx, projectId, traces, taxonomy)
  }
}

async function storeJudgments(
  tx: Models,
  projectId: number,
  traces: TraceOpinions[],
  taxonomy: Taxonomy,
) {
  const rows = []
  const withdrawn: string[] = []
  const moves: ItemMove[] = []
  for (const opinions of traces) {
    const { traceKey, traceId, firstLabelId, labels, secondDismissed } = opinions
    if (labels.length === 0) {
      withdrawn.push(traceKey)
      moves.push({ traceKey, to: 'unlabelled' })
      continue
    }
    const judgment = deriveJudgment(opinions, taxonomy)
    const decidedAt = judgment.decidedAt && `${judgment.decidedAt}Z`
    rows.push({
      ...judgment,
      traceKey,
      traceId,
      firstLabelId,
      decidedAt,
      digest: digestOf(judgment),
    })
    // The dismissal is what settles this label, so it must stay.
    if (secondDismissed && labels.length === 1) continue
    moves.push({ traceKey, to: judgment.state === 'waiting' ? 'second' : 'labelled' })
  }
  await tx.$executeRawUnsafe(STORE, projectId, JSON.stringify(rows), withdrawn)
  await moveItems(tx, moves)
}

function digestOf(judgment: DerivedJudgment): string | null {
  if (judgment.state !== 'settled') return null
  const { labelId, labelRevision, verdict, note, correction, highlights, failingStep } = judgment
  const words = [labelId, labelRevision, verdict, note, correction, highlights, failingStep]
  return rowKey(JSON.stringify([...words, judgment.correctCall]))
}

/** Rebuilds the judgments that the cache lacks, as it does after a migration. */
export async function rejudgeMissing({ db }: Context): Promise<void> {
  const missing = await db.prisma.$queryRaw<{ projectId: number; traceKeys: string[] }[]>`
    SELECT "projectId", array_agg(DISTINCT "traceKey"::text) AS "traceKeys" FROM "Label" label
    WHERE NOT withdrawn AND NOT EXISTS (SELECT FROM "Judgment" WHERE "traceKey" = label."traceKey")
    GROUP BY "projectId", id / ${TRACES_AT_ONCE}::int`
  for (const { projectId, traceKeys } of missing) {
    await db.prisma.$transaction(
      async (tx) => {
        // Replicas may start together.
        await tx.$executeRaw`
          SELECT FROM "Item" WHERE "traceKey" = ANY(${traceKeys}::uuid[]) ORDER BY "traceKey" FOR UPDATE`
        await rejudge(tx, projectId, traceKeys)
      },
      { timeout: MINUTE_MS },
    )
  }
}

export function announceLabels({ jobs, realtime }: Context, projectId: number): void {
  jobs.wake()
  realtime.changed(projectId, 'labels')
  realtime.changed(projectId, 'queue')
}
