import { randomUUID } from 'node:crypto'
import type { LangfuseClient } from '@langfuse/client'
import type { LangfuseConnection } from '../../contract/langfuse.js'
import { DAY_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { Refused, TryLater } from '../../platform/outbox/index.js'

export type Api = LangfuseClient['api']
export type Call = <Result>(use: (api: Api) => PromiseLike<Result>) => Promise<Result>

// The client can only call the global `fetch`. It is given addresses in a scheme of our own, which
// are diverted to the outbound client and would otherwise reach nothing.
const DIVERTED = /^tellback-outbound:\/\/([\w-]+)(.*)$/s
const diversions = new Map<string, (path: string, init?: RequestInit) => Promise<Response>>()
let diverting = false

function divertGlobalFetch(): void {
  if (diverting) return
  diverting = true
  const plain = globalThis.fetch
  globalThis.fetch = (input, init) => {
    const [, id = '', path = ''] = (typeof input === 'string' && DIVERTED.exec(input)) || []
    return diversions.get(id)?.(path, init) ?? plain(input, init)
  }
}

/** Runs one generated call, with no retries. It throws `TryLater` or `Refused`. */
export function langfuseCaller({ outbound, clock }: Context, connection: LangfuseConnection): Call {
  const { baseUrl, publicKey, secretKey } = connection

  async function send(path: string, init?: RequestInit): Promise<Response> {
    const response = await outbound(baseUrl + path, init).catch((error: Error) => {
      const isPolicy = error instanceof HttpProblem && error.code === 'address_refused'
      throw isPolicy ? new Refused(error.message) : new TryLater(error.message)
    })
    const { ok, status, headers } = response
    if (ok) return response
    // The reply's own words may quote what was sent.
    const message = `Langfuse answered ${status} to ${init?.method} ${path.split('?')[0]}`
    if (status < 500 && status !== 408 && status !== 429) throw new Refused(message, status)
    throw new TryLater(message, waitOf(headers.get('retry-after'), clock.now()))
  }

  return async (use) => {
    const { LangfuseClient: Client } = await import('@langfuse/client')
    divertGlobalFetch()
    const id = randomUUID()
    let failure: unknown
    diversions.set(id, (path, init) =>
      send(path, init).catch((error: unknown) => Promise.reject((failure = error))),
    )
    try {
      return await use(
        new Client({ baseUrl: `tellback-outbound://${id}`, publicKey, secretKey }).api,
      )
    } catch (error) {
      throw failure ?? error
    } finally {
      diversions.delete(id)
    }
  }
}

function waitOf(retryAfter: string | null, now: Date): number | undefined {
  if (!retryAfter) return undefined
  const waitMs = /^\d+$/.test(retryAfter)
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter) - now.getTime()
  return waitMs >= 0 ? Math.min(waitMs, DAY_MS) : undefined
}
