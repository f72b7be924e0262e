/** SQL: whether `judgment` meets the rule of `dataset`. A category means what it was merged into. */
export const MEETS_RULE = `(
  judgment.verdict::text = coalesce(dataset.rule->>'verdict', judgment.verdict::text)
  AND (dataset.rule->'withCorrection' = 'false' OR coalesce(judgment.correction, '') <> ''
    OR judgment."correctCall" IS NOT NULL)
  AND (dataset.rule->'categoryIds' = '[]' OR EXISTS (
    WITH RECURSIVE meant(id) AS (
      SELECT jsonb_array_elements_text(dataset.rule->'categoryIds')::uuid
      UNION SELECT "mergedInto" FROM "Category" JOIN meant USING (id)
    )
    SELECT FROM meant WHERE id = ANY(judgment."categoryIds"))))`

/** SQL: each case (`kept`), with its `dataset` and the `judgment` that it follows, if any. */
export const CASES_WITH_JUDGMENTS = `"Case" kept
  JOIN "Dataset" dataset ON dataset.id = kept."datasetId"
  LEFT JOIN "Judgment" judgment ON judgment."traceKey" = kept."traceKey" AND kept."labelId" IS NOT NULL`

/** SQL: what a case has to follow. It is the judgment's digest, or the reason why there is none. */
export const STANDING = `CASE
  WHEN judgment.state IS NULL THEN 'withdrawn'
  WHEN judgment.state <> 'settled' THEN judgment.state::text
  WHEN kept."byRule" AND dataset.rule IS NOT NULL AND NOT ${MEETS_RULE} THEN 'unmatched'
  ELSE judgment.digest::text END`

/** SQL: the case's content and hold are out of date. */
export const IS_BEHIND = `(kept."labelId" IS NOT NULL AND kept.followed IS DISTINCT FROM ${STANDING})`
