import type { Models } from '../../../platform/database/types.js'
import type { Opinions } from './derive-judgment.js'

export interface TraceOpinions extends Opinions {
  traceKey: string
  traceId: string
  firstLabelId: number
}

/** For each of these traces that has or had a label. `labels` is empty if all are withdrawn. */
export async function readOpinions(tx: Models, traceKeys: string[]): Promise<TraceOpinions[]> {
  // Times are in UTC, so that they sort as text.
  const rows = await tx.$queryRaw<{ opinions: string }[]>`
    SELECT json_build_object(
      'traceKey', own."traceKey",
      'traceId', (array_agg(own."traceId" ORDER BY own."updatedAt" DESC, own.id))[1],
      'firstLabelId', min(own.id),
      'labels', coalesce(json_agg(json_build_object(
        'id', own.id, 'revision', own.revision, 'annotator', own.annotator, 'verdict', own.verdict,
        'note', own.note, 'correction', own.correction, 'correctCall', own."correctCall",
        'categoryIds', own."categoryIds",
        'highlights', own.highlights, 'failingStep', own."failingStep", 'needsSecond', own."needsSecond",
        'updatedAt', own."updatedAt" AT TIME ZONE 'UTC',
        'pinnedDigest', (SELECT md5(pinned::text) FROM "LabelRevision"
                         WHERE own.together > 1 AND "labelId" = own.id AND revision = own.revision)
      ) ORDER BY own.id) FILTER (WHERE NOT own.withdrawn), '[]'),
      'settlement', (
        SELECT json_build_object('labelId', "labelId", 'verdict', verdict, 'lead', lead,
                                 'settledAt', "settledAt" AT TIME ZONE 'UTC')
        FROM "Settlement" WHERE "traceKey" = own."traceKey"),
      'filings', ARRAY(
        SELECT json_build_object('categoryId', "categoryId", 'filed', filed)
        FROM "Filing" WHERE "traceKey" = own."traceKey"),
      'unsortedIds', ARRAY(SELECT "categoryId" FROM "Unsorted" WHERE "traceKey" = own."traceKey"),
      'secondDismissed', coalesce(
        (SELECT status = 'dismissed' AND "wantsSecond" FROM "Item" WHERE "traceKey" = own."traceKey"), false)
    )::text AS opinions
    FROM (
      SELECT *, count(*) OVER (PARTITION BY "traceKey") AS together FROM "Label"
      WHERE "traceKey" = ANY(${traceKeys}::uuid[])
    ) own
    GROUP BY own."traceKey"`
  return rows.map(({ opinions }) => JSON.parse(opinions) as TraceOpinions)
}
