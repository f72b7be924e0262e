import { caseContent, GRADES_ROOM, type PersonGrade, type Reply } from '../../contract/cases.js'
import type { Was } from '../../contract/common.js'
import type { Context } from '../../platform/context.js'
import { refuseOverwrite } from '../../platform/http/overwrite.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { changeDatasets, lockDatasetById } from './datasets.js'
import { followCases } from './follow/follow-cases.js'
import { standardOf, standingGrades, withGrades } from './grades.js'
import { isSameReply } from './grading/known-answers.js'

/** So that one long answer cannot push out all of a case's other grades. */
const LONGEST_REPLY = GRADES_ROOM / 5

interface Grading {
  caseId: string
  reply: Reply
  /** Null takes the grade back. */
  grade: Pick<PersonGrade, 'verdict' | 'by'> | null
  /** The case's standard when the person read it. */
  against?: string
  was?: Was
}

export const caseIsGone = () =>
  new HttpProblem(404, 'case_not_found', 'No dataset holds this case, so it cannot keep a grade.')

/** Gives how many older grades had to make room. */
export function gradeReply(context: Context, projectId: number, grading: Grading): Promise<number> {
  const { caseId: id, reply, grade, against, was = { grade: null } } = grading
  if (JSON.stringify(reply).length > LONGEST_REPLY) {
    const detail = `An answer of more than ${LONGEST_REPLY} characters cannot be kept with its case.`
    throw new HttpProblem(422, 'answer_too_long', detail)
  }
  return changeDatasets(context, projectId, async (tx) => {
    const place = await tx.case.findFirst({ where: { id, projectId }, select: { datasetId: true } })
    if (!place) throw caseIsGone()
    await lockDatasetById(tx, place.datasetId)
    await followCases(tx, [id])
    const row = await tx.case.findUnique({ where: { id } })
    if (!row) throw caseIsGone()
    if (row.hold) {
      throw new HttpProblem(409, 'case_on_hold', 'This case is on hold. Resolve that first.')
    }
    const content = caseContent.parse(row.content)
    if (against !== undefined && against !== standardOf(content)) {
      throw new HttpProblem(409, 'case_changed', 'This case has changed since you read it.')
    }

    const same = standingGrades(content)?.filter((one) => isSameReply(reply, one)) ?? []
    const held = same.at(-1)
    refuseOverwrite(was, { grade: held && { verdict: held.verdict, by: held.by } }, { grade })
    // An empty list stays, so that runs which relied on a grade learn that it is gone.
    const others = content.grades?.filter((one) => !same.includes(one)) ?? []
    const { grades, dropped } = withGrades(content, grade ? [{ ...reply, ...grade }] : [], others)
    await tx.case.updateMany({ where: { id }, data: { content: { ...content, grades } } })
    return dropped
  })
}
