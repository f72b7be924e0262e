import type { StoredPart } from './span.js'

/** Of a trace past its limit: how many requests, and how many spans and log records of each. */
export const LAST_KEPT = 10

/** The records that ended last, among which are the root and the call that answered. */
export function lastRecords(parts: StoredPart[]): StoredPart[] {
  const spans = parts.flatMap((part) => part.spans).sort((one, other) => one.endMs - other.endMs)
  const logs = parts.flatMap((part) => part.logs).sort((one, other) => one.timeMs - other.timeMs)
  const kept = new Set([...spans.slice(-LAST_KEPT), ...logs.slice(-LAST_KEPT)])
  return parts
    .map((part) => ({
      ...part,
      spans: part.spans.filter((span) => kept.has(span)),
      logs: part.logs.filter((log) => kept.has(log)),
    }))
    .filter((part) => part.spans.length + part.logs.length > 0)
}
