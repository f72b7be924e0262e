import type { CaseResult, CheckResult } from '../../../contract/runs.js'
import { caseChange, type CaseChange } from '../../../contract/stored-runs.js'

export interface PairedCase {
  caseId: string
  change: CaseChange
  critical: boolean
  categories: string[]
  baseline?: CaseResult
  candidate?: CaseResult
}

/** Release 0.1.0 passed a case whose rubric nobody graded, and graded others by word overlap. */
export function isUngraded({ status, gradedBy, checks }: CaseResult): boolean {
  if (gradedBy) return false
  const isByOverlap = ({ type }: CheckResult) => type === 'label'
  if (status === 'pass') return checks.some((check) => check.passed === null || isByOverlap(check))
  const failed = checks.filter(({ passed }) => passed === false)
  return status === 'fail' && failed.length > 0 && failed.every(isByOverlap)
}

/** The result with the status that the gate relies on. */
export function asRelied(result: CaseResult): CaseResult {
  return isUngraded(result) ? { ...result, status: 'unchecked' } : result
}

const isUnable = (result?: CaseResult) => result?.status === 'unchecked' && Boolean(result.unable)

function changeOf(baseline?: CaseResult, candidate?: CaseResult): CaseChange {
  const [before, after] = [baseline?.status ?? 'error', candidate?.status ?? 'error']
  // It takes no grader to tell that a crash is bad.
  if (after === 'error') return 'error'
  if (isUnable(baseline) || isUnable(candidate)) return 'unable'
  if (before === 'error') return 'error'
  if (before === 'unchecked' || after === 'unchecked') return 'unchecked'
  if (before === 'pass') return after === 'pass' ? 'still_passing' : 'regression'
  return after === 'pass' ? 'fix' : 'still_failing'
}

/** Whether both runs graded the case. No other case is evidence. */
export function isCompared({ change }: PairedCase): boolean {
  return change !== 'error' && change !== 'unchecked' && change !== 'unable'
}

/** Whether a pass must hold with this case counted as a regression. A crash always is one. */
export function isInDoubt({ change, baseline, candidate }: PairedCase): boolean {
  if (change === 'error') return candidate?.status !== 'pass'
  return change === 'unchecked' && (baseline?.status === 'pass' || candidate?.status === 'fail')
}

/** Regressions first, and critical cases first within each kind. */
export function pairCases(baseline: CaseResult[], candidate: CaseResult[]): PairedCase[] {
  const byId = (results: CaseResult[]) =>
    new Map(results.map((result) => [result.caseId, asRelied(result)]))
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

/** The worst hit first. A compared case counts in each of its categories. */
export function byCategory(pairs: PairedCase[]): CategoryChange[] {
  const rows = new Map<string | null, CategoryChange>()
  const none = { cases: 0, baselinePassed: 0, candidatePassed: 0, regressions: 0, fixes: 0 }
  for (const { categories, change, baseline, candidate } of pairs.filter(isCompared)) {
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
