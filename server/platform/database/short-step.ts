import { setTimeout as pause } from 'node:timers/promises'
import type pg from 'pg'

const REST_FACTOR = 3
const LONGEST_REST_MS = 100

/**
 * One step of long work. If others wanted the connection meanwhile, it then rests, or each of a
 * request's statements would wait for a step of its own.
 */
export async function shortStep<Result>(
  pool: pg.Pool,
  work: () => Promise<Result>,
): Promise<Result> {
  const began = performance.now()
  const result = await work()
  const restMs = Math.min(REST_FACTOR * (performance.now() - began), LONGEST_REST_MS)
  if (pool.idleCount === 0) await pause(restMs)
  return result
}

export function* slicesOf<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size)
}
