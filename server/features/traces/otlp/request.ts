import * as z from 'zod'
import { storableText } from '../../../platform/http/json-body.js'
import { HttpProblem, parseOrRefuse } from '../../../platform/http/problem.js'
import { fieldsOf } from '../messages/values.js'
import type { Attributes, AttributeValue, LogRecord, Span } from './span.js'

const MOST_RECORDS = 100_000
/** Resources, scopes, then records. */
const LIST_LEVELS = 3
const ERROR_CODES = new Set<unknown>([2, 'STATUS_CODE_ERROR'])

/** In OTLP, a field that is missing or null has its type's empty value. */
function list<Item extends z.ZodType>(item: Item) {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? [])
}

const text = z
  .string()
  .nullish()
  .transform((value) => storableText(value ?? ''))

const textOrBytes = z.union([z.string(), z.instanceof(Buffer)]).nullish()
const id = textOrBytes.transform((value) => value?.toString('hex').toLowerCase() ?? '')
const integer = z.union([z.string().regex(/^-?\d{1,20}$/, 'is not an integer'), z.number()])
const milliseconds = integer.nullish().transform((nanoseconds) => Number(nanoseconds ?? 0) / 1e6)

const anyAttributes: z.ZodType<Attributes> = list(
  z.object({ key: text, value: z.lazy(() => anyValue).nullish() }),
).transform((pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, value ?? null])))

/** Most of a request is attributes that hold one string, which need no schema to check them. */
const attributes = z
  .unknown()
  .optional()
  .transform((sent, context): Attributes => {
    const quickly = Array.isArray(sent) ? wellFormedAttributes(sent) : undefined
    if (quickly) return quickly
    const { data, error } = anyAttributes.safeParse(sent)
    for (const issue of error?.issues ?? []) context.addIssue({ ...issue })
    return data ?? {}
  })

function wellFormedAttributes(pairs: unknown[]): Attributes | undefined {
  const read: Attributes = {}
  for (const pair of pairs) {
    const { key, value } = fieldsOf(pair)
    if (typeof key !== 'string' || key === '__proto__') return undefined
    const { stringValue } = fieldsOf(value)
    const inner =
      typeof stringValue === 'string' ? storableText(stringValue) : anyValue.safeParse(value).data
    if (inner === undefined) return undefined
    read[storableText(key)] = inner
  }
  return read
}

const anyValue: z.ZodType<AttributeValue> = z
  .object({
    stringValue: z.string().nullish(),
    boolValue: z.boolean().nullish(),
    intValue: integer.transform(exactly).nullish(),
    doubleValue: z.union([z.number(), z.string()]).nullish(),
    arrayValue: z.object({ values: list(z.lazy(() => anyValue)) }).nullish(),
    kvlistValue: z.object({ values: anyAttributes }).nullish(),
    bytesValue: textOrBytes,
  })
  .transform((value) => {
    if (typeof value.stringValue === 'string') return storableText(value.stringValue)
    const scalar = value.boolValue ?? value.intValue ?? value.doubleValue
    const nested = value.arrayValue ?? value.kvlistValue
    return scalar ?? nested?.values ?? value.bytesValue?.toString('base64') ?? null
  })

function exactly(value: string | number): string | number {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value
}

function unlessZero(spanId: string): string | undefined {
  return /^0*$/.test(spanId) ? undefined : spanId
}

const span = z
  .object({
    traceId: id,
    spanId: id,
    parentSpanId: id,
    name: text,
    startTimeUnixNano: milliseconds,
    endTimeUnixNano: milliseconds,
    attributes,
    droppedAttributesCount: integer.nullish(),
    events: list(z.object({ name: text, attributes })),
    status: z.object({ code: z.unknown().optional(), message: text }).nullish(),
  })
  .transform((sent): { traceId: string; span: Span } => ({
    traceId: sent.traceId,
    span: {
      spanId: sent.spanId,
      parentSpanId: unlessZero(sent.parentSpanId),
      name: sent.name,
      startMs: sent.startTimeUnixNano,
      endMs: Math.max(sent.startTimeUnixNano, sent.endTimeUnixNano),
      error: ERROR_CODES.has(sent.status?.code) ? sent.status?.message : undefined,
      attributes: sent.attributes,
      droppedAttributes: Number(sent.droppedAttributesCount) || undefined,
      events: sent.events,
    },
  }))

const logRecord = z
  .object({
    traceId: id,
    spanId: id,
    timeUnixNano: milliseconds,
    observedTimeUnixNano: milliseconds,
    eventName: text,
    body: anyValue.nullish(),
    attributes,
  })
  .transform((sent): { traceId: string; log: LogRecord } => {
    const name = sent.eventName || sent.attributes['event.name']
    const log = {
      spanId: unlessZero(sent.spanId),
      timeMs: sent.timeUnixNano || sent.observedTimeUnixNano,
      name: typeof name === 'string' ? name : undefined,
      body: sent.body ?? null,
      attributes: sent.attributes,
    }
    return { traceId: sent.traceId, log }
  })

const resource = z
  .object({ attributes })
  .nullish()
  .transform((sent) => sent?.attributes ?? {})

const scope = z.object({ name: z.string().nullish() }).nullish()

const exportRequest = z.object({
  resourceSpans: list(
    z.object({ resource, scopeSpans: list(z.object({ scope, spans: list(span) })) }),
  ),
  resourceLogs: list(
    z.object({ resource, scopeLogs: list(z.object({ logRecords: list(logRecord) })) }),
  ),
})
export type ExportRequest = z.output<typeof exportRequest>

/** Reads a request of either signal, from either encoding. */
export function readRequest(sent: unknown): ExportRequest {
  if (countListed(sent, LIST_LEVELS) > MOST_RECORDS) {
    throw new HttpProblem(413, 'too_large', `The body has more than ${MOST_RECORDS} records`)
  }
  return parseOrRefuse(exportRequest, sent)
}

function countListed(value: unknown, levels: number): number {
  if (levels === 0 || typeof value !== 'object' || value === null) return 0
  const items: unknown[] = Object.values(value).filter(Array.isArray).flat()
  if (items.length > MOST_RECORDS) return items.length
  return items.reduce<number>((sum, item) => sum + countListed(item, levels - 1), items.length)
}
