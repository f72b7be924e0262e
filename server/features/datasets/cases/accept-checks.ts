import { MOST_CHECKS } from '../../../contract/cases.js'
import type { Context } from '../../../platform/context.js'
import type { Models } from '../../../platform/database/types.js'
import { proposeChecks } from '../checks/propose-checks.js'
import { CASES_AT_ONCE, changeDatasets, lockDataset, type DatasetAddress } from '../datasets.js'
import { findCurrentDatasetId } from '../follow/catch-up.js'
import { readCases } from '../read-cases.js'

/** A page to a transaction, so that a large dataset does not hold the database. */
export async function acceptProposals(context: Context, address: DatasetAddress, ids?: string[]) {
  let accepted = 0
  let cursor: string | undefined

  async function acceptPage(tx: Models) {
    const datasetId = await lockDataset(tx, address)
    const page = await readCases(tx, datasetId, {
      cursor,
      limit: CASES_AT_ONCE,
      ids,
      onHold: false,
    })
    const changes = page.cases.flatMap((held) => {
      const checks = [...held.checks, ...proposeChecks(held)].slice(0, MOST_CHECKS)
      return checks.length > held.checks.length ? [{ id: held.id, checks }] : []
    })
    await tx.$executeRaw`
      UPDATE "Case" SET content = jsonb_set(content, '{checks}', change.checks)
      FROM jsonb_to_recordset(${JSON.stringify(changes)}::text::jsonb) AS change(id uuid, checks jsonb)
      WHERE "Case".id = change.id`
    accepted += changes.length
    return page.nextCursor ?? undefined
  }

  await findCurrentDatasetId(context, address)
  do cursor = await changeDatasets(context, address.projectId, acceptPage)
  while (cursor)
  return { accepted }
}
