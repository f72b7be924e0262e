import type { EventInput } from '../contract/events.js'
import type { TraceInput } from '../contract/traces.js'
import { assigner, type Assignment, type TraceMarks } from './assign.js'
import { messageOf, reporterFor } from './errors.js'
import { sendQueue } from './send-queue.js'
import { signTraceToken, type TokenRequest } from './token.js'

export type { Assignment, TokenRequest, TraceInput, TraceMarks }

const FLUSH_MS = 10_000

export interface TellbackOptions {
  /** TELLBACK_URL by default. */
  url?: string
  /** TELLBACK_SECRET_KEY by default. */
  secretKey?: string
  /** TELLBACK_SIGNING_SECRET by default. */
  signingSecret?: string
  /** Hears of everything that was not delivered or signed. Logs a warning by default. */
  onError?: (error: Error) => unknown
  fetch?: typeof fetch
}

type WithOptionalId<Event> = Event extends unknown ? Omit<Event, 'id'> & { id?: string } : never
export type BackendEvent = WithOptionalId<EventInput>

/** The answer that an event is about. Events with the same `id` count once. */
export interface About {
  traceId: string
  conversationId?: string
  id?: string
}

export interface Tellback {
  newTraceId: () => string
  /** The widget's `token` for one trace, made with no request. Undefined if it cannot be signed. */
  signToken: (request: TokenRequest) => Promise<string | undefined>
  trace: (trace: TraceInput) => void
  event: (event: BackendEvent) => void
  /** The conversation went to a person after this answer. */
  handoff: (about: About) => void
  /** What came of the answer: `resolved`, `converted`, `refunded` or a code of your own. */
  outcome: (outcome: About & { name: string; value?: number }) => void
  /** A sign of failure that only your backend sees, under a name of your own. */
  signal: (signal: About & { kind: string }) => void
  /** The user's variant, from a cached copy. The baseline, outside the comparison, on any fault. */
  assign: (experiment: string, userId?: string | number | null) => Promise<Assignment>
  /** The segments and attributes of a trace that is in several experiments. */
  combine: (...assignments: Assignment[]) => TraceMarks
  /** Waits for everything queued so far, for ten seconds by default. Never rejects. */
  flush: (options?: { timeoutMs?: number }) => Promise<void>
}

/** 32 hex digits, which is also a valid OpenTelemetry trace id. */
export function newTraceId(): string {
  return crypto.randomUUID().replaceAll('-', '')
}

/** A client for the host's backend. Its calls never throw: faults go to `onError`. */
export function createTellback(options: TellbackOptions = {}): Tellback {
  const env = typeof process === 'undefined' ? {} : process.env
  const signingSecret = (options.signingSecret ?? env.TELLBACK_SIGNING_SECRET)?.trim()
  const connection = {
    url: (options.url ?? env.TELLBACK_URL)?.trim().replace(/\/+$/, ''),
    secretKey: (options.secretKey ?? env.TELLBACK_SECRET_KEY)?.trim(),
    fetch: options.fetch ?? ((address, init) => fetch(address, init)),
  }
  const report = reporterFor(options.onError ?? ((error) => console.warn(error.message)))
  const traces = sendQueue('traces', connection, report)
  const events = sendQueue('events', connection, report)

  function event(given: BackendEvent) {
    // The id is fixed here, so that a retry is known as a repeat.
    const whole = { ...given, id: given?.id ?? crypto.randomUUID(), at: given?.at ?? Date.now() }
    events.add(`the ${whole.type} event of trace ${whole.traceId}`, whole)
  }

  async function signToken(request: TokenRequest) {
    try {
      if (!signingSecret) throw new Error('set TELLBACK_SIGNING_SECRET or `signingSecret`')
      return await signTraceToken(signingSecret, request)
    } catch (error) {
      report(`signed no token: ${messageOf(error)}`, error)
      return undefined
    }
  }

  function flush({ timeoutMs = FLUSH_MS } = {}) {
    return new Promise<void>((resolve) => {
      const timer = setTimeout(() => {
        report(`flush gave up after ${timeoutMs} ms; sending goes on while this process lives`)
        resolve()
      }, timeoutMs)
      void Promise.all([traces.settled(), events.settled()]).then(() => {
        clearTimeout(timer)
        resolve()
      })
    })
  }

  return {
    newTraceId,
    signToken,
    trace: (trace) => traces.add(`trace ${trace?.id}`, trace),
    event,
    handoff: (about) => event({ ...about, type: 'handoff' }),
    outcome: (outcome) => event({ ...outcome, type: 'outcome' }),
    signal: (signal) => event({ ...signal, type: 'signal' }),
    ...assigner(connection, report),
    flush,
  }
}
