import type { Coverage } from '../../../contract/cases.js'
import type { Models } from '../../../platform/database/types.js'
import { contentTerms } from '../../signals/index.js'

const PROPOSALS = 3
const CANDIDATES = 60

type Proposal = Coverage['categories'][number]['proposals'][number]

/** For each category that has no case in the working set, a few judged traces that differ from each other. */
export async function coverTaxonomy(
  models: Models,
  projectId: number,
  datasetId: number,
): Promise<Coverage> {
  const uncovered = await models.$queryRaw<{ id: string; name: string }[]>`
    WITH held AS MATERIALIZED (
      SELECT "labelId", "traceKey", CASE WHEN "labelId" IS NULL THEN content->'categories' END AS categories
      FROM "Case" WHERE "datasetId" = ${datasetId} AND NOT retired AND hold IS NULL
    )
    SELECT id::text, name FROM "Category"
    WHERE "projectId" = ${projectId} AND NOT archived AND "mergedInto" IS NULL
      AND id NOT IN (SELECT unnest("categoryIds") FROM held JOIN "Judgment" USING ("traceKey") WHERE held."labelId" IS NOT NULL)
      AND name NOT IN (SELECT DISTINCT one->>'name' FROM held, jsonb_array_elements(categories) one)
    ORDER BY position`

  const categories = []
  for (const category of uncovered) {
    const candidates = await readCandidates(models, datasetId, category.id)
    categories.push({ ...category, proposals: mostVaried(candidates) })
  }
  return { categories }
}

/** Those that can grade a live model come first. */
function readCandidates(models: Models, datasetId: number, categoryId: string) {
  return models.$queryRaw<Proposal[]>`
    SELECT judgment."traceId", left(trace.question, 600) AS question, judgment.note
    FROM "Judgment" judgment
    JOIN "Trace" trace ON trace.key = judgment."traceKey"
    WHERE judgment."categoryIds" @> ARRAY[${categoryId}::uuid]
      AND NOT EXISTS (SELECT FROM "Case" WHERE "traceKey" = trace.key AND "datasetId" = ${datasetId})
      AND NOT EXISTS (SELECT FROM "RemovedCase" WHERE "traceKey" = trace.key AND "datasetId" = ${datasetId})
    ORDER BY judgment.correction IS NULL AND judgment."correctCall" IS NULL,
      judgment.highlights = '[]', judgment."firstLabelId" DESC
    LIMIT ${CANDIDATES}`
}

/** Each pick is the one with the largest share of words that no earlier pick has. */
function mostVaried(candidates: Proposal[]): Proposal[] {
  const waiting = candidates.map((proposal) => ({
    proposal,
    terms: [...contentTerms(`${proposal.question ?? ''} ${proposal.note ?? ''}`)],
  }))
  const seen = new Set<string>()
  const novelty = (terms: string[]) =>
    terms.filter((term) => !seen.has(term)).length / (terms.length || 1)

  const picks: Proposal[] = []
  while (picks.length < PROPOSALS) {
    const best = waiting.sort((a, b) => novelty(b.terms) - novelty(a.terms)).shift()
    if (!best || (picks.length > 0 && novelty(best.terms) === 0)) break
    picks.push(best.proposal)
    for (const term of best.terms) seen.add(term)
  }
  return picks
}
