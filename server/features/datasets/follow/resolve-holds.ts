import type { HoldResolution, ResolvedHolds } from '../../../contract/cases.js'
import { Prisma } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import type { Models } from '../../../platform/database/types.js'
import { rememberRemoved } from '../cases/edit-case.js'
import { CASES_AT_ONCE, changeDatasets, lockDataset, type DatasetAddress } from '../datasets.js'
import { readCases } from '../read-cases.js'
import { findCurrentDatasetId } from './catch-up.js'
import { followCases } from './follow-cases.js'

/** Each acts on cases that are on hold, and gives how many it resolved. */
type Action = (tx: Models, datasetId: number, ids: string[]) => Promise<number>

const ACTIONS: Record<HoldResolution['action'], Action> = {
  async follow(tx, _datasetId, ids) {
    // The lead wants it here, whatever the rule says.
    await tx.case.updateMany({
      where: { id: { in: ids }, hold: 'unmatched' },
      data: { byRule: false },
    })
    return (await followCases(tx, ids, 'drop-conflicts')).length
  },

  async keep(tx, datasetId, ids) {
    await rememberRemoved(tx, datasetId, ids)
    const { cases } = await readCases(tx, datasetId, { ids, limit: ids.length, retired: 'any' })
    for (const { id, split: _split, stale: _stale, retired: _retired, ...content } of cases) {
      // It must no longer say that an annotator judged it so.
      const origin = { ...content.origin, labelId: null, annotator: null }
      const data = { ...FOLLOWS_NOTHING, content: { ...content, origin } }
      await tx.case.update({ where: { id }, data, select: { id: true } })
    }
    return cases.length
  },

  async remove(tx, datasetId, ids) {
    await rememberRemoved(tx, datasetId, ids)
    return (await tx.case.deleteMany({ where: { id: { in: ids } } })).count
  },
}

const FOLLOWS_NOTHING = {
  labelId: null,
  labelRevision: null,
  byRule: false,
  followed: null,
  hold: null,
  basis: Prisma.DbNull,
  conflicts: Prisma.DbNull,
}

/** A case that is no longer on hold is left alone, so a second request changes nothing. */
export async function resolveHolds(
  context: Context,
  address: DatasetAddress,
  { action, caseIds }: HoldResolution,
): Promise<ResolvedHolds> {
  const { prisma } = context.db
  const datasetId = await findCurrentDatasetId(context, address)
  const onHold = { datasetId, hold: { not: null } }
  const findIds = async (models: Models, where: Prisma.CaseWhereInput) => {
    const rows = await models.case.findMany({
      where: { ...onHold, ...where },
      select: { id: true },
    })
    return rows.map(({ id }) => id)
  }

  const chosen = await findIds(prisma, caseIds ? { id: { in: caseIds } } : { retired: false })
  let resolved = 0
  while (chosen.length > 0) {
    const batch = chosen.splice(0, CASES_AT_ONCE)
    resolved += await changeDatasets(context, address.projectId, async (tx) => {
      await lockDataset(tx, address)
      await followCases(tx, batch)
      return ACTIONS[action](tx, datasetId, await findIds(tx, { id: { in: batch } }))
    })
  }
  return { resolved, onHold: await prisma.case.count({ where: { ...onHold, retired: false } }) }
}
