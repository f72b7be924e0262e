import { weighCues } from './cues.js'
import { featuresOf, weigh } from './features.js'
import type { Observation } from './observation.js'
import { signalEvidence, weightOf } from './weights.js'

const WORDING = 'wording'
export const LEARNED = 'learned'
/** What a trace with no signal needs to become an item. */
const ITEM_EVIDENCE = 0.4
/** What the model must add to be named as a reason. */
const LEARNED_EVIDENCE = 0.5

function wordingOf(observation: Observation, mutedKinds: string[]) {
  return weighCues(mutedKinds.includes(WORDING) ? [] : observation.cues)
}

/** The built-in score, and the features from which a model corrects it. */
export function encode(observation: Observation, mutedKinds: string[]) {
  const wording = wordingOf(observation, mutedKinds)
  const builtIn = signalEvidence(observation) + wording.evidence
  return { builtIn, features: featuresOf(observation, wording) }
}

/** The evidence of a failure, with its reasons, weightiest first. Null if there is no reason. */
export function assess(
  observation: Observation,
  weights: Float32Array | null,
  mutedKinds: string[],
) {
  const wording = wordingOf(observation, mutedKinds)
  const learned = weights ? weigh(weights, featuresOf(observation, wording)) : 0
  const evidence = signalEvidence(observation) + wording.evidence + learned
  const reasons = observation.signals
    .map(({ kind }) => kind)
    .filter((kind) => weightOf(kind) > 0)
    .toSorted((a, b) => weightOf(b) - weightOf(a))
  if (reasons.length > 0) return { evidence, reasons }

  if (evidence < ITEM_EVIDENCE) return null
  const worded = wording.evidence >= ITEM_EVIDENCE
  if (worded) reasons.push(WORDING)
  if (observation.hasAnswer && learned > (worded ? LEARNED_EVIDENCE : 0)) reasons.push(LEARNED)
  return reasons.length > 0 ? { evidence, reasons } : null
}
