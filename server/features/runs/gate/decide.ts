import type { CaseChange } from '../../../contract/stored-runs.js'
import type { GateVerdict, RunFile, RunPins } from '../../../contract/runs.js'
import { casesNeeded, isWithinMargin, isWorse, narrowestMargin } from './non-inferiority.js'
import { pairCases, type PairedCase } from './pair-cases.js'

export const DEFAULT_MARGIN = 0.05

const SHARED_PINS = ['datasetHash', 'judgeVersion', 'source', 'repeats'] as const

const OUTCOMES = {
  within_margin: 'pass',
  beyond_margin: 'worse',
  critical_failed: 'worse',
  critical_not_run: 'error',
  errors: 'error',
  incomparable: 'error',
  too_few: 'too_few',
} as const

/** The pins that must be the same, and are not. The model and the prompt are what is being compared. */
export function differencesOf(baseline: RunPins, candidate: RunPins): GateVerdict['differences'] {
  return SHARED_PINS.filter((pin) => (baseline[pin] ?? null) !== (candidate[pin] ?? null))
}

/** Whether an error may hide a regression. */
function mayHaveRegressed({ change, baseline, candidate }: PairedCase): boolean {
  return change === 'error' && baseline?.status !== 'fail' && candidate?.status !== 'pass'
}

export function decide(
  baseline: RunFile,
  candidate: RunFile,
  margin = DEFAULT_MARGIN,
): GateVerdict {
  const pairs = pairCases(baseline.results, candidate.results)
  const count = (wanted: CaseChange) => pairs.filter(({ change }) => change === wanted).length
  const [errors, unchecked] = [count('error'), count('unchecked')]
  const flips = {
    cases: pairs.length - unchecked,
    regressions: count('regression'),
    fixes: count('fix'),
  }
  const critical = pairs.filter((pair) => pair.critical && pair.candidate?.status !== 'pass')
  const differences = differencesOf(baseline, candidate)

  function findReason(): GateVerdict['reason'] {
    if (differences.length > 0) return 'incomparable'
    if (critical.some((pair) => pair.candidate?.status === 'fail')) return 'critical_failed'
    // A pass must hold even if every error hides a regression.
    const doubts = pairs.filter(mayHaveRegressed).length
    const holds = isWithinMargin({ ...flips, regressions: flips.regressions + doubts }, margin)
    if (!holds && isWorse(flips) && !(doubts > 0 && isWithinMargin(flips, margin)))
      return 'beyond_margin'
    if (critical.length > 0) return 'critical_not_run'
    if (holds) return 'within_margin'
    return doubts > 0 ? 'errors' : 'too_few'
  }

  const reason = findReason()
  const passed = candidate.results.filter(({ status }) => status === 'pass')
  return {
    outcome: OUTCOMES[reason],
    reason,
    margin,
    ...flips,
    passed: passed.length,
    ungraded: passed.filter(({ checks }) => checks.some((check) => check.passed === null)).length,
    errors,
    unchecked,
    critical: critical.map(({ caseId }) => caseId),
    needed: reason === 'too_few' ? casesNeeded(flips, margin) : null,
    passingMargin: reason === 'too_few' ? narrowestMargin(flips, margin) : null,
    differences,
  }
}
