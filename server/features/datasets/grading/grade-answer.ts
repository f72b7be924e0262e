import { LONGEST_CHECK, type CaseContent, type Reply } from '../../../contract/cases.js'
import type { CaseResult, CheckResult } from '../../../contract/runs.js'
import { cut } from '../../../platform/text/cut.js'
import { applyCheck, isExact } from './apply-check.js'
import { judgeInput, type JudgeInput } from './judge-input.js'
import { isOnlyCorrectCall, knownVerdict, takesCorrectAction } from './known-answers.js'
import { proveChecks, proveJudge } from './prove-case.js'
import { rubricOf, writtenRubrics } from './rubric.js'

export type Judge = (input: JudgeInput) => Promise<{ passed: boolean; reason: string }>

export type Grade = Pick<CaseResult, 'status' | 'checks' | 'error' | 'gradedBy' | 'unable'>

const CORRECT_ACTION: CheckResult = {
  type: 'label',
  value: 'It makes the call that was given as the right one.',
  passed: true,
}

/** All the grading that needs no judge. `rubric` is what is left for one, if anything is. */
export function gradeExactly(content: CaseContent, reply: Reply): Grade & { rubric?: string } {
  const known = knownVerdict(content, reply)
  if (known) return { status: known.passed ? 'pass' : 'fail', checks: [known], gradedBy: 'people' }

  const checks = content.checks.filter(isExact).map((check) => applyCheck(check, reply))
  const unable = proveChecks(content)
  if (unable) return { status: 'unchecked', checks, unable }
  // A failed check decides, even beside one that could not be applied.
  if (checks.some(({ passed }) => passed === false)) {
    return { status: 'fail', checks, gradedBy: 'checks' }
  }
  const broken = checks.find(({ passed }) => passed === null)
  if (broken) return { status: 'error', checks, error: broken.reason }

  const rubric = rubricOf(content)
  if (takesCorrectAction(content, reply) && writtenRubrics(content).length === 0) {
    // Nobody approved the words beside the call, or further arguments, so a judge may yet fail it.
    const left = isOnlyCorrectCall(content, reply) ? undefined : (rubric ?? undefined)
    return { status: 'pass', checks: [CORRECT_ACTION, ...checks], gradedBy: 'people', rubric: left }
  }
  if (rubric !== null) return { status: 'unchecked', checks, rubric }
  if (checks.length === 0) return { status: 'unchecked', checks }
  return { status: 'pass', checks, gradedBy: 'checks' }
}

/**
 * Grades by what people said of this very answer, then by exact checks, then by a judge. It passes
 * only if everything in the case was graded and passed.
 */
export async function gradeAnswer(
  content: CaseContent,
  reply: Reply,
  judge?: Judge,
): Promise<Grade> {
  const { rubric, ...grade } = gradeExactly(content, reply)
  if (rubric === undefined || (grade.status === 'pass' && !judge)) return grade
  const withRubric = (passed: boolean | null, reason: string): CheckResult[] => [
    ...grade.checks,
    { type: 'rubric', value: cut(rubric, LONGEST_CHECK), passed, reason },
  ]
  if (!judge) return { status: 'unchecked', checks: withRubric(null, 'A rubric needs a judge.') }

  const ask = (answer: Reply) => judge(judgeInput(content, rubric, answer))
  try {
    const unable = await proveJudge(content, async (answer) => (await ask(answer)).passed)
    if (unable) {
      const checks = withRubric(null, 'The judge was wrong about an answer that people had graded.')
      return { status: 'unchecked', checks, unable }
    }
    const { passed, reason } = await ask(reply)
    return {
      status: passed ? 'pass' : 'fail',
      checks: withRubric(passed, reason),
      gradedBy: 'judge',
    }
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error)
    const reason = `The judge gave no verdict: ${cause}`
    return { status: 'error', checks: withRubric(null, reason), error: reason }
  }
}
