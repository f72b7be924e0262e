import { caseContent, type CaseContent, type CaseView } from '../../../contract/cases.js'
import type { Was } from '../../../contract/common.js'
import type { Models } from '../../../platform/database/types.js'
import { refuseOverwrite } from '../../../platform/http/overwrite.js'
import { HttpProblem, parseOrRefuse } from '../../../platform/http/problem.js'
import { requireSoundChecks } from '../checks/index.js'
import { lockDataset, type DatasetAddress } from '../datasets.js'
import { differingFields } from './edited-fields.js'
import { findCase, viewOf } from './view-case.js'

/** Only the fields that are sent change. The origin never does, since erasure goes by it. */
export async function editCase(
  tx: Models,
  address: DatasetAddress,
  id: string,
  { retired, ...fields }: { retired?: boolean },
  was?: Was,
): Promise<CaseView> {
  const datasetId = await lockDataset(tx, address)
  const held = await findCase(tx, datasetId, id)
  refuseOverwrite(was, viewOf(held), fields)
  const unknown = Object.keys(fields).find((field) => !(field in viewOf(held)))
  if (unknown) throw new HttpProblem(400, 'invalid', `A case has no field "${unknown}".`)
  const content = parseOrRefuse(caseContent, { ...held, ...fields, origin: held.origin })
  requireSoundChecks(content.checks, 'checks')

  const row = await tx.case.findUniqueOrThrow({ where: { id }, omit: { content: true } })
  if (row.labelId !== null && namesOf(held) !== namesOf(content)) {
    const detail = "This case's categories follow its label. File the label instead."
    throw new HttpProblem(422, 'categories_follow_label', detail)
  }
  const edited = [...new Set([...row.edited, ...differingFields(held, content)])]
  await tx.case.update({ where: { id }, data: { content, edited, retired } })
  return viewOf(await findCase(tx, datasetId, id))
}

function namesOf({ categories }: CaseContent): string {
  return JSON.stringify(categories.map(({ name }) => name).toSorted())
}

export async function removeCase(tx: Models, address: DatasetAddress, id: string): Promise<void> {
  const datasetId = await lockDataset(tx, address)
  await findCase(tx, datasetId, id)
  const { traceKey } = await tx.case.delete({ where: { id }, select: { traceKey: true } })
  if (traceKey)
    await tx.removedCase.createMany({ data: { datasetId, traceKey }, skipDuplicates: true })
}
