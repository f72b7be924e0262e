import type { Case, CaseView } from '../../../contract/cases.js'
import type { Models } from '../../../platform/database/types.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { placeholdersIn, proposeChecks } from '../checks/index.js'
import { isWeak } from '../formats/run-scripts.js'
import { readCases } from '../read-cases.js'

export function viewOf(held: Case): CaseView {
  return {
    ...held,
    proposedChecks: proposeChecks(held),
    weak: isWeak(held),
    placeholders: placeholdersIn(held),
  }
}

/** Whether it is retired or not. */
export async function findCase(models: Models, datasetId: number, id: string): Promise<Case> {
  for (const retired of [false, true]) {
    const { cases } = await readCases(models, datasetId, { ids: [id], limit: 1, retired })
    if (cases[0]) return cases[0]
  }
  throw new HttpProblem(404, 'case_not_found', `The dataset has no case ${id}.`)
}
