import type { Case } from '../../../contract/cases.js'
import type { Quotas } from '../../../contract/dataset-versions.js'
import { DAY_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Database } from '../../../platform/database/types.js'
import { holdOffJobs } from '../../../platform/jobs/run-batch.js'
import { PAGE_SIZE, workingPages } from './case-pages.js'
import { hashOf, startDatasetHash, ungradedHashOf } from './dataset-hash.js'
import { withinQuotas } from './quotas.js'

const ABANDONED_AFTER_MS = DAY_MS

export interface FilledDraft {
  hash: string
  caseCount: number
  /** The digest of each judgment that it copied, by its trace's key. */
  digests: Map<string, string>
}

/** Copies the working set into a draft, a page at a time. */
export async function fillDraft(
  context: Context,
  draft: { id: number; datasetId: number },
  { quotas, signal }: { quotas?: Quotas; signal?: AbortSignal },
): Promise<FilledDraft> {
  const isPicked = withinQuotas(quotas)
  let caseCount = 0
  let position = 0
  const datasetHash = startDatasetHash()
  const digests = new Map<string, string>()
  for await (const page of workingPages(context, draft.datasetId)) {
    signal?.throwIfAborted()
    const cases = page.cases.filter(isPicked)
    for (const { id } of cases) {
      const { traceKey, followed } = page.following.get(id) ?? {}
      if (traceKey && followed) digests.set(traceKey, followed)
    }
    const copied = await copyCases(context.db, draft.id, cases, position)
    for (const one of cases.filter(({ id }) => copied.has(id))) {
      datasetHash.add(ungradedHashOf(one))
      caseCount += 1
    }
    position += cases.length
  }
  return { hash: datasetHash.finish(), caseCount, digests }
}

/** A case that has been erased since it was read is not copied. */
function copyCases({ pool }: Database, versionId: number, cases: Case[], after: number) {
  const texts = cases.map((evalCase) => JSON.stringify(evalCase))
  return inBatchTransaction(pool, async (sql) => {
    // An erasure holds this lock too, so it comes wholly before these copies or wholly after.
    await holdOffJobs(sql, 'derive')
    const { rows } = await sql.query<{ id: string }>(
      `INSERT INTO "FrozenCase" ("versionId", position, "caseId", "traceKey", hash, json)
       SELECT $1, $2 + place, id, "traceKey", hash, json
       FROM unnest($3::uuid[], $4::text[], $5::text[]) WITH ORDINALITY AS page (id, hash, json, place)
       JOIN "Case" USING (id)
       RETURNING "caseId"::text AS id`,
      [versionId, after, cases.map(({ id }) => id), texts.map(hashOf), texts],
    )
    return new Set(rows.map(({ id }) => id))
  })
}

export async function discardDraft({ pool, prisma }: Database, id: number): Promise<void> {
  const { _max } = await prisma.frozenCase.aggregate({
    where: { versionId: id },
    _max: { position: true },
  })
  for (let after = 0; after < (_max.position ?? 0); after += PAGE_SIZE) {
    await pool.query(
      `DELETE FROM "FrozenCase" WHERE "versionId" = $1 AND position > $2 AND position <= $3`,
      [id, after, after + PAGE_SIZE],
    )
  }
  await prisma.datasetVersion.deleteMany({ where: { id } })
}

/** A server that stops halfway through a freeze leaves its draft behind. */
export async function discardAbandonedDrafts(db: Database, now: Date): Promise<void> {
  const drafts = await db.prisma.datasetVersion.findMany({
    where: { number: null, createdAt: { lt: new Date(+now - ABANDONED_AFTER_MS) } },
  })
  for (const { id } of drafts) await discardDraft(db, id)
}
