import * as z from 'zod'
import type { Case } from '../../../contract/cases.js'
import type { RemoteTarget } from '../../../contract/targets.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { jsonObjectIn, messagesWithLookups } from '../../datasets/index.js'
import { hideSecrets, TargetError, type CallTarget } from './call-target.js'
import { readCompletion, readReply } from './read-reply.js'
import { fillTemplate, sentCase } from './sent-case.js'

const EXCERPT_LENGTH = 200

type Fields = Record<string, string>
type OpenAiTarget = Extract<RemoteTarget, { type: 'openai' }>

export function callerOf(
  target: RemoteTarget,
  send: typeof fetch,
  extraHeaders: Fields = {},
): CallTarget {
  if (target.type === 'openai') {
    const url = new URL(target.baseUrl)
    url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, '/chat/completions')
    const key: Fields = target.key ? { authorization: `Bearer ${target.key}` } : {}
    const post = posterTo(url, send, { ...key, ...target.headers }, extraHeaders)
    return async (evalCase, signal) => {
      const { body } = await post(chatRequest(target, evalCase), signal)
      return readCompletion(body)
    }
  }

  const post = posterTo(new URL(target.url), send, target.headers ?? {}, extraHeaders)
  return async (evalCase, signal) => {
    const fields = sentCase(evalCase)
    const request = target.body ? fillTemplate(target.body, fields) : fields
    const { body, type } = await post(request, signal)
    // Checks on an envelope, or on a sign-in page, would give verdicts that mean nothing.
    if (type.includes('event-stream')) {
      throw new TargetError('The reply is an event stream. Ask the app for a whole answer.')
    }
    if (!target.answerPath && (type.includes('json') || jsonObjectIn(body))) {
      throw new TargetError('The reply is JSON. Set answerPath to where the answer is in it.')
    }
    if (/^\s*<(?:!doctype html|html)/i.test(body)) {
      throw new TargetError('The reply is a web page, not an answer.')
    }
    return readReply(body, target)
  }
}

const offeredTools = z.array(
  z.looseObject({ type: z.unknown().optional(), name: z.unknown().optional() }),
)

function chatRequest({ model, systemPrompt, parameters }: OpenAiTarget, evalCase: Case) {
  const recorded = messagesWithLookups(evalCase)
  const messages =
    systemPrompt === undefined
      ? recorded
      : [
          { role: 'system', content: systemPrompt },
          ...recorded.filter(({ role }) => role !== 'system'),
        ]
  return { tools: toolsOf(evalCase), ...parameters, model, messages, stream: false }
}

/** Traces record a tool either as the chat API takes it, or as the bare function. */
function toolsOf({ tools }: Case) {
  const offered = offeredTools.parse(JSON.parse(tools ?? '[]'))
  if (offered.length === 0) return undefined
  return offered.map(({ type = 'function', ...rest }) =>
    rest.name ? { type, function: rest } : { type, ...rest },
  )
}

function posterTo(url: URL, send: typeof fetch, own: Fields, extra: Fields) {
  const headers = new Headers({ 'content-type': 'application/json' })
  for (const [name, value] of Object.entries({ ...own, ...extra })) headers.set(name, value)
  const secrets = [...Object.values(own), ...url.searchParams.values()]
    .flatMap((value) => value.split(' '))
    .filter(({ length }) => length > 'Bearer'.length)

  return async (request: unknown, signal: AbortSignal) => {
    const explain = (error: unknown): never => {
      throw unreachable(url, error)
    }
    // A redirect would take the headers, and the case, to an address that nobody named.
    const init = { method: 'POST', headers, signal, redirect: 'manual' } as const
    const response = await send(url, { ...init, body: JSON.stringify(request) }).catch(explain)
    const body = await response.text().catch(explain)
    if (!response.ok) throw refusal(response, hideSecrets(body, secrets))
    return { body, type: response.headers.get('content-type') ?? '' }
  }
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
  const excerpt = body.replaceAll(/\s+/g, ' ').trim().slice(0, EXCERPT_LENGTH)
  const message = `The target answered ${status}${excerpt ? `: ${excerpt}` : '.'}`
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
