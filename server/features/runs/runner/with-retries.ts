import { setTimeout } from 'node:timers/promises'
import { TargetError } from './call-target.js'

const FIRST_WAIT_MS = 500
const LONGEST_WAIT_MS = 120_000
const FAILURES_OF_A_DEAD_TARGET = 20

export interface RetryOptions {
  /** Further tries after the first. */
  retries: number
  /** For each try. */
  timeoutMs: number
  signal?: AbortSignal
  pause?: (ms: number) => Promise<unknown>
}

type Call<Reply> = (signal: AbortSignal) => Promise<Reply>

/** For all the calls to one endpoint. */
export function withRetries({ retries, timeoutMs, signal, ...options }: RetryOptions) {
  const pause = options.pause ?? ((ms) => setTimeout(ms, undefined, { signal }))
  let failuresInARow = 0

  async function callOnce<Reply>(call: Call<Reply>) {
    const deadline = AbortSignal.timeout(timeoutMs)
    const started = performance.now()
    try {
      const reply = await call(signal ? AbortSignal.any([signal, deadline]) : deadline)
      return { reply, latencyMs: Math.round(performance.now() - started) }
    } catch (error) {
      signal?.throwIfAborted()
      throw deadline.aborted
        ? new TargetError(`No answer within ${timeoutMs / 1000} s.`, {})
        : error
    }
  }

  /** Undefined when another try is not worth it. */
  function waitBeforeRetry(error: unknown, tried: number): number | undefined {
    if (!(error instanceof TargetError) || !error.retry || tried > retries) return undefined
    const { afterMs } = error.retry
    if (afterMs !== undefined) return afterMs <= LONGEST_WAIT_MS ? afterMs : undefined
    // Backing off for every case of a large dataset would take hours to say that the app is down.
    if (failuresInARow >= FAILURES_OF_A_DEAD_TARGET) return undefined
    return Math.min(FIRST_WAIT_MS * 2 ** (tried - 1), LONGEST_WAIT_MS)
  }

  return async <Reply>(call: Call<Reply>): Promise<{ reply: Reply; latencyMs: number }> => {
    for (let tried = 1; ; tried += 1) {
      try {
        const answered = await callOnce(call)
        failuresInARow = 0
        return answered
      } catch (error) {
        const waitMs = waitBeforeRetry(error, tried)
        if (waitMs === undefined) {
          failuresInARow += 1
          throw error
        }
        await pause(waitMs)
      }
    }
  }
}
