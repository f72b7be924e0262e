import { LONGEST_CHECK, type Case, type Check } from '../../../contract/cases.js'
import type { CaseResult, CheckResult } from '../../../contract/runs.js'
import { gradeByLabel } from '../../datasets/index.js'
import { applyRule, type Reply } from './apply-rule.js'

export type GradeRubric = (
  evalCase: Case,
  rubric: string,
  output: string,
) => Promise<{ passed: boolean; reason: string }>

export type Grade = Pick<CaseResult, 'status' | 'checks' | 'error'>

/** A failed check decides, even beside one that could not be applied. */
export async function gradeCase(
  evalCase: Case,
  reply: Reply,
  gradeRubric?: GradeRubric,
): Promise<Grade> {
  const applies = ({ type }: Check | CheckResult) => type !== 'rubric' || gradeRubric !== undefined
  const checks: CheckResult[] = []
  for (const check of evalCase.checks) {
    const isJudged = check.type === 'rubric' && gradeRubric
    checks.push(
      isJudged
        ? await judged(check, gradeRubric(evalCase, check.value, reply.text))
        : applyRule(check, reply),
    )
  }
  if (!checks.some(applies)) checks.push(...labelCheck(evalCase, reply))

  const deciding = checks.filter(applies)
  if (deciding.some(({ passed }) => passed === false)) return { status: 'fail', checks }
  const broken = deciding.find(({ passed }) => passed === null)
  if (broken) return { status: 'error', checks, error: broken.reason }
  return { status: deciding.length > 0 ? 'pass' : 'unchecked', checks }
}

async function judged(check: Check, grading: ReturnType<GradeRubric>): Promise<CheckResult> {
  try {
    const { passed, reason } = await grading
    return { ...check, passed, reason }
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error)
    return { ...check, passed: null, reason: `The judge gave no verdict: ${cause}` }
  }
}

function labelCheck(evalCase: Case, reply: Reply): CheckResult[] {
  const grade = gradeByLabel(evalCase, reply.text)
  if (!grade) return []
  const { name, passed, mustNotSay } = grade
  const expected = evalCase.correction?.trim() || evalCase.answer?.trim()
  const [value, reason] =
    name === 'avoids-phrases'
      ? [`Not: ${mustNotSay.join(', ')}`, 'The answer is empty, or says what was marked as wrong.']
      : [expected || name, 'The answer does not follow the expected one.']
  return [
    { type: 'label', value: value.slice(0, LONGEST_CHECK), passed, ...(!passed && { reason }) },
  ]
}
