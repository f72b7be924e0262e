import type { Measure, PairAgreement } from '../../../contract/agreement.js'
import type { Database } from '../../../platform/database/types.js'
import { cohensKappa, observedAgreement } from '../../../platform/statistics/kappa.js'
import { readTaxonomy, survivorsOf, type Taxonomy } from '../categories.js'
import { blindPair, type LabelHistory, type Opinion } from './blind-pair.js'
import { LATEST_LABELS } from './latest-labels.js'

const HISTORIES = `
  SELECT json_agg(json_build_object('annotator', annotator, 'revisions', (
      SELECT json_agg(json_build_object(
        'fails', verdict = 'fail', 'categoryIds', "categoryIds", 'isUndo', restores IS NOT NULL,
        'at', date_part('epoch', "createdAt")) ORDER BY revision)
      FROM "LabelRevision" WHERE "labelId" = shared.id)
    ) ORDER BY id) AS labels
  FROM (
    SELECT *, count(*) OVER (PARTITION BY "traceKey") AS together FROM (${LATEST_LABELS}) latest
  ) shared
  WHERE together > 1 GROUP BY "traceKey"`

type Pair = [Opinion, Opinion]

function measure(pairs: Pair[], saysYes: (opinion: Opinion) => boolean): Measure {
  const counts = {
    total: pairs.length,
    first: pairs.filter(([one]) => saysYes(one)).length,
    second: pairs.filter(([, other]) => saysYes(other)).length,
    both: pairs.filter((pair) => pair.every(saysYes)).length,
  }
  return { agreement: observedAgreement(counts), kappa: cohensKappa(counts) }
}

/** Those that either annotator chose, the most used first. */
function byCategory(pairs: Pair[], taxonomy: Taxonomy): PairAgreement['categories'] {
  const chosenIds = new Set(pairs.flat().flatMap(({ categoryIds }) => categoryIds))
  const categories = [...chosenIds].map((id) => {
    const chose = ({ categoryIds }: Opinion) => categoryIds.includes(id)
    const used = pairs.filter((pair) => pair.some(chose)).length
    return { id, name: taxonomy.get(id)?.name ?? '', used, ...measure(pairs, chose) }
  })
  return categories.toSorted((a, b) => b.used - a.used || a.name.localeCompare(b.name))
}

/** The pairs that share most traces come first. */
export async function readAgreement(db: Database, projectId: number): Promise<PairAgreement[]> {
  const taxonomy = await readTaxonomy(db.prisma, projectId)
  const { rows } = await db.pool.query<{ labels: LabelHistory[] }>(HISTORIES, [projectId])
  const shared = new Map<string, { annotators: [string, string]; pairs: Pair[] }>()
  for (const { labels } of rows) {
    const [one, other] = blindPair(labels)
      .map((opinion) => ({ ...opinion, categoryIds: survivorsOf(taxonomy, opinion.categoryIds) }))
      .toSorted((a, b) => (a.annotator < b.annotator ? -1 : 1))
    if (!one || !other) continue
    const annotators: [string, string] = [one.annotator, other.annotator]
    const key = JSON.stringify(annotators)
    if (!shared.has(key)) shared.set(key, { annotators, pairs: [] })
    shared.get(key)?.pairs.push([one, other])
  }
  const agreements = [...shared.values()].map(({ annotators, pairs }) => ({
    annotators,
    shared: pairs.length,
    verdict: measure(pairs, ({ fails }) => fails),
    categories: byCategory(pairs, taxonomy),
  }))
  const namesOf = ({ annotators }: PairAgreement) => annotators.join(' ')
  return agreements.toSorted((a, b) => b.shared - a.shared || namesOf(a).localeCompare(namesOf(b)))
}
