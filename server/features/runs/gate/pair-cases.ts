import type { CaseResult } from '../../../contract/runs.js'
import { caseChange, type CaseChange } from '../../../contract/stored-runs.js'

export interface PairedCase {
  caseId: string
  change: CaseChange
  critical: boolean
  categories: string[]
  baseline?: CaseResult
  candidate?: CaseResult
}

/** A case that one run lacks, or could check while the other could not, is an error. */
function changeOf(baseline?: CaseResult, candidate?: CaseResult): CaseChange {
  const [before, after] = [baseline?.status, candidate?.status]
  if (before === 'pass' && after === 'fail') return 'regression'
  if (before === 'fail' && after === 'pass') return 'fix'
  if (before === 'pass' && after === 'pass') return 'still_passing'
  if (before === 'fail' && after === 'fail') return 'still_failing'
  return before === 'unchecked' && after === 'unchecked' ? 'unchecked' : 'error'
}

/** Regressions first, and critical cases first within each kind. */
export function pairCases(baseline: CaseResult[], candidate: CaseResult[]): PairedCase[] {
  const byId = (results: CaseResult[]) => new Map(results.map((result) => [result.caseId, result]))
  const [earlier, later] = [byId(baseline), byId(candidate)]
  const pairs = [...new Set([...later.keys(), ...earlier.keys()])].map((caseId) => {
    const [before, after] = [earlier.get(caseId), later.get(caseId)]
    return {
      caseId,
      change: changeOf(before, after),
      critical: Boolean(before?.critical || after?.critical),
      categories: (after?.categories.length ? after : before)?.categories ?? [],
      baseline: before,
      candidate: after,
    }
  })
  const rank = ({ change, critical }: PairedCase) =>
    2 * caseChange.options.indexOf(change) + (critical ? 0 : 1)
  return pairs.sort((first, second) => rank(first) - rank(second))
}

export interface CategoryChange {
  /** Null for the cases that have none. */
  category: string | null
  cases: number
  baselinePassed: number
  candidatePassed: number
  regressions: number
  fixes: number
}

/** The worst hit first. A case counts in each of its categories. */
export function byCategory(pairs: PairedCase[]): CategoryChange[] {
  const rows = new Map<string | null, CategoryChange>()
  const none = { cases: 0, baselinePassed: 0, candidatePassed: 0, regressions: 0, fixes: 0 }
  for (const { categories, change, baseline, candidate } of pairs) {
    for (const category of categories.length > 0 ? new Set(categories) : [null]) {
      const row = rows.get(category) ?? { category, ...none }
      row.cases++
      if (baseline?.status === 'pass') row.baselinePassed++
      if (candidate?.status === 'pass') row.candidatePassed++
      if (change === 'regression') row.regressions++
      if (change === 'fix') row.fixes++
      rows.set(category, row)
    }
  }
  return [...rows.values()].sort(
    (first, second) => second.regressions - first.regressions || second.cases - first.cases,
  )
}
