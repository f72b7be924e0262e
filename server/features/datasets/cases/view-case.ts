import type { CasePage, CaseView } from '../../../contract/cases.js'
import type { Models } from '../../../platform/database/types.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { placeholdersIn } from '../checks/placeholders.js'
import { proposeChecks } from '../checks/propose-checks.js'
import { checksFailingGood, proveChecks } from '../grading/prove-case.js'
import { rubricOf } from '../grading/rubric.js'
import { readCases, type CaseQuery } from '../read-cases.js'

export async function viewCases(
  models: Models,
  datasetId: number,
  query: CaseQuery,
): Promise<CasePage> {
  const { cases, following, nextCursor } = await readCases(models, datasetId, query)
  const views = cases.map((one): CaseView => {
    const { hold = null, conflicts = null, judgment = null } = following.get(one.id) ?? {}
    const rubric = rubricOf(one)
    const unable = proveChecks(one)
    return {
      ...one,
      hold,
      conflicts,
      judgment,
      // They would come from words that no longer hold.
      proposedChecks: hold ? [] : proposeChecks(one),
      rubric,
      unable,
      checksFailingGood: unable === 'fails_good' ? checksFailingGood(one) : [],
      weak: rubric === null && one.checks.length === 0,
      placeholders: placeholdersIn(one),
    }
  })
  return { cases: views, nextCursor }
}

/** Whether it is retired or not. */
export async function findCase(models: Models, datasetId: number, id: string): Promise<CaseView> {
  const { cases } = await viewCases(models, datasetId, { ids: [id], limit: 1, retired: 'any' })
  if (cases[0]) return cases[0]
  throw new HttpProblem(404, 'case_not_found', `The dataset has no case ${id}.`)
}
