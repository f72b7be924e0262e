import type { Fact } from './fact.js'

/** Every trace has a fact, so it is stored as a list of values. New fields go at the end. */
const FIELDS = Object.keys({
  projectId: true,
  environment: true,
  at: true,
  weight: true,
  segments: true,
  variant: true,
  userHash: true,
  conversationKey: true,
  signals: true,
  unverified: true,
  outcomes: true,
  reportsOutcome: true,
  latencyMs: true,
  scores: true,
  usage: true,
} satisfies Record<keyof Fact, true>) as (keyof Fact)[]

export const writeFact = (fact: Fact) => JSON.stringify(FIELDS.map((field) => fact[field]))

export function readFact(stored: string | null): Fact | null {
  if (!stored) return null
  const values = JSON.parse(stored) as unknown[] | Fact
  // Earlier versions stored the fields by name.
  if (!Array.isArray(values)) return values
  const fact: Partial<Record<keyof Fact, unknown>> = {}
  for (const [index, field] of FIELDS.entries()) fact[field] = values[index] ?? undefined
  return fact as Fact
}
