import type {
  CanaryChange,
  ExplainQuery,
  Explanation,
  Language,
} from '../../../contract/monitor.js'
import type { Sql } from '../../../platform/database/types.js'
import { findingOf } from '../canary/verdict.js'
import { estimateRate, namesOfRate, rateOf, tallyOf } from '../rates/rates.js'
import type { Sums } from '../rollups/sums.js'
import { findCause, NO_FINDING } from './find-cause.js'
import { readComparison, type Comparison, type Pair } from './read-comparison.js'
import { sentenceOf } from './sentence.js'
import { FEWEST } from './split-change.js'

interface Options {
  language: Language
  /** Leaves out what only the public key vouches for. */
  verifiedOnly?: boolean
  canary?: CanaryChange | null
}

export async function explainChange(sql: Sql, projectId: number, query: ExplainQuery & Options) {
  const comparison = await readComparison(sql, projectId, query, namesOfRate(query.signal))
  return explainRate(comparison, query.signal, query)
}

export function explainRate(
  counts: Comparison<Sums>,
  metric: string,
  options: Options,
): Explanation {
  const tallies = ({ before, after }: Pair<Sums>) => ({
    before: tallyOf(before, metric, options),
    after: tallyOf(after, metric, options),
  })
  const all = tallies(counts.all)
  const segments = counts.segments.map(({ name, strata }) => ({
    name,
    strata: strata
      .map((stratum) => ({ value: stratum.value, ...tallies(stratum) }))
      .filter(({ before, after }) => before.count + after.count > 0),
  }))
  const before = estimateRate(counts.all.before, metric, options)
  const after = estimateRate(counts.all.after, metric, options)

  let unknown: Explanation['unknown'] = null
  if (Math.min(all.before.size, all.after.size) < FEWEST) unknown = 'too_little_data'
  if (before.withheld || after.withheld) unknown = 'feedback_only'
  const split = unknown ? NO_FINDING : findCause({ all, segments })
  const canary = options.canary ? findingOf(options.canary, split, rateOf(metric).worse) : null
  const found = { ...split, unknown, before, after, canary }
  return { ...found, sentence: sentenceOf(found, options.language) }
}
