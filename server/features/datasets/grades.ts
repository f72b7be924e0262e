import {
  caseContent,
  MOST_GRADES,
  GRADES_ROOM,
  type Case,
  type CaseContent,
  type PersonGrade,
} from '../../contract/cases.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { digestOf } from './follow/basis.js'
import { expectedAnswer } from './grading/expected-answer.js'
import { isSameReply } from './grading/known-answers.js'

const CASES_AT_ONCE = 250

/** Stands for what a case asks and expects. With no approved answer, the note says what is right. */
export function standardOf(content: CaseContent): string {
  const { input, verdict, correctCall, note } = content
  return digestOf([input, verdict, expectedAnswer(content) ?? { note }, correctCall ?? null])
}

/** Those given against what the case expects now. The others are kept, since a label may be undone. */
export function standingGrades(content: CaseContent, grades = content.grades) {
  if (!grades?.length) return undefined
  const standard = standardOf(content)
  const standing = grades.filter(({ against = standard }) => against === standard)
  return standing.length > 0 ? standing : undefined
}

/** Puts `added` in place of the grades of the same replies. The oldest go when there is no room. */
export function withGrades(content: CaseContent, added: PersonGrade[], held = content.grades) {
  const standard = standardOf(content)
  const fresh = added.map((grade) => ({ ...grade, against: grade.against ?? standard }))
  const isReplaced = (grade: PersonGrade) =>
    fresh.some((one) => one.against === grade.against && isSameReply(one, grade))
  const grades = [...(held ?? []).filter((grade) => !isReplaced(grade)), ...fresh]
  let dropped = 0
  while (grades.length > MOST_GRADES || JSON.stringify(grades).length > GRADES_ROOM) {
    const outdated = grades.findIndex(({ against }) => against !== standard)
    grades.splice(Math.max(outdated, 0), 1)
    if (outdated < 0) dropped += 1
  }
  return { grades, dropped }
}

/** The standing grades of each case of the project that has ever had one. Catch the cases up first. */
export async function readGrades(models: Models, projectId: number) {
  const graded = await models.$queryRaw<{ id: string }[]>`
    SELECT id::text FROM "Case" WHERE "projectId" = ${projectId} AND content ? 'grades'`
  const grades = new Map<string, PersonGrade[]>()
  for (let start = 0; start < graded.length; start += CASES_AT_ONCE) {
    const ids = graded.slice(start, start + CASES_AT_ONCE).map(({ id }) => id)
    const select = { id: true, content: true, hold: true }
    for (const row of await models.case.findMany({ where: { id: { in: ids } }, select })) {
      // What a case on hold expects is in doubt.
      grades.set(row.id, (!row.hold && standingGrades(caseContent.parse(row.content))) || [])
    }
  }
  return grades
}

/** Gives frozen cases the grades that they have now, as far as those fit what was frozen. */
export async function withLatestGrades({ db }: Context, cases: Case[]): Promise<Case[]> {
  const { rows } = await db.pool.query<{ id: string; grades: PersonGrade[] }>(
    `SELECT id::text, content->'grades' AS grades FROM "Case"
     WHERE id = ANY($1::uuid[]) AND content ? 'grades'`,
    [cases.map(({ id }) => id)],
  )
  const latest = new Map(rows.map(({ id, grades }) => [id, grades]))
  return cases.map((one) => ({ ...one, grades: standingGrades(one, latest.get(one.id)) }))
}
