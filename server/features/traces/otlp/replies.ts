import type { ErrorRequestHandler, Request, Response } from 'express'
import type { Logger } from 'pino'
import { asProblem, refusalCodes } from '../../../platform/http/errors.js'
import { busy } from '../../../platform/http/problem.js'
import { encodeProtobuf } from './protobuf.js'

const PROTOBUF = 'application/x-protobuf'
const INVALID_ARGUMENT = 3
const RPC_CODES: Record<number, number> = { 401: 16, 403: 7, 413: 8, 429: 8, 503: 14 }

export function encodingOf(request: Request): 'protobuf' | 'json' | undefined {
  const type = request.get('content-type') ?? ''
  if (/^application\/(?:x-)?protobuf\b/i.test(type)) return 'protobuf'
  return /^application\/json\b/i.test(type) ? 'json' : undefined
}

/** `rejections` counts what was not stored, by its reason. */
export function sendSuccess(
  response: Response,
  signal: 'traces' | 'logs',
  rejections: Map<string, number>,
): void {
  const rejected = [...rejections.values()].reduce((sum, count) => sum + count, 0)
  const errorMessage = [...rejections.keys()].join(' ')
  if (encodingOf(response.req) === 'protobuf') {
    const reply = errorMessage ? { partialSuccess: { rejected, errorMessage } } : {}
    response.type(PROTOBUF).end(encodeProtobuf('Response', reply))
    return
  }
  const field = signal === 'traces' ? 'rejectedSpans' : 'rejectedLogRecords'
  response.json(errorMessage ? { partialSuccess: { [field]: String(rejected), errorMessage } } : {})
}

/** Replies with a `google.rpc.Status`. An exporter drops its batch on 500, and retries on 503. */
export function statusSender(log: Logger): ErrorRequestHandler {
  return (error, request, response, _next) => {
    const found = asProblem(error, log)
    const problem = found.status === 500 ? busy(found.message) : found
    const status = { code: RPC_CODES[problem.status] ?? INVALID_ARGUMENT, message: problem.message }
    if (problem.retryAfterSeconds) response.setHeader('Retry-After', problem.retryAfterSeconds)
    refusalCodes.set(response, problem.code)
    response.status(problem.status)
    if (encodingOf(request) === 'protobuf')
      response.type(PROTOBUF).end(encodeProtobuf('Status', status))
    else response.json(status)
  }
}
