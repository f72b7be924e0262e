import * as z from 'zod'
import type { JudgeVersion } from '../../../generated/prisma/client.js'
import type { Database, Models, Sql } from '../../../platform/database/types.js'
import { splitOf } from '../../datasets/index.js'
import { readTaxonomy } from '../../labels/index.js'
import { pinnedTrace } from '../../traces/index.js'

const MOST_READ = 2000
const EXAMPLES_A_SIDE = 4

/** A reference, so that a judge holds no text that an erasure would miss. */
const labelReference = z.object({
  labelId: z.int(),
  revision: z.int(),
  fails: z.boolean(),
})
export type LabelReference = z.infer<typeof labelReference>
export const examplesOf = ({ examples }: { examples: unknown }) =>
  z.array(labelReference).parse(examples)

export interface Labelled extends LabelReference {
  traceKey: string
  traceId: string
  conversationId: string | null
  /** The key of its conversation, or its own if it has none. */
  conversation: string
}

/**
 * SQL for whether a `judgment` has the failure of category $2, or null if nobody can tell: a failure
 * that is not filed yet, or waits for a re-sort, may well belong to it.
 */
const HAS_FAILURE = `CASE
  WHEN judgment.verdict = 'pass' THEN false
  WHEN $2::uuid = ANY(judgment."unsortedIds") THEN NULL
  WHEN $2::uuid = ANY(judgment."categoryIds") THEN true
  WHEN judgment.filed AND NOT judgment."categoryIds" <@ judgment."unsortedIds" THEN false END`

interface Wanted {
  projectId: number
  categoryId: string
  /** SQL that is true of a `trace` to which the judge applies. */
  applies: string
}

/** The latest settled traces that have the category's failure, or that do not. */
export async function readLabelled(sql: Sql, wanted: Wanted, fails: boolean): Promise<Labelled[]> {
  const { rows } = await sql.query<Labelled>(
    `SELECT judgment."labelId", past.revision, ${fails} AS fails, judgment."traceKey", judgment."traceId",
       coalesce(pinned->>'conversationId', held."conversationId") AS "conversationId",
       coalesce(held."conversationKey", judgment."traceKey") AS conversation
     FROM "Judgment" judgment
       JOIN "LabelRevision" past ON past."labelId" = judgment."labelId" AND past.revision = judgment."labelRevision"
       JOIN "Trace" held ON held.key = judgment."traceKey",
       LATERAL (SELECT judgment."traceKey" AS key, pinned->'steps' AS steps) trace
     WHERE judgment."projectId" = $1 AND judgment.state = 'settled' AND ${HAS_FAILURE} = ${fails}
       AND pinned->>'answer' <> '' AND ${wanted.applies}
     ORDER BY judgment."firstLabelId" DESC LIMIT ${MOST_READ}`,
    [wanted.projectId, wanted.categoryId],
  )
  return rows
}

export function isTrain({ traceId, conversationId }: Labelled): boolean {
  return splitOf({ origin: { traceId, conversationId }, input: [] }) === 'train'
}

/** Turns of one conversation are not independent evidence. */
export function oneAConversation(labels: Labelled[]): Labelled[] {
  return [...new Map(labels.map((label) => [label.conversation, label])).values()]
}

export async function chooseExamples(sql: Sql, projectId: number, categoryId: string) {
  const examples: LabelReference[] = []
  for (const fails of [true, false]) {
    const labels = await readLabelled(sql, { projectId, categoryId, applies: 'true' }, fails)
    const chosen = oneAConversation(labels.filter(isTrain)).slice(0, EXAMPLES_A_SIDE)
    examples.push(...chosen.map((label) => labelReference.parse(label)))
  }
  return examples
}

/**
 * Each reference with what the team holds about its trace now. Those that were withdrawn, disputed
 * or unfiled since are left out.
 */
export async function asJudgedNow<Reference extends LabelReference>(
  { prisma, pool }: Database,
  { projectId, categoryId }: { projectId: number; categoryId: string | null },
  references: Reference[],
) {
  if (!categoryId || references.length === 0) return []
  const survivorId = (await readTaxonomy(prisma, projectId)).get(categoryId)?.id ?? categoryId
  const { rows } = await pool.query<{ id: number; fails: boolean; note: string | null }>(
    `SELECT label.id, ${HAS_FAILURE} AS fails, judgment.note
     FROM "Label" label JOIN "Judgment" judgment USING ("traceKey")
     WHERE label.id = ANY($1::int[]) AND ${HAS_FAILURE} IS NOT NULL`,
    [references.map(({ labelId }) => labelId), survivorId],
  )
  const byLabel = new Map(rows.map(({ id, ...judged }) => [id, judged]))
  return references.flatMap((reference) => {
    const judged = byLabel.get(reference.labelId)
    return judged ? [{ ...reference, ...judged }] : []
  })
}

/** A version's examples, without those whose judgment no longer says what they were chosen for. */
export async function standingExamples(db: Database, version: JudgeVersion) {
  const examples = examplesOf(version)
  if (examples.length === 0) return []
  const judge = await db.prisma.judge.findUniqueOrThrow({ where: { id: version.judgeId } })
  const judged = await asJudgedNow(db, judge, examples)
  return judged.filter(({ labelId, fails }) =>
    examples.some((example) => example.labelId === labelId && example.fails === fails),
  )
}

/** What each label judged. One that has been erased is left out. */
export async function withPins<Reference extends LabelReference>(
  models: Models,
  references: Reference[],
) {
  const revisions = await models.labelRevision.findMany({
    where: { OR: references.map(({ labelId, revision }) => ({ labelId, revision })) },
  })
  return references.flatMap((reference) => {
    const found = revisions.find(
      ({ labelId, revision }) => labelId === reference.labelId && revision === reference.revision,
    )
    if (!found?.pinned) return []
    return [{ ...reference, trace: pinnedTrace.parse(found.pinned) }]
  })
}
