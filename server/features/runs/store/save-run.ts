import { createHash } from 'node:crypto'
import type { RunFile } from '../../../contract/runs.js'
import type { RunKind, RunSummary } from '../../../contract/stored-runs.js'
import type { Context } from '../../../platform/context.js'
import type { Models } from '../../../platform/database/types.js'
import type { ScreenFor } from '../../traces/index.js'
import { discardRun, pruneRuns } from './delete-runs.js'
import { isCaseId, writeResults } from './write-results.js'

const IDS_LOOKED_UP = 100

interface Saving {
  kind: RunKind
  author: string
  /** The project's masking. */
  screenFor: ScreenFor
}

/** The same file again gives the run that it made before. Do not call it inside a transaction. */
export async function saveRun(
  context: Context,
  projectId: number,
  file: RunFile,
  { kind, author, screenFor }: Saving,
): Promise<{ id: number }> {
  const { db, clock, realtime } = context
  const fingerprint = fingerprintOf(kind, file)
  const findSaved = () =>
    db.prisma.run.findFirst({ where: { projectId, fingerprint }, select: { id: true } })
  const saved = await findSaved()
  if (saved) return saved

  await pruneRuns(context, projectId)
  const { results, name, startedAt, ...pins } = file
  const screen = await screenFor(projectId)
  const version = await findVersion(db.prisma, projectId, file)
  const createdAt = clock.now()
  const { datasetHash } = pins
  const draft = await db.prisma.run.create({
    data: { projectId, kind, datasetHash, datasetId: version?.datasetId, summary: '', createdAt },
  })
  try {
    const summary: RunSummary = {
      ...pins,
      dataset: pins.dataset ?? (await findDatasetName(db.prisma, projectId, file)),
      ...(version && { dataset: version.dataset.name, datasetVersion: version.number }),
      name: name ?? null,
      author,
      startedAt: new Date(startedAt ?? createdAt).toISOString(),
      counts: await writeResults(db.pool, draft, results, screen),
    }
    await db.prisma.run.update({
      where: { id: draft.id },
      data: { fingerprint, summary: JSON.stringify(summary) },
    })
  } catch (error) {
    await discardRun(db, draft.id)
    // Another upload of the same file may have finished first.
    const first = await findSaved()
    if (first) return first
    throw error
  }
  realtime.changed(projectId, 'runs')
  return { id: draft.id }
}

function fingerprintOf(kind: RunKind, { results, ...rest }: RunFile): string {
  const hash = createHash('sha256').update(JSON.stringify([kind, rest]))
  for (const result of results) hash.update(JSON.stringify(result))
  return hash.digest('hex')
}

/** An exported working set is no version, but its case ids tell which dataset it came from. */
async function findDatasetName(models: Models, projectId: number, { results }: RunFile) {
  const ids = results
    .slice(0, IDS_LOOKED_UP)
    .map(({ caseId }) => caseId)
    .filter(isCaseId)
  const holders = await models.dataset.findMany({
    where: { projectId, cases: { some: { id: { in: ids } } } },
    select: { name: true },
  })
  return holders.length === 1 ? holders[0]?.name : undefined
}

/** Where several versions hold the same cases, the one that the file names, or else the latest. */
async function findVersion(models: Models, projectId: number, file: RunFile) {
  const versions = await models.datasetVersion.findMany({
    where: { hash: file.datasetHash, number: { not: null }, dataset: { projectId } },
    include: { dataset: { select: { name: true } } },
    orderBy: { id: 'desc' },
  })
  return versions.find(({ number }) => number === file.datasetVersion) ?? versions[0]
}
