import * as z from 'zod'
import { filterInQuery } from './browse.js'
import { scopedPeriod } from './monitor.js'

export const topicsQuery = filterInQuery(scopedPeriod)
export type TopicsQuery = z.output<typeof topicsQuery>

/** Of the sampled questions of one period. The share is weighted for the host's sampling. */
const presence = z.object({ count: z.int(), share: z.number() })

export const topic = z.object({
  /** The words that set it apart. */
  name: z.string(),
  isNew: z.boolean(),
  before: presence,
  after: presence,
  examples: z.array(z.object({ traceId: z.string(), question: z.string() })),
})
export type Topic = z.infer<typeof topic>

/** `GET /monitor/topics`: the period against the one of the same length before it. */
export const topicReport = z.object({
  /** How many questions were compared. */
  sampled: z.object({ before: z.int(), after: z.int() }),
  /** Why nothing can be said, if so. */
  unknown: z.enum(['too_few_questions', 'not_sampled']).nullable(),
  /** Those that grew beyond noise, largest gain first. */
  topics: z.array(topic),
})
export type TopicReport = z.infer<typeof topicReport>
