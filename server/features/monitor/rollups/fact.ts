import type { Sums } from './sums.js'

/** The model calls of one trace that share a model and an operation. */
export interface Usage {
  /** Empty when it is not known, or past the cap on models. */
  model: string
  operation: string
  /**
   * Calls: `calls`, `uncounted` and `estimated`. Tokens: `input`, `cacheRead`, `cacheWrite`, `output`
   * and `cacheUnknown`, the estimated input that says nothing of the cache.
   */
  sums: Sums
}

/** All that the monitor knows of one answer. It holds no text. */
export interface Fact {
  projectId: number
  environment: string
  /** Epoch milliseconds. */
  at: number
  /** How many answers it stands for. 0 if it is held only because of its feedback. */
  weight: number
  /** Those that are kept apart, with `model` and `promptVersion`. */
  segments: Record<string, string>
  /** The `variant` segment as it was sent, whatever the caps. */
  variant?: string
  userHash?: string
  conversationKey?: string
  signals: string[]
  /** Those of the signals that only the public key vouches for. */
  unverified: string[]
  /** Set on a conversation's first answer alone: the outcomes that hold for the conversation. */
  outcomes?: string[]
  /** An outcome of its conversation was reported on it. */
  reportsOutcome?: boolean
  latencyMs?: number
  /** `weight` is how many of the trace's like the score stands for, where a sample is scored. */
  scores: { name: string; value: number; weight: number }[]
  usage: Usage[]
}

/** A trace's fact as it was, and as it is now. Null where it had or has none. */
export interface FactChange {
  traceKey: string
  before: Fact | null
  after: Fact | null
}
