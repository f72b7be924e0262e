import type { Sql } from '../../platform/database/types.js'
import { readSettings } from '../../platform/settings.js'
import type { Candidate } from './candidate.js'
import { assess, LEARNED } from './learning/assess.js'
import { withoutKinds } from './learning/observation.js'
import { RANKING_SETTINGS } from './learning/settings.js'
import { readWeights } from './learning/stored-model.js'

// Newer traces start higher, which ages the older ones without rewriting them.
const RECENCY_START = Date.UTC(2027, 0, 1)
const RECENCY_PER_MS = 0.01 / 86_400_000

const recency = (time: number) => (time - RECENCY_START) * RECENCY_PER_MS

/** The reason on an item that a person sent to review. No signal can give it or take it away. */
export const REQUESTED = 'requested'
const REQUESTED_WEIGHT = 20

export const requestedPriority = (now: number) => REQUESTED_WEIGHT + recency(now)

/** Ranks a project's traces with no further query. Null when there is no reason to look. */
export async function rankerFor(sql: Sql, projectId: number) {
  const { mutedKinds, boosts } = await readSettings(sql, RANKING_SETTINGS, projectId)
  const weights = mutedKinds.includes(LEARNED) ? null : await readWeights(sql, projectId)
  const ignored = [...mutedKinds, REQUESTED]

  return ({ observation, occurredAt }: Candidate) => {
    const assessment = assess(withoutKinds(observation, ignored), weights, mutedKinds)
    if (!assessment) return null
    const evidence = boosts
      .filter(({ segment, value }) => observation.segments[segment] === value)
      .reduce((sum, { by }) => sum + by, assessment.evidence)
    return { priority: evidence + recency(occurredAt), evidence, reasons: assessment.reasons }
  }
}
