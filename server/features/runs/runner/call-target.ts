import type { Case, Reply } from '../../../contract/cases.js'

/** In bytes. */
export const LONGEST_REPLY = 16 * 1024 * 1024

/** Must give up when the signal aborts. */
export type CallTarget = (evalCase: Case, signal: AbortSignal) => Promise<Reply>

/** The target gave no answer. With `retry`, another try may get one. */
export class TargetError extends Error {
  readonly retry: { afterMs?: number } | undefined

  constructor(message: string, retry?: { afterMs?: number }) {
    super(message)
    this.retry = retry
  }
}

/** The target cannot be given all of the case, so no answer of its could be graded fairly. */
export class NotReplayable extends Error {}

export function hideSecrets(text: string, secrets: string[]): string {
  return secrets
    .filter(Boolean)
    .toSorted((one, other) => other.length - one.length)
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text)
}
