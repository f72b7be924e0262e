import type { Question } from '../../contract/queue.js'
import type { Question as QuestionRow } from '../../generated/prisma/client.js'
import type { Context } from '../../platform/context.js'
import type { Models, Sql } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { traceKeyOf } from '../traces/index.js'
import { changeItems, type Rejudge } from './change-items.js'
import { lockItems, nameOf, type Standing } from './holds.js'
import type { Worker } from './leases.js'

const MOST_LISTED = 500

/** Takes an item out of the queue until a lead labels or dismisses it. */
export async function askLead(
  context: Context,
  rejudge: Rejudge,
  worker: Worker,
  { traceId, question }: { traceId: string; question: string },
) {
  const { projectId, annotator } = worker
  const traceKey = traceKeyOf(projectId, traceId)
  const now = context.clock.now()
  await changeItems(context, rejudge, projectId, [traceKey], async (tx) => {
    const standing = (await lockItems(tx, worker, [traceKey], now)).get(traceKey)
    if (!standing && !(await tx.trace.count({ where: { key: traceKey } }))) {
      throw new HttpProblem(404, 'not_found', `No trace or item has the id ${traceId}`)
    }
    if (standing && standing.item.status !== 'labelled') {
      await refuseIfColleagues(tx, worker, standing)
      await tx.item.update({ where: { traceKey }, data: { status: 'asked', leasedUntil: null } })
      await tx.assignment.updateMany({
        where: { traceKey, annotator, state: { in: ['leased', 'released'] } },
        data: { state: 'released', leasedUntil: now },
      })
    }
    const asked = { ...worker, traceKey, traceId, question, askedAt: now, answered: false }
    await tx.question.upsert({ where: { traceKey }, create: asked, update: asked })
  })
}

async function refuseIfColleagues(tx: Models, worker: Worker, { item, holder }: Standing) {
  if (holder && holder !== worker.annotator) {
    throw new HttpProblem(
      409,
      'held',
      `${await nameOf(tx, worker, holder)} is reviewing this item.`,
    )
  }
  if (item.status !== 'asked') return
  const earlier = await tx.question.findUnique({ where: { traceKey: item.traceKey } })
  if (earlier && earlier.annotator !== worker.annotator) {
    const name = await nameOf(tx, worker, earlier.annotator)
    throw new HttpProblem(409, 'asked', `${name} has already asked a lead about this item.`)
  }
}

function questionOf({ traceId, annotator, question, askedAt }: QuestionRow): Question {
  return { traceId, annotator, question, askedAt: askedAt.toISOString() }
}

// A labelled or dismissed item keeps its question, so that an undo can bring it back.
const OPEN_QUESTIONS = `
  SELECT * FROM "Question" asked WHERE NOT answered AND NOT EXISTS (
    SELECT FROM "Item" WHERE "traceKey" = asked."traceKey" AND status::text = 'dismissed')`

export async function readQuestion(sql: Sql, traceKey: string): Promise<Question | null> {
  const { rows } = await sql.query<QuestionRow>(`${OPEN_QUESTIONS} AND "traceKey" = $1`, [traceKey])
  return rows.map(questionOf)[0] ?? null
}

export async function listQuestions(sql: Sql, projectId: number): Promise<Question[]> {
  const { rows } = await sql.query<QuestionRow>(
    `${OPEN_QUESTIONS} AND "projectId" = $1 ORDER BY "askedAt" LIMIT ${MOST_LISTED}`,
    [projectId],
  )
  return rows.map(questionOf)
}
