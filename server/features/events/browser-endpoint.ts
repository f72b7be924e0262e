import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http'
import { feedbackBatch, wholeFeedbackBatch } from '../../contract/events.js'
import type { Context } from '../../platform/context.js'
import { addressReader } from '../../platform/http/client-address.js'
import { asProblem, sendProblem } from '../../platform/http/errors.js'
import { bodyReader, MEBIBYTE, parseJsonBody } from '../../platform/http/json-body.js'
import { HttpProblem, parseOrRefuse } from '../../platform/http/problem.js'
import { unknownFieldFinder, withUnknownFields } from '../../platform/http/unknown-fields.js'
import { feedbackReceiver, type FeedbackParts } from './receive-feedback.js'

const PREFLIGHT = { 'Access-Control-Allow-Headers': '*', 'Access-Control-Max-Age': '7200' }

/** `/v1/feedback`. It runs outside Express, whose routing costs more than storing a vote does. */
export function browserEndpoint(context: Context, parts: FeedbackParts): RequestListener {
  const receiveFeedback = feedbackReceiver(context, parts)
  const addressOf = addressReader(context.config)
  const readBody = bodyReader(MEBIBYTE)
  const findUnknown = unknownFieldFinder(wholeFeedbackBatch)

  async function receive(request: IncomingMessage, response: ServerResponse) {
    if (request.method !== 'POST') throw new HttpProblem(405, 'invalid', 'Send events with POST')
    const page = { origin: request.headers.origin, address: addressOf(request) }
    const sent = parseJsonBody(await readBody(request, response))
    const reply = await receiveFeedback(parseOrRefuse(feedbackBatch, sent), page)
    return withUnknownFields(reply, findUnknown(sent))
  }

  return (request, response) => {
    // Any page may read a refusal, so that the widget can explain it. No cookie counts here.
    response.setHeader('Access-Control-Allow-Origin', '*')
    if (request.method === 'OPTIONS') return void response.writeHead(204, PREFLIGHT).end()
    receive(request, response).then(
      (reply) => response.setHeader('Content-Type', 'application/json').end(JSON.stringify(reply)),
      (error: unknown) => {
        response.setHeader('Access-Control-Expose-Headers', 'Retry-After')
        sendProblem(response, asProblem(error, context.log))
      },
    )
  }
}
