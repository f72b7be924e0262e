import { createHash } from 'node:crypto'
import { LONGEST_COMMENT } from '../../../../contract/common.js'
import type { ScoreInput } from '../../../../contract/traces.js'
import { cut } from '../../../../platform/text/cut.js'
import type { LogRecord, TracePart } from '../span.js'
import { fieldsOf, nameOf, numberOf, textOf } from '../../messages/values.js'

const LONGEST_NAME = 120

type Event = Pick<LogRecord, 'name' | 'attributes' | 'spanId'> & { body?: unknown }

/** `gen_ai.evaluation.result`, from span events and log records. A failed evaluation is no score. */
export function readScores(traceId: string, parts: TracePart[]): ScoreInput[] {
  const events = parts.flatMap(({ spans, logs }): Event[] => [
    ...spans.flatMap(({ spanId, events }) => events.map((event) => ({ ...event, spanId }))),
    ...logs,
  ])
  const scores = new Map<string, ScoreInput>()
  for (const event of events) {
    if (event.name !== 'gen_ai.evaluation.result') continue
    const given = { ...fieldsOf(event.body), ...event.attributes }
    const name = cut(nameOf(given['gen_ai.evaluation.name']) ?? '', LONGEST_NAME)
    const value = numberOf(given['gen_ai.evaluation.score.value']) ?? null
    const label = nameOf(given['gen_ai.evaluation.score.label'])
    if (!name || (value === null && !label)) continue
    const explanation = textOf(given['gen_ai.evaluation.explanation'])
    const comment = explanation && cut(explanation, LONGEST_COMMENT)
    // The id is made of the content, so that the order of arrival decides nothing.
    const content = JSON.stringify([event.spanId, name, value, label])
    const id = `otel:${createHash('sha256').update(content).digest('hex').slice(0, 16)}`
    scores.set(id, { id, traceId, name, value, label, comment })
  }
  return [...scores.values()].sort((one, other) => one.id.localeCompare(other.id))
}
