import { isPlausibleTime, OUT_OF_RANGE } from '../../../contract/times.js'
import { nameOf } from '../messages/values.js'
import type { ExportRequest } from './request.js'
import type { Attributes, LogRecord, Span, TracePart } from './span.js'

const TRACE_ID = /^(?!0+$)[\da-f]{32}$/
const SPAN_ID = /^(?!0+$)[\da-f]{16}$/
const BAD_TIME = `A time ${OUT_OF_RANGE}. Its span or log record is stored without it.`

/** Counts spans or log records that will not be stored. With a count of 0, it only warns. */
export type Reject = (reason: string, count: number) => void
export type Rejections = Map<string, number>

export function rejectInto(rejections: Rejections): Reject {
  return (reason, count) => rejections.set(reason, (rejections.get(reason) ?? 0) + count)
}

export function splitByTrace(request: ExportRequest, reject: Reject): Map<string, TracePart[]> {
  const traces = new Map<string, TracePart[]>()

  function partOf(traceId: string, resource: Attributes): TracePart {
    const parts = traces.get(traceId) ?? []
    traces.set(traceId, parts)
    const last = parts.at(-1)
    if (last?.resource === resource) return last
    const part: TracePart = { resource, spans: [], logs: [] }
    parts.push(part)
    return part
  }

  for (const { resource, scopeSpans } of request.resourceSpans) {
    for (const { traceId, span } of scopeSpans.flatMap(withLibrary)) {
      if (!TRACE_ID.test(traceId)) reject('A trace id must be 32 hex digits, not all zero.', 1)
      else if (!SPAN_ID.test(span.spanId))
        reject('A span id must be 16 hex digits, not all zero.', 1)
      else partOf(traceId, resource).spans.push(spanInRange(span, reject))
    }
  }
  for (const { resource, scopeLogs } of request.resourceLogs) {
    for (const { traceId, log } of scopeLogs.flatMap(({ logRecords }) => logRecords)) {
      if (!TRACE_ID.test(traceId)) reject('A log record without a trace id is not stored.', 1)
      else if (!isGenAi(log)) reject('A log record without gen_ai content is not stored.', 1)
      else partOf(traceId, resource).logs.push(logInRange(log, reject))
    }
  }
  return traces
}

/** In OTLP, a time of 0 is unknown. */
function spanInRange(span: Span, reject: Reject): Span {
  if (isPlausibleTime(span.startMs) && isPlausibleTime(span.endMs)) return span
  reject(BAD_TIME, 0)
  const startMs = isPlausibleTime(span.startMs) ? span.startMs : 0
  return { ...span, startMs, endMs: startMs }
}

function logInRange(log: LogRecord, reject: Reject): LogRecord {
  if (isPlausibleTime(log.timeMs)) return log
  reject(BAD_TIME, 0)
  return { ...log, timeMs: 0 }
}

function isGenAi({ name = '', attributes }: LogRecord): boolean {
  return [name, ...Object.keys(attributes)].some((key) => key.startsWith('gen_ai.'))
}

type ScopeSpans = ExportRequest['resourceSpans'][number]['scopeSpans'][number]

/** Libraries write the same attributes with different meanings. */
function withLibrary({ scope, spans }: ScopeSpans) {
  const library = nameOf(scope?.name)
  return spans.map(({ traceId, span }) => ({ traceId, span: { ...span, library } }))
}
