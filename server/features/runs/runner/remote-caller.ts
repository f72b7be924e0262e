import * as z from 'zod'
import type { Reply } from '../../../contract/cases.js'
import type { RemoteTarget, ReplyPaths } from '../../../contract/targets.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { exactJson, jsonObjectIn } from '../../datasets/index.js'
import { hideSecrets, LONGEST_REPLY, TargetError, type CallTarget } from './call-target.js'
import { traceIdIn } from './marks.js'
import { readReply } from './read-reply.js'
import { replayChat } from './replay-chat.js'
import { fillTemplate, sentCase } from './sent-case.js'
import { eventsIn, readStream } from './read-stream.js'

const LONGEST_MESSAGE = 260

type Fields = Record<string, string>

/** What tells a test's request from a user's: headers to send, and the trace that the reply names. */
interface Marks {
  headers?: Fields
  onTraceId?: (traceId: string) => void
}

export function callerOf(target: RemoteTarget, send: typeof fetch, marks: Marks = {}): CallTarget {
  const url = new URL(target.type === 'openai' ? target.baseUrl : target.url)
  const own = { ...target.headers }
  const key: Fields = 'key' in target && target.key ? { authorization: `Bearer ${target.key}` } : {}
  if (target.type === 'openai') {
    url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, '/chat/completions')
  }
  const post = posterTo(url, send, { ...key, ...own, ...marks.headers }, marks.onTraceId)
  const secrets = [...Object.values({ ...key, ...own }), ...url.searchParams.values()]
    .flatMap((value) => value.split(' '))
    .filter(({ length }) => length > 'Bearer'.length)

  const call: CallTarget = async (evalCase, signal) => {
    if (target.type === 'openai') {
      return replayChat(target, evalCase, async (request) => (await post(request, signal)).body)
    }
    const fields = sentCase(evalCase)
    const request = target.body ? fillTemplate(target.body, fields) : fields
    const { body, type, events } = await post(request, signal)
    return events ? readStream(events, target) : readWhole(body, type, target)
  }
  return (evalCase, signal) =>
    call(evalCase, signal).catch((error: unknown) => {
      if (!(error instanceof TargetError)) throw error
      // It may quote the reply, and the reply a key, which must be hidden before it is cut.
      const message = hideSecrets(error.message, secrets).replaceAll(/\s+/g, ' ')
      throw new TargetError(message.slice(0, LONGEST_MESSAGE), error.retry)
    })
}

/** Checks on an envelope, or on a sign-in page, would give verdicts that mean nothing. */
function readWhole(body: string, type: string, paths: ReplyPaths): Reply {
  // The AI SDK's text stream says nothing else when its model is down.
  if (body === '') throw new TargetError('The reply is empty.', {})
  if (!paths.answerPath && (type.includes('json') || jsonObjectIn(body))) {
    throw new TargetError('The reply is JSON. Set answerPath to where the answer is in it.')
  }
  if (/^\s*<(?:!doctype html|html)/i.test(body)) {
    throw new TargetError('The reply is a web page, not an answer.')
  }
  return readReply(body, paths)
}

function posterTo(url: URL, send: typeof fetch, fields: Fields, onTraceId: Marks['onTraceId']) {
  const headers = new Headers({ 'content-type': 'application/json' })
  for (const [name, value] of Object.entries(fields)) headers.set(name, value)
  const report = (traceId: string | undefined) => traceId && onTraceId?.(traceId)

  return async (request: unknown, signal: AbortSignal) => {
    // A redirect would take the headers, and the case, to an address that nobody named.
    const init = { method: 'POST', headers, signal, redirect: 'manual' } as const
    const response = await send(url, { ...init, body: exactJson(request) }).catch(
      (error: unknown) => {
        throw unreachable(url, error)
      },
    )
    // A reply that breaks off has still made a trace.
    report(traceIdIn(response.headers, []))
    const body = await readBody(response)
    const type = response.headers.get('content-type') ?? ''
    const events = response.ok ? eventsIn(body, type) : undefined
    report(traceIdIn(response.headers, events?.map(({ data }) => data) ?? [jsonObjectIn(body)]))
    if (!response.ok) throw refusal(response, body)
    return { body, type, events }
  }
}

async function readBody({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = []
  let size = 0
  try {
    for await (const chunk of body ?? []) {
      size += chunk.length
      if (size > LONGEST_REPLY) break
      chunks.push(chunk)
    }
  } catch {
    throw new TargetError('The reply broke off before its end.', {})
  }
  if (size > LONGEST_REPLY) throw new TargetError('The reply is over the limit of 16 MiB.')
  return new TextDecoder().decode(Buffer.concat(chunks))
}

const withCode = z.object({ cause: z.object({ code: z.string() }) })

function unreachable(url: URL, error: unknown): TargetError {
  if (error instanceof HttpProblem) {
    return new TargetError(error.message, error.status >= 500 ? {} : undefined)
  }
  // Only the code is kept, because a message may quote a header.
  const code = withCode.safeParse(error).data?.cause.code
  return new TargetError(`Cannot reach ${url.host}${code ? ` (${code})` : ''}.`, {})
}

function refusal({ status, headers }: Response, body: string): TargetError {
  const said = body.trim()
  const message = `The target answered ${status}${said ? `: ${said}` : '.'}`
  const mayPass = status === 408 || status === 429 || status >= 500
  return new TargetError(message, mayPass ? { afterMs: retryAfterMs(headers) } : undefined)
}

/** Retry-After is seconds, or a date by the target's own clock. */
function retryAfterMs(headers: Headers): number | undefined {
  const after = headers.get('retry-after')
  if (!after) return undefined
  const ms = /^[\d.]+$/.test(after)
    ? Number(after) * 1000
    : Date.parse(after) - Date.parse(headers.get('date') ?? '')
  return ms >= 0 ? ms : undefined
}
