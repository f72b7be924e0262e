import { caseContent, type CaseContent, type CaseView } from '../../../contract/cases.js'
import type { Was } from '../../../contract/common.js'
import type { Models } from '../../../platform/database/types.js'
import { refuseOverwrite } from '../../../platform/http/overwrite.js'
import { HttpProblem, parseOrRefuse } from '../../../platform/http/problem.js'
import { lastQuestion } from '../../../platform/text/last-question.js'
import type { Screen } from '../../traces/index.js'
import { requireSoundChecks } from '../checks/validate.js'
import { lockDataset, type DatasetAddress } from '../datasets.js'
import { followCases } from '../follow/follow-cases.js'
import { digestOf } from '../follow/basis.js'
import { maskCase } from './mask-case.js'
import { findCase } from './view-case.js'

const CLEARED_BY_NULL = ['prompt', 'failingStep', 'afterCut', 'correctCall', 'grades']

/** Only the fields that are sent change. The origin never does, since erasure goes by it. */
export async function editCase(
  tx: Models,
  address: DatasetAddress,
  id: string,
  { retired, ...fields }: { retired?: boolean },
  screen: Screen,
  was?: Was,
): Promise<CaseView> {
  const datasetId = await lockDataset(tx, address)
  await followCases(tx, [id])
  const held = await findCase(tx, datasetId, id)
  refuseOverwrite(was, held, fields)
  const unknown = Object.keys(fields).find(
    (field) => !(field in held || field in caseContent.shape),
  )
  if (unknown) throw new HttpProblem(400, 'invalid', `A case has no field "${unknown}".`)
  const edited: Record<string, unknown> = { ...held, ...fields, origin: held.origin }
  for (const field of CLEARED_BY_NULL) edited[field] ??= undefined
  const content = maskCase(parseOrRefuse(caseContent, edited), screen, held)
  requireSoundChecks(content.checks, 'checks')
  // A prompt that was filled with the old words would be replayed in place of the new.
  if (content.prompt === held.prompt && fillingOf(content) !== fillingOf(held))
    delete content.prompt

  const row = await tx.case.findUniqueOrThrow({ where: { id } })
  // The view leaves out the grades that do not stand now.
  content.grades = caseContent.parse(row.content).grades
  if (row.labelId !== null && namesOf(held) !== namesOf(content)) {
    const detail = "This case's categories follow its judgment. File its trace instead."
    throw new HttpProblem(422, 'categories_follow_label', detail)
  }
  // The edit may end a hold.
  const followed = held.conflicts ? null : undefined
  await tx.case.update({ where: { id }, data: { content, retired, followed } })
  await followCases(tx, [id])
  return findCase(tx, datasetId, id)
}

function fillingOf({ input, documents }: CaseContent): string {
  return digestOf([lastQuestion(input), documents])
}

function namesOf({ categories }: CaseContent): string {
  return JSON.stringify(categories.map(({ name }) => name).toSorted())
}

export async function removeCase(tx: Models, address: DatasetAddress, id: string): Promise<void> {
  const datasetId = await lockDataset(tx, address)
  await findCase(tx, datasetId, id)
  await rememberRemoved(tx, datasetId, [id])
  await tx.case.delete({ where: { id }, select: { id: true } })
}

/** No rule or filter then adds these cases' traces again. */
export async function rememberRemoved(tx: Models, datasetId: number, ids: string[]) {
  await tx.$executeRaw`
    INSERT INTO "RemovedCase" ("datasetId", "traceKey")
    SELECT ${datasetId}::int, "traceKey" FROM "Case" WHERE id = ANY(${ids}::uuid[]) AND "traceKey" IS NOT NULL
    ON CONFLICT DO NOTHING`
}
