import type { CaseChange } from '../../../contract/stored-runs.js'
import type { GateMode, GateVerdict, RunFile, RunPins } from '../../../contract/runs.js'
import { casesNeeded, isWithinMargin, isWorse, narrowestMargin } from './non-inferiority.js'
import { isCompared, isInDoubt, isUngraded, pairCases } from './pair-cases.js'

export const DEFAULT_MARGIN = 0.05

const SHARED_PINS = ['datasetHash', 'judgeVersion', 'source', 'repeats'] as const

const OUTCOMES = {
  within_margin: 'pass',
  no_regression: 'pass',
  beyond_margin: 'worse',
  regressed: 'worse',
  critical_failed: 'worse',
  critical_not_run: 'error',
  errors: 'error',
  unchecked: 'error',
  unable: 'error',
  nothing_graded: 'error',
  incomparable: 'error',
  too_few: 'too_few',
} as const

/** The pins that must be the same, and are not. The model and the prompt are what is being compared. */
export function differencesOf(baseline: RunPins, candidate: RunPins): GateVerdict['differences'] {
  return SHARED_PINS.filter((pin) => (baseline[pin] ?? null) !== (candidate[pin] ?? null))
}

export function decide(
  baseline: RunFile,
  candidate: RunFile,
  { margin = DEFAULT_MARGIN, mode = 'margin' }: { margin?: number; mode?: GateMode } = {},
): GateVerdict {
  const pairs = pairCases(baseline.results, candidate.results)
  const count = (wanted: CaseChange) => pairs.filter(({ change }) => change === wanted).length
  const [errors, unchecked, unable] = [count('error'), count('unchecked'), count('unable')]
  const cases = pairs.filter(isCompared).length
  const flips = { cases, regressions: count('regression'), fixes: count('fix') }
  const doubts = pairs.filter(isInDoubt)
  const critical = pairs.filter(
    (pair) => pair.critical && (pair.candidate?.status !== 'pass' || pair.change === 'unable'),
  )
  const differences = differencesOf(baseline, candidate)

  function strictReason(): GateVerdict['reason'] {
    if (flips.regressions > 0) return 'regressed'
    if (critical.length > 0) return 'critical_not_run'
    if (errors > 0) return 'errors'
    if (cases === 0) return unchecked > 0 ? 'unchecked' : 'nothing_graded'
    if (doubts.length > 0) return 'unchecked'
    // A judge that passes everything leaves only the answers that did not change.
    return unable > cases ? 'unable' : 'no_regression'
  }

  function marginReason(): GateVerdict['reason'] {
    const holdsWith = (more: number, regressed: number) =>
      isWithinMargin(
        { ...flips, cases: cases + more, regressions: flips.regressions + regressed },
        margin,
      )
    const holds = cases > 0 && holdsWith(doubts.length, doubts.length)
    if (!holds && isWorse(flips) && !holdsWith(0, 0)) return 'beyond_margin'
    if (critical.length > 0) return 'critical_not_run'
    if (holds) return 'within_margin'

    if (doubts.some(({ change }) => change === 'error')) return 'errors'
    if (doubts.length > 0) return 'unchecked'
    // The cases that were left out are to blame when, with them, there could have been enough.
    if (errors + unchecked > 0 && (cases === 0 || holdsWith(errors + unchecked, 0))) {
      return errors > unchecked ? 'errors' : 'unchecked'
    }
    return cases === 0 ? 'nothing_graded' : 'too_few'
  }

  function findReason(): GateVerdict['reason'] {
    if (differences.length > 0) return 'incomparable'
    if (critical.some((pair) => pair.candidate?.status === 'fail')) return 'critical_failed'
    return mode === 'strict' ? strictReason() : marginReason()
  }

  const reason = findReason()
  const calledPasses = new Set(
    [...baseline.results, ...candidate.results]
      .filter((result) => result.status === 'pass' && isUngraded(result))
      .map(({ caseId }) => caseId),
  )
  const ungraded = pairs.filter(
    ({ caseId, change }) => change === 'unchecked' && calledPasses.has(caseId),
  )
  return {
    outcome: OUTCOMES[reason],
    reason,
    mode,
    margin,
    ...flips,
    passed: count('still_passing') + flips.fixes,
    ungraded: ungraded.length,
    errors,
    unchecked,
    unable,
    needsJudge: unchecked > 0 && !candidate.judgeVersion,
    critical: critical.map(({ caseId }) => caseId),
    needed: reason === 'too_few' ? casesNeeded(flips, margin) : null,
    passingMargin: reason === 'too_few' ? narrowestMargin(flips, margin) : null,
    differences,
  }
}
