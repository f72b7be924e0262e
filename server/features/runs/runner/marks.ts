import { randomBytes } from 'node:crypto'
import * as z from 'zod'

/** Each is also the environment that its traces move to. */
export type TestTraffic = 'canary' | 'eval'

/** How an eval's trace id starts, so that a server that was never told of the run can know it. */
export const EVAL_TRACE_PREFIX = '7e11bac0e7a1'

export const conversationPrefixOf = (traffic: TestTraffic) => `tellback-${traffic}-`

/** New ids for one request, and the headers that offer them to the app. */
export function markRequest(traffic: TestTraffic) {
  const prefix = traffic === 'eval' ? EVAL_TRACE_PREFIX : ''
  const traceId = prefix + randomBytes(16).toString('hex').slice(prefix.length)
  const conversationId = conversationPrefixOf(traffic) + traceId
  const headers = {
    [`tellback-${traffic}`]: conversationId,
    traceparent: `00-${traceId}-${randomBytes(8).toString('hex')}-01`,
    baggage: `session.id=${conversationId}`,
    'x-request-id': traceId,
  }
  return { traceId, conversationId, headers }
}

const id = z.string().min(1).optional().catch(undefined)
const naming = z.object({ traceId: id, trace_id: id }).catch({})
/** The AI SDK's streams carry an app's own fields in these. */
const carrier = z.object({ messageMetadata: naming, data: naming }).partial().catch({})

/** `sent` is the reply's JSON, or each event of its stream. */
export function traceIdIn(headers: Headers, sent: unknown[]): string | undefined {
  const named = sent
    .flatMap((one) => [naming.parse(one), ...Object.values(carrier.parse(one))])
    .map((fields) => fields.traceId ?? fields.trace_id)
    .find(Boolean)
  return named ?? headers.get('x-trace-id') ?? headers.get('traceresponse') ?? undefined
}
