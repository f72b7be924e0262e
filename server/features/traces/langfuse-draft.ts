import type { ChatDraft } from './draft.js'
import { answerOf, messagesIn } from './import/free-form.js'
import { identify, normalize } from './otlp/normalize/index.js'
import { decoded, fieldsOf, nameOf, textOf } from './messages/values.js'
import type { Attributes, Span } from './otlp/span.js'

/** A trace or an observation, by the names of Langfuse's API. */
export type LangfuseRecord = Record<string, unknown>

const WORK = new Set<unknown>(['GENERATION', 'TOOL', 'RETRIEVER'])
/** Attributes of the original span for which Langfuse has no field. */
const UNMAPPED = [
  'gen_ai.system_instructions',
  'gen_ai.tool.definitions',
  'gen_ai.tool.call.id',
  'gen_ai.response.finish_reasons',
]
const NO_MAPPING = { conversationId: [], userId: [], segments: {} }

/** One turn from a Langfuse trace. A v4 server has only observations, and some exports have none. */
export function draftFromLangfuse(
  trace: LangfuseRecord & { id: string },
  observations: LangfuseRecord[],
): ChatDraft {
  const part = { resource: {}, spans: spansOf(trace, withTools(observations)), logs: [] }
  const { userId, conversationId, segments } = identify(part, NO_MAPPING)
  const { draft } = normalize(trace.id, [{ ...part, conversationId, segments }])
  const turns = draft.turns.map((turn) => {
    const { rootInput, rootOutput } = turn.details ?? {}
    return {
      ...turn,
      userId,
      // An input or output of no known shape is shown as it is.
      question: turn.question ?? messagesIn(rootInput ?? undefined).at(-1)?.content ?? null,
      answer: turn.answer ?? (turn.hasModelStep ? null : answerOf([rootOutput ?? undefined])),
      hasModelStep: turn.hasModelStep || observations.length === 0,
    }
  })
  return { ...draft, source: 'langfuse', turns }
}

/** What the trace says of itself goes on its root, which is made up if no observation can be it. */
function spansOf(trace: LangfuseRecord, observations: LangfuseRecord[]): Span[] {
  const tops = observations.filter(({ parentObservationId }) => !parentObservationId)
  const top = tops.length === 1 && !WORK.has(tops[0]?.type) ? tops[0] : undefined
  const spans = observations.filter((one) => one !== top).map(spanOf)
  const own = attributesOf({ ...trace, type: undefined })
  if (top) {
    const root = spanOf(top)
    return [{ ...root, attributes: { ...root.attributes, ...own } }, ...spans]
  }
  const ids = new Set<unknown>(spans.map(({ spanId }) => spanId))
  const firstMs = spans.reduce((first, { startMs }) => Math.min(first, startMs), Infinity)
  const startMs = spans.length > 0 ? firstMs : timeOf(trace.timestamp)
  const endMs = spans.reduce((last, span) => Math.max(last, span.endMs), 0)
  const root = { spanId: 'trace', name: 'trace', startMs, endMs, attributes: own, events: [] }
  const adopt = (span: Span) =>
    ids.has(span.parentSpanId) ? span : { ...span, parentSpanId: root.spanId }
  return [root, ...spans.map(adopt)]
}

function spanOf(observation: LangfuseRecord, index = -1): Span {
  const startMs = timeOf(observation.startTime)
  return {
    spanId: nameOf(observation.id) ?? String(index),
    parentSpanId: nameOf(observation.parentObservationId),
    name: nameOf(observation.name) ?? 'observation',
    startMs,
    endMs: timeOf(observation.endTime) || startMs,
    attributes: attributesOf(observation),
    events: [],
  }
}

function attributesOf(record: LangfuseRecord): Attributes {
  const { attributes: sent, ...metadata } = fieldsOf(decoded(record.metadata))
  const original = fieldsOf(decoded(sent))
  const given = {
    'session.id': record.sessionId,
    'user.id': record.userId,
    environment: record.environment,
    release: record.release,
    'observation.type': record.type,
    'observation.input': contentOf(record.input),
    'observation.output': contentOf(record.output),
    'observation.level': record.level,
    'observation.status_message': record.statusMessage,
    'observation.model.name': record.model ?? record.providedModelName,
    'observation.model.parameters': record.modelParameters,
    'observation.usage_details': record.usageDetails,
    'observation.prompt.version': record.promptVersion,
    'observation.metadata': Object.keys(metadata).length > 0 ? metadata : undefined,
  }
  const attributes: Attributes = {}
  for (const [name, value] of Object.entries(given)) {
    const text = textOf(value)
    if (text) attributes[`langfuse.${name}`] = text
  }
  for (const name of UNMAPPED) {
    const text = textOf(original[name])
    if (text) attributes[name] = text
  }
  return attributes
}

/** Before Langfuse had a type for tools, it kept their calls as plain spans. */
function withTools(observations: LangfuseRecord[]): LangfuseRecord[] {
  const results = new Set<string | undefined>([undefined])
  return observations.map((record) => {
    if (record.type !== 'SPAN') return record
    const original = fieldsOf(decoded(fieldsOf(decoded(record.metadata)).attributes))
    const isNamed = 'tool.name' in original || 'gen_ai.tool.name' in original
    if (!isNamed && original['openinference.span.kind'] !== 'TOOL') return record
    // BeeAI makes a span of every event, and several of them repeat one result.
    const result = textOf(contentOf(record.output))
    const isRepeat = !contentOf(record.input) && results.has(result)
    results.add(result)
    return isRepeat ? record : { ...record, type: 'TOOL' }
  })
}

/** Langfuse may hold JSON inside a JSON string. */
function contentOf(value: unknown): unknown {
  const inner = decoded(value)
  const content = typeof inner === 'string' ? inner : value
  return content === 'null' ? undefined : content
}

function timeOf(value: unknown): number {
  return (typeof value === 'number' ? value : Date.parse(String(value))) || 0
}
