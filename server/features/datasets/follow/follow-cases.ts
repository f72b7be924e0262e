import { caseContent, hold, type CaseContent } from '../../../contract/cases.js'
import { Prisma, type Case as Row } from '../../../generated/prisma/client.js'
import type { Models } from '../../../platform/database/types.js'
import { enqueueSelected } from '../../../platform/jobs/enqueue.js'
import type { SettledJudgment } from '../../labels/index.js'
import { buildCases, correctCallOf } from '../build-cases.js'
import { basis as basisSchema, digestOf, editedFields, type Basis } from './basis.js'
import { expectationOf, mergeJudgment, type Winner } from './merge-judgment.js'
import { recallBasis } from './recall-basis.js'
import { CASES_WITH_JUDGMENTS, IS_BEHIND, STANDING } from './standing.js'

interface Follower extends Row {
  traceKey: string
  standing: string
  /** Settled, unless `standing` says otherwise. */
  judgment: SettledJudgment
}

/** A person's choice, which lets a case follow in spite of a conflict. */
type Choice = 'keep-edits' | 'drop-conflicts'

const OFFER_TO_RULES = enqueueSelected(
  'apply-rules',
  `SELECT "labelId" FROM "Judgment" WHERE "traceKey" = $1::uuid AND state = 'settled'`,
  `'epoch'`,
)

/**
 * Makes these cases follow their judgments, or puts them on hold. Nothing else decides either. Call
 * it with their dataset locked. Gives the ids of those that took a new judgment.
 */
export async function followCases(tx: Models, ids: string[], choice?: Choice): Promise<string[]> {
  const rows = await tx.$queryRawUnsafe<Follower[]>(
    `SELECT kept.*, ${STANDING} AS standing, to_jsonb(judgment) AS judgment
     FROM ${CASES_WITH_JUDGMENTS}
     WHERE kept.id = ANY($1::uuid[]) AND (${IS_BEHIND} OR ($2 AND kept.hold IS NOT NULL))`,
    ids,
    choice !== undefined,
  )
  if (!rows[0]) return []
  const judgments = rows.filter((row) => !reasonOf(row)).map(({ judgment }) => judgment)
  const built = await buildCases(tx, rows[0].projectId, judgments)
  const followed: string[] = []
  for (const row of rows) {
    if (await followCase(tx, row, built.get(row.traceKey), choice)) followed.push(row.id)
  }
  return followed
}

function reasonOf({ standing }: Follower) {
  return hold.safeParse(standing).data
}

async function followCase(
  tx: Models,
  row: Follower,
  built: CaseContent | undefined,
  choice?: Choice,
): Promise<boolean> {
  const stored = caseContent.parse(row.content)
  const basis = row.basis ? basisSchema.parse(row.basis) : await recallBasis(tx, row, stored)
  const save = (data: Prisma.CaseUpdateInput) =>
    tx.case.update({
      where: { id: row.id },
      data: { followed: row.standing, basis, conflicts: Prisma.DbNull, ...data },
      select: { id: true },
    })

  const reason = reasonOf(row)
  if (reason === 'unmatched' && (await isUntouched(tx, row, stored, basis))) {
    await tx.case.delete({ where: { id: row.id }, select: { id: true } })
    // Its judgment may have met the rule again since it was read.
    await tx.$executeRawUnsafe(OFFER_TO_RULES, row.traceKey)
    return false
  }
  if (reason) {
    await save({ hold: reason })
    return false
  }

  const winner: Winner = choice === 'keep-edits' ? 'edits' : 'judgment'
  const judged = built ?? withWordsOf(row.judgment, stored)
  noteNewChecks(basis, stored, row.conflicts ? judged : stored)
  const { conflicts, ...merged } = mergeJudgment(stored, basis, judged, winner)
  if (choice !== 'drop-conflicts' && conflicts.fields.length + conflicts.checks.length > 0) {
    await save({ hold: conflicts.fields.length > 0 ? 'edited' : 'checks', conflicts })
    return false
  }
  const { labelId, labelRevision } = row.judgment
  await save({ ...merged, labelId, labelRevision, hold: null })
  return true
}

/** A rubric cannot be tried on an answer, so one that is written to end a hold is taken on trust. */
function noteNewChecks(basis: Basis, stored: CaseContent, rubricsAreFor: CaseContent): void {
  for (const check of stored.checks) {
    const madeFor = check.type === 'rubric' ? rubricsAreFor : stored
    basis.checks[digestOf(check)] ??= expectationOf(madeFor)
  }
}

/** For an imported case whose trace has not arrived, so that its own text is all there is. */
function withWordsOf(judgment: SettledJudgment, stored: CaseContent): CaseContent {
  const { verdict, note, correction, labelId, annotator } = judgment
  const origin = { ...stored.origin, labelId, annotator }
  return { ...stored, verdict, note, correction, correctCall: correctCallOf(judgment), origin }
}

/** Nobody has put work into it, so its rule could make it again as it is. */
async function isUntouched(tx: Models, row: Row, content: CaseContent, basis: Basis) {
  if (row.retired || content.critical || content.checks.length > 0) return false
  if (content.grades?.length || editedFields(content, basis).length > 0) return false
  return (await tx.incident.count({ where: { projectId: row.projectId, caseId: row.id } })) === 0
}
