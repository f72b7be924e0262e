import { crc32 } from 'node:zlib'
import type { Wording } from './cues.js'
import type { Observation, Words } from './observation.js'

export const BUCKETS = 2 ** 16
/** Signals, cues and segments have buckets of their own, which no word can fall into. */
const NAMED_BUCKETS = 2 ** 13
const MOST_TOKENS = 60
const TOKEN = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}'])+|[?!]/gu

// The larger a feature's value, the fewer labels it takes to move its weight.
const SIGNAL_VALUE = 1.5
const CUE_VALUE = 0.5
const SEGMENT_VALUE = 0.7
const WORDING_VALUE = 3
const LENGTH_VALUE = 0.3
const TEXT_NORM = 1.2

/** Values by bucket. Words are hashed, so a stored model holds no text. */
export type Features = Map<number, number>

type Place = 'answer' | 'next'

const namedBucket = (name: string) => crc32(name) % NAMED_BUCKETS
const textBucket = (term: string) => NAMED_BUCKETS + (crc32(term) % (BUCKETS - NAMED_BUCKETS))

export const signalFeatures = (kinds: string[]): Features =>
  new Map(kinds.map((kind) => [namedBucket(`signal ${kind}`), SIGNAL_VALUE]))

export function featuresOf(observation: Observation, wording: Wording): Features {
  const features = signalFeatures(observation.signals.map(({ kind }) => kind))
  features.set(namedBucket('wording'), wording.evidence * WORDING_VALUE)
  for (const cue of wording.cues) features.set(namedBucket(`cue ${cue}`), CUE_VALUE)
  for (const [name, value] of Object.entries(observation.segments)) {
    features.set(namedBucket(`segment ${name}=${value}`), SEGMENT_VALUE)
  }
  addText(features, 'answer', observation.answer)
  addText(features, 'next', observation.next)
  return features
}

/** Words and pairs of words. In Chinese each character is a word. */
export function wordsOf(place: Place, text: string): Words {
  const tokens = text.match(TOKEN)?.slice(0, MOST_TOKENS) ?? []
  const pairs = tokens.map((token, index) => `${tokens[index - 1] ?? ''} ${token}`)
  const terms = [...new Set([...tokens, ...pairs])]
  return { tokens: tokens.length, buckets: terms.map((term) => textBucket(`${place} ${term}`)) }
}

function addText(features: Features, place: Place, { tokens, buckets }: Words): void {
  if (tokens === 0) return
  const value = TEXT_NORM / Math.sqrt(buckets.length)
  for (const bucket of buckets) features.set(bucket, value)
  features.set(namedBucket(`length ${place}`), Math.log(tokens / 10) * LENGTH_VALUE)
}

export function weigh(weights: Float32Array, features: Features): number {
  let sum = 0
  for (const [bucket, value] of features) sum += (weights[bucket] ?? 0) * value
  return sum
}
