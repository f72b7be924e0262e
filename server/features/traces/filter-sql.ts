import type { TraceFilter } from '../../contract/browse.js'
import { conversationKeyOf } from './keys.js'
import { EVERY_TURN, outcomesOn } from './outcomes.js'

/** Takes a value for a statement and returns its placeholder. */
export type Bind = (value: unknown) => string

export function statement(write: (bind: Bind) => string) {
  const values: unknown[] = []
  return { text: write((value) => `$${values.push(value)}`), values }
}

const escaped = (character: string) =>
  `\\U${character.codePointAt(0)?.toString(16).padStart(8, '0')}`

/** Matches the text literally. Both cases are spelled out, as ILIKE depends on the database's locale. */
export function searchPattern(text: string): string {
  return text.replaceAll(/./gsu, (character) => {
    const cases = new Set([character, character.toLowerCase(), character.toUpperCase()])
    const single = [...cases].filter((spelling) => /^.$/su.test(spelling))
    return `[${single.map(escaped).join('')}]`
  })
}

/** `pass`, `fail`, `disputed` or null. A label that awaits a second opinion must not show. */
export const VERDICT = `(SELECT coalesce(verdict::text, nullif(state::text, 'waiting'))
  FROM "Judgment" WHERE "traceKey" = trace.key)`

// Scalar subqueries are always looked up row by row, where EXISTS may be planned as a whole-table hash.
const hasRow = (source: string) => `(SELECT true FROM ${source} LIMIT 1) IS NOT NULL`

export function inConversation(projectId: number, id: string, bind: Bind): string {
  const keys = [
    conversationKeyOf(projectId, 'backend', id),
    conversationKeyOf(projectId, 'browser', id),
  ]
  return `trace."conversationKey" = ANY(${bind(keys)}::uuid[])`
}

function containsText(text: string, bind: Bind): string {
  const pattern = bind(searchPattern(text))
  return `(trace.question ~ ${pattern} OR trace.answer ~ ${pattern})`
}

/** Segments that a trace has without naming them, as SQL on a row of "Trace" named `trace`. */
export const IMPLIED_SEGMENTS = new Map([
  ['model', 'trace.model'],
  ['promptVersion', `trace.details ->> 'promptVersion'`],
])

function segmentSql(name: string, bind: Bind): string {
  return `coalesce(trace.segments ->> ${bind(name)}::text, ${IMPLIED_SEGMENTS.get(name) ?? 'NULL'})`
}

export const VOTED = 'voted'

export const kindsOf = (signal: string) =>
  signal === VOTED ? ['thumb_up', 'thumb_down'] : [signal]

function hasScore({ score, scoreFrom, scoreTo }: TraceFilter, bind: Bind) {
  if (!score) return undefined
  const [lowest, highest] = [bind(scoreFrom ?? -Infinity), bind(scoreTo ?? Infinity)]
  return hasRow(`"Score" WHERE "traceKey" = trace.key AND name = ${bind(score)}
                 AND value BETWEEN ${lowest} AND ${highest}`)
}

/** The filter as a condition on a row of "Trace" named `trace`. The caller bounds the rows. */
export function filterSql(projectId: number, filter: TraceFilter, bind: Bind): string {
  const { search, signal, model, environment, verdict, category, conversation, from, to } = filter
  const { outcome, without } = filter
  const conditions = [
    ...Object.entries(filter.segments ?? {}).map(
      ([name, value]) => `${segmentSql(name, bind)} = ${bind(value)}`,
    ),
    model && `trace.model = ${bind(model)}`,
    environment && `trace.environment = ${bind(environment)}`,
    conversation && inConversation(projectId, conversation, bind),
    from && `trace."occurredAt" >= ${bind(new Date(from))}`,
    to && `trace."occurredAt" < ${bind(new Date(to))}`,
    signal &&
      hasRow(`"Signal" WHERE "traceKey" = trace.key AND kind = ANY(${bind(kindsOf(signal))})`),
    outcome && `${bind(outcome)} IN (${outcomesOn('trace.key')})`,
    without && `${bind(without)} NOT IN (${outcomesOn(EVERY_TURN)})`,
    hasScore(filter, bind),
    verdict && `coalesce(${VERDICT}, 'unlabelled') = ${bind(verdict)}`,
    category &&
      hasRow(`"Judgment" WHERE "traceKey" = trace.key AND ${bind(category)} = ANY("categoryIds")`),
    search && containsText(search, bind),
  ]
  return [`trace."projectId" = ${bind(projectId)}`, ...conditions.filter(Boolean)].join(' AND ')
}
