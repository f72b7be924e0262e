import type { ServerResponse } from 'node:http'
import type { Logger } from 'pino'
import { isStorageUnavailable } from '../database/errors.js'
import { busy, HttpProblem } from './problem.js'

export function asProblem(error: unknown, log: Logger): HttpProblem {
  if (error instanceof HttpProblem) return error
  // Express marks a client's fault with a status.
  if (error instanceof Error && 'status' in error && Number(error.status) < 500) {
    return new HttpProblem(Number(error.status), 'invalid', error.message)
  }
  log.error({ err: error }, 'request failed')
  if (isStorageUnavailable(error)) return busy('Storage is not available. Try again shortly.')
  return new HttpProblem(500, 'internal', "Something went wrong. The server's log has the cause.")
}

/** Why each refused request was refused, for the metrics and the log. */
export const refusalCodes = new WeakMap<ServerResponse, string>()

export function sendProblem(response: ServerResponse, problem: HttpProblem): void {
  refusalCodes.set(response, problem.code)
  // A stream that fails halfway must not look complete.
  if (response.headersSent) return void response.destroy()
  if (problem.retryAfterSeconds) response.setHeader('Retry-After', problem.retryAfterSeconds)
  response.removeHeader('Content-Disposition')
  response.writeHead(problem.status, { 'Content-Type': 'application/problem+json; charset=utf-8' })
  response.end(JSON.stringify(problem))
}
