import * as z from 'zod'
import { pageQuery, shortName, traceId } from './common.js'
import { OUTCOMES } from './traces.js'
import { sentTime } from './times.js'

const SEGMENT_PREFIX = 'segment.'

const value = z.string().max(256)

/** Which traces are wanted. All of the given conditions must hold. */
const traceFilter = z.object({
  /** Found anywhere in the question or the answer, in any case. */
  search: z.string().trim().max(200).optional(),
  /** A signal's kind, or `voted` for either thumb. */
  signal: shortName.optional(),
  outcome: z.enum(OUTCOMES).optional(),
  /** Turns of conversations that lack this outcome. */
  without: z.enum(OUTCOMES).optional(),
  /** A score's name, and bounds on its value, both included. */
  score: shortName.optional(),
  scoreFrom: z.coerce.number().optional(),
  scoreTo: z.coerce.number().optional(),
  segments: z.record(z.string().max(64), value).optional(),
  model: value.optional(),
  environment: value.trim().toLowerCase().optional(),
  /** Pass and fail are the settled label's. */
  verdict: z.enum(['pass', 'fail', 'unlabelled']).optional(),
  category: z.uuid().optional(),
  conversation: value.trim().optional(),
  from: sentTime.optional(),
  /** Not included. */
  to: sentTime.optional(),
})
export type TraceFilter = z.infer<typeof traceFilter>

/** A filter in a URL, the API's or the console's, spells a segment as `segment.channel=web`. */
export function filterInQuery<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((query: Record<string, unknown>) => {
    const given = Object.entries(query).filter(([, text]) => text !== '')
    const segments = given
      .filter(([name]) => name.startsWith(SEGMENT_PREFIX))
      .map(([name, text]) => [name.slice(SEGMENT_PREFIX.length), text])
    return { ...Object.fromEntries(given), segments: Object.fromEntries(segments) }
  }, schema)
}

export const traceListQuery = filterInQuery(traceFilter.extend(pageQuery.shape))

const traceRow = z.object({
  id: z.string(),
  occurredAt: z.iso.datetime(),
  environment: z.string(),
  /** Excerpts: the start, or the passage that the search found. */
  question: z.string().nullable(),
  answer: z.string().nullable(),
  text: z.enum(['kept', 'withheld', 'expired']),
  model: z.string().nullable(),
  signals: z.array(z.object({ kind: z.string() })),
  /** `disputed` while its annotators disagree. */
  verdict: z.enum(['pass', 'fail', 'disputed']).nullable(),
  queued: z.boolean(),
})
export type TraceRow = z.infer<typeof traceRow>

/** Newest first. A page can be short, or empty, and still have a `nextCursor`. */
export const tracePage = z.object({
  traces: z.array(traceRow),
  nextCursor: z.string().nullable(),
  /** How far back the search has looked. Null once it has reached the end. */
  searchedTo: z.iso.datetime().nullable(),
})
export type TracePage = z.infer<typeof tracePage>

/** What recent traces offer to filter by, commonest first. */
export const filterOptions = z.object({
  segments: z.array(z.object({ name: z.string(), values: z.array(z.string()) })),
  models: z.array(z.string()),
  environments: z.array(z.string()),
  signals: z.array(z.string()),
})
export type FilterOptions = z.infer<typeof filterOptions>

/** The ids of the turns on either side of a trace. */
export const adjacentTurns = z.object({
  previous: z.string().nullable(),
  next: z.string().nullable(),
})
export type AdjacentTurns = z.infer<typeof adjacentTurns>

export const reviewRequest = z.object({ traceIds: z.array(traceId).min(1).max(500) })

/** Each id is in one list. */
export const reviewRequestReply = z.object({
  queued: z.array(z.string()),
  labelled: z.array(z.string()),
  withoutText: z.array(z.string()),
  notFound: z.array(z.string()),
})
export type ReviewRequestReply = z.infer<typeof reviewRequestReply>
