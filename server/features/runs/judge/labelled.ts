import * as z from 'zod'
import type { Models, Sql } from '../../../platform/database/types.js'
import { splitOf } from '../../datasets/index.js'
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

const FILED = `SELECT FROM "LabelCategory" WHERE "labelId" = label.id AND NOT unsorted`
const IN_CATEGORY = `label.verdict = 'fail' AND EXISTS (${FILED} AND "categoryId" = $2)`
// A failure that is not filed yet may well belong to the category.
const OUTSIDE_CATEGORY = `(label.verdict = 'pass' OR EXISTS (${FILED}) AND NOT EXISTS (
  SELECT FROM "LabelCategory" WHERE "labelId" = label.id AND "categoryId" = $2))`

interface Wanted {
  projectId: number
  categoryId: string
  /** SQL that is true of a `trace` to which the judge applies. */
  applies: string
}

/** The latest settled labels that have the category's failure, or that do not. */
export async function readLabelled(sql: Sql, wanted: Wanted, fails: boolean): Promise<Labelled[]> {
  const { rows } = await sql.query<Labelled>(
    `SELECT label.id AS "labelId", label.revision, ${fails} AS fails, label."traceKey", label."traceId",
       coalesce(pinned->>'conversationId', held."conversationId") AS "conversationId",
       coalesce(held."conversationKey", label."traceKey") AS conversation
     FROM "Label" label
       JOIN "LabelRevision" past ON past."labelId" = label.id AND past.revision = label.revision
       JOIN "Trace" held ON held.key = label."traceKey",
       LATERAL (SELECT label."traceKey" AS key, pinned->'steps' AS steps) trace
     WHERE label."projectId" = $1 AND label.settled AND ${fails ? IN_CATEGORY : OUTSIDE_CATEGORY}
       AND pinned->>'answer' <> '' AND ${wanted.applies}
     ORDER BY label.id DESC LIMIT ${MOST_READ}`,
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
    return [{ ...reference, note: found.note, trace: pinnedTrace.parse(found.pinned) }]
  })
}
