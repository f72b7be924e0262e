import { LONGEST_CHECK, type Case, type Check } from '../../../contract/cases.js'
import type { CaseResult, CheckResult } from '../../../contract/runs.js'
import { cut } from '../../../platform/text/cut.js'
import { applyRule, gradeByLabel, saysPhrase, type Reply } from '../../datasets/index.js'

const QUOTED_LENGTH = 80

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
  const value = name === 'avoids-phrases' ? `Not: ${mustNotSay.join(', ')}` : expected || name
  const check = { type: 'label', value: value.slice(0, LONGEST_CHECK), passed } as const
  return [passed ? check : { ...check, reason: labelFault(reply.text, grade, expected) }]
}

function labelFault(
  text: string,
  { name, mustSay, mustNotSay }: NonNullable<ReturnType<typeof gradeByLabel>>,
  expected = '',
): string {
  if (text.trim() === '') return 'The answer is empty.'
  const listed = (verb: string, phrases: string[]) =>
    phrases.length > 0 ? [`${verb} ${phrases.map((phrase) => `“${phrase}”`).join(', ')}`] : []
  const faults = [
    ...listed(
      'says',
      mustNotSay.filter((phrase) => saysPhrase(text, phrase)),
    ),
    ...listed(
      'lacks',
      mustSay.filter((phrase) => !saysPhrase(text, phrase)),
    ),
  ]
  if (faults.length > 0) return `The answer ${faults.join(' and ')}.`
  if (name === 'avoids-phrases') return 'The answer says what was marked as wrong.'
  const start = cut(expected, QUOTED_LENGTH)
  return `The answer is worded too unlike “${start}${start === expected ? '' : '…'}”.`
}
