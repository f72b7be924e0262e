import type { Problem, UnknownFieldsNote } from '../contract/common.js'
import type { BatchReply } from '../contract/events.js'
import { messageOf } from './errors.js'

const ATTEMPTS = 10
const REQUEST_MS = 15_000
const FIRST_BACKOFF_MS = 500
const LONGEST_BACKOFF_MS = 30_000
const LONGEST_RETRY_AFTER_MS = 3_600_000

export interface Connection {
  url?: string
  secretKey?: string
  fetch: typeof fetch
}

export type Result =
  | { ok: true; rejected: BatchReply['rejected']; unknownFields: string[] }
  | { ok: false; reason: string; status?: number; retryAfterMs?: number }

/** What is wrong with the client's settings, if anything. */
export function faultOf({ url = '', secretKey = '' }: Connection): string | undefined {
  if (!/^https?:\/\//i.test(url)) return 'set TELLBACK_URL or `url` to an http or https address'
  if (!/^[!-~]+$/.test(secretKey)) return 'set TELLBACK_SECRET_KEY or `secretKey` to a secret key'
  return undefined
}

/** Posts JSON, and retries what may pass later. The server ignores repeats. Never rejects. */
export async function post(connection: Connection, path: string, body: string): Promise<Result> {
  const fault = faultOf(connection)
  if (fault) return { ok: false, reason: fault }
  for (let attempt = 1; ; attempt++) {
    const result = await postOnce(connection, path, body)
    if (result.ok || !mayPassLater(result.status) || attempt === ATTEMPTS) return result
    const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** (attempt - 1), LONGEST_BACKOFF_MS)
    const waitMs = Math.max(result.retryAfterMs ?? 0, backoff * (1 - Math.random() / 2))
    await new Promise((resolve) => setTimeout(resolve, waitMs))
  }
}

function mayPassLater(status?: number): boolean {
  return status === undefined || status === 408 || status === 429 || status >= 500
}

async function postOnce(connection: Connection, path: string, body: string): Promise<Result> {
  const { url, secretKey, fetch } = connection
  try {
    const response = await fetch(`${url}${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${secretKey}`, 'content-type': 'application/json' },
      body,
      signal: AbortSignal.timeout(REQUEST_MS),
    })
    const { status, headers } = response
    // A proxy's error page is not JSON.
    const reply: Partial<Problem & BatchReply & UnknownFieldsNote> | null = await response
      .json()
      .catch(() => null)
    if (response.ok && reply?.accepted !== undefined) {
      return { ok: true, rejected: reply.rejected ?? [], unknownFields: reply.unknownFields ?? [] }
    }
    const reason = reply?.detail ?? `HTTP ${status} from ${url}, with no reply of Tellback's`
    return { ok: false, status, reason, retryAfterMs: delayOf(headers.get('retry-after') ?? '') }
  } catch (error) {
    return { ok: false, reason: messageOf(error) }
  }
}

/** Retry-After is seconds or a date. */
function delayOf(retryAfter: string): number {
  const isSeconds = /^\d+$/.test(retryAfter)
  const ms = isSeconds ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now()
  return Math.min(ms || 0, LONGEST_RETRY_AFTER_MS)
}
