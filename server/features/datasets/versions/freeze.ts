import type { DatasetVersion, Quotas } from '../../../contract/dataset-versions.js'
import type { Context } from '../../../platform/context.js'
import type { Models } from '../../../platform/database/types.js'
import { busy, HttpProblem } from '../../../platform/http/problem.js'
import { findDatasetId, lockDatasetById, type DatasetAddress } from '../datasets.js'
import { describeLeftOut } from '../formats/left-out.js'
import { discardAbandonedDrafts, discardDraft, fillDraft, type FilledDraft } from './drafts.js'
import { describeVersion, PUBLISHED } from './find-version.js'

const MOST_ATTEMPTS = 5
export const NOTHING_TO_FREEZE = 'nothing_to_freeze'

interface Freeze {
  author: string
  note: string
  quotas?: Quotas
  signal?: AbortSignal
}

/** Gives the latest version instead of a new one, if it holds the same cases. */
export async function freezeDataset(
  context: Context,
  address: DatasetAddress,
  { author, note, ...options }: Freeze,
): Promise<DatasetVersion> {
  const { db, clock, realtime } = context
  const datasetId = await findDatasetId(db.prisma, address)
  await discardAbandonedDrafts(db, clock.now())
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const draft = await db.prisma.datasetVersion.create({
      data: { datasetId, author, note, hash: '', caseCount: 0, createdAt: clock.now() },
    })
    const filled = await fillDraft(context, draft, options)
    if (filled.caseCount === 0) {
      await discardDraft(db, draft.id)
      const where = { datasetId, retired: false, hold: { not: null } }
      const leftOut = describeLeftOut({ onHold: await db.prisma.case.count({ where }) })
      throw new HttpProblem(409, NOTHING_TO_FREEZE, `There are no cases to freeze.${leftOut}`)
    }
    const version = await db.prisma.$transaction((tx) => publish(tx, draft, filled))
    if (version?.id !== draft.id) await discardDraft(db, draft.id)
    if (!version) continue
    realtime.changed(address.projectId, 'datasets')
    return describeVersion(db.prisma, version)
  }
  throw busy("The judgments of this dataset's cases kept changing. Try again shortly.")
}

async function stillHold(tx: Models, digests: FilledDraft['digests']): Promise<boolean> {
  const changed = await tx.$queryRaw<unknown[]>`
    SELECT 1 AS found FROM unnest(${[...digests.keys()]}::uuid[], ${[...digests.values()]}::uuid[]) AS copied (key, digest)
    WHERE copied.digest IS DISTINCT FROM (SELECT digest FROM "Judgment" WHERE "traceKey" = copied.key)
    LIMIT 1`
  return changed.length === 0
}

/** Equal dataset hashes leave this open, since grades and erasures do not change them. */
async function holdsAllOf(tx: Models, versionId: number, draftId: number): Promise<boolean> {
  const lacking = await tx.$queryRaw<unknown[]>`
    SELECT hash FROM "FrozenCase" WHERE "versionId" = ${draftId}
    EXCEPT SELECT hash FROM "FrozenCase" WHERE "versionId" = ${versionId} LIMIT 1`
  return lacking.length === 0
}

/** Nothing, if a judgment changed after its case was copied: a version can never take it back. */
async function publish(
  tx: Models,
  { id, datasetId }: { id: number; datasetId: number },
  { digests, ...contents }: FilledDraft,
) {
  // Freezes of one dataset take turns here, so each sees the number that the last one took.
  await lockDatasetById(tx, datasetId)
  if (!(await stillHold(tx, digests))) return undefined
  const latest = await tx.datasetVersion.findFirst({
    where: { datasetId, ...PUBLISHED },
    orderBy: { number: 'desc' },
  })
  if (latest?.hash === contents.hash && (await holdsAllOf(tx, latest.id, id))) return latest
  const number = (latest?.number ?? 0) + 1
  return tx.datasetVersion.update({ where: { id }, data: { ...contents, number } })
}
